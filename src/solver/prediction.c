#include "solver/prediction.h"

#include "basis/dense.h"

/* Keeps the roots that no mode needs well inside the unit circle. */
static const double ridge = 1e-10;

/* Least squares over every run of order + 1 samples. Each run counts alike, though the later ones are weaker. */
tw_status tw_fit_recurrence(tw_context *context, double products[][TW_MOST_SAMPLES], int count, tw_recurrence *fit) {
  const int order = count / 2, runs = count - order;
  double mean[TW_MOST_SAMPLES][TW_MOST_SAMPLES] = {{0}}, matrix[TW_MOST_SAMPLES * TW_MOST_SAMPLES];
  for (int run = 0; run < runs; run++) {
    double size = 0;
    for (int i = 0; i <= order; i++) size += products[run + i][run + i] / (order + 1);
    for (int i = 0; size > 0 && i <= order; i++)
      for (int j = 0; j <= order; j++) mean[i][j] += products[run + i][run + j] / size / runs;
  }
  *fit = (tw_recurrence){order, .term = {1}};
  for (int i = 0; i < order; i++) {
    fit->term[i + 1] = -mean[i + 1][0];
    for (int j = 0; j < order; j++) matrix[i * order + j] = mean[i + 1][j + 1] + (i == j) * ridge;
  }
  TW_TRY(tw_dense_solve(context, order, matrix, 1, fit->term + 1));
  for (int i = 0; i <= order; i++) fit->misfit += fit->term[i] * (mean[0][i] + (i == 0) * ridge);
  return TW_OK;
}

/* The future is a quotient by the recurrence's polynomial, which is trusted only where it exceeds the misfit. */
void tw_future_weights(const tw_recurrence *fit, double complex z, double complex *weight) {
  double complex rest = 0;
  for (int i = fit->order - 1; i >= 0; i--) weight[i] = rest = (rest + fit->term[i + 1]) * z;
  const double complex whole = 1 + rest;
  const double complex inverse = conj(whole) / (creal(whole * conj(whole)) + fit->misfit);
  for (int i = 0; i < fit->order; i++) weight[i] *= -inverse;
}
