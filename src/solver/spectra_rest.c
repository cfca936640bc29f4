/* Completing spectra by what their last samples predict, and the doubt that this leaves. */
#include "base/comm.h"
#include "base/vector.h"
#include "solver/fields.h"
#include "solver/spectra_state.h"

enum { SHARES = 32 }; /* of the items; they are added in order, so that the threads change nothing */

static void add_products(const tw_spectra *s, int64_t item, int count, double products[][TW_MOST_SAMPLES]) {
  enum { RUN = 128 };
  const int words = s->sampling.words;
  for (int first = 0; first < words; first += RUN) {
    const int length = words - first < RUN ? words - first : RUN;
    double x[TW_MOST_SAMPLES][RUN];
    for (int i = 0; i < count; i++) {
      tw_get_rows(s->solver, 1, s->history.host,
                  item * tw_history_words(s) + (int64_t)tw_slot_before_last(s, i) * words + first, 1, length, x[i]);
      for (int j = 0; j <= i; j++) products[i][j] += tw_dot_product(length, x[i], x[j]);
    }
  }
}

static void sum_products(const tw_spectra *s, int count, double products[][TW_MOST_SAMPLES]) {
#pragma omp parallel for ordered schedule(static, 1) num_threads(s->solver->plan.threads)
  for (int share = 0; share < SHARES; share++) {
    double part[TW_MOST_SAMPLES][TW_MOST_SAMPLES] = {{0}};
    for (int64_t item = s->count * share / SHARES; item < s->count * (share + 1) / SHARES; item++)
      add_products(s, item, count, part);
#pragma omp ordered
    for (int i = 0; i < count; i++)
      for (int j = 0; j <= i; j++) products[j][i] = products[i][j] += part[i][j];
  }
}

/* Sums the products of the last samples that no source drove. Their count is 0 if they are too few for a fit. */
static tw_status multiply_samples(tw_spectra *s, double products[TW_MOST_SAMPLES][TW_MOST_SAMPLES], int *count) {
  const tw_solver *solver = s->solver;
  const double sources_end = solver->physics.drive.end / tw_light_time(&solver->problem->units, 1);
  double undriven = s->count ? (double)s->next_sample - ceil(sources_end / s->interval) : 0;
  TW_TRY(tw_max_reals(solver->context, &undriven, 1));
  *count = (int)fmin(undriven, s->sampling.capacity);
  if (*count < TW_LEAST_SAMPLES) *count = 0;
  if (!*count) return TW_OK;
  TW_TRY(tw_download_sums(s));
  sum_products(s, *count, products);
  return tw_sum_reals(solver->context, products[0], TW_MOST_SAMPLES * TW_MOST_SAMPLES);
}

tw_status tw_spectra_complete(tw_spectra *s) {
  double products[TW_MOST_SAMPLES][TW_MOST_SAMPLES] = {{0}};
  int count;
  TW_TRY(multiply_samples(s, products, &count));
  if (!count) return TW_OK;
  tw_recurrence fit;
  TW_TRY(tw_fit_recurrence(s->solver->context, products, count, &fit));
  return s->count ? tw_add_to_sums(s, &fit) : TW_OK;
}

/* The squared distance between two fits' futures, over all words. */
static double disagreement(const tw_recurrence fit[2], double products[][TW_MOST_SAMPLES], double complex turn) {
  double complex weight[2][TW_MOST_SAMPLES] = {{0}};
  for (int i = 0; i < 2; i++) tw_future_weights(&fit[i], turn, weight[i]);
  double sum = 0;
  for (int i = 0; i < fit[0].order; i++)
    for (int j = 0; j < fit[0].order; j++)
      sum += products[i][j] * creal((weight[0][i] - weight[1][i]) * conj(weight[0][j] - weight[1][j]));
  return sum;
}

static tw_status raise_doubt(tw_spectra *s, double *doubt) {
  tw_context *context = s->solver->context;
  double products[TW_MOST_SAMPLES][TW_MOST_SAMPLES] = {{0}}, size = 0, worst = 0;
  int count;
  TW_TRY(multiply_samples(s, products, &count));
  if (!count) return TW_OK;
  tw_recurrence fit[2];
  TW_TRY(tw_fit_recurrence(context, products, count, &fit[0]));
  TW_TRY(tw_fit_recurrence(context, products, count * 3 / 4, &fit[1]));
  for (int f = 0; s->count && f < s->frequency_count; f++)
    worst = fmax(worst, disagreement(fit, products, tw_phase_of(s, f, 1)));
#pragma omp parallel for reduction(+ : size) num_threads(s->solver->plan.threads)
  for (int64_t i = 0; i < s->count * tw_total_words(s); i++)
    size += pow(tw_get_real(s->totals.host, s->real_bytes, i), 2);
  TW_TRY(tw_max_reals(context, &worst, 1));
  TW_TRY(tw_sum_reals(context, &size, 1));
  if (size > 0) *doubt = fmax(*doubt, sqrt(worst * s->frequency_count / size));
  return TW_OK;
}

tw_status tw_doubt_spectra(tw_solver *solver, double *doubt) {
  *doubt = 0;
  for (tw_spectra *s = solver->spectra; s; s = s->next) TW_TRY(raise_doubt(s, doubt));
  return TW_OK;
}
