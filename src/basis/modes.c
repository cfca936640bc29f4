#include "basis/modes.h"

#include "basis/dense.h"

#include <math.h>
#include <string.h>

/* Jacobi's polynomial for the weight (1 - x)^power on [0, 1]. */
static double jacobi(int power, int degree, double x) {
  const double t = 2 * x - 1, a = power;
  double before = 1, now = degree ? ((a + 2) * t + a) / 2 : 1;
  for (int n = 2; n <= degree; n++) {
    const double s = 2 * n + a;
    const double next = ((s - 1) * (s * (s - 2) * t + a * a) * now - 2 * (n + a - 1) * (n - 1) * s * before) /
                        (2 * n * (n + a) * (s - 2));
    before = now;
    now = next;
  }
  return now;
}

double tw_mode_factor(int axis, int lower, int degree, double x) {
  const int power = 2 * lower + axis;
  return sqrt((2.0 * degree + power + 1) / (axis + 1)) * pow(1 - x, lower) * jacobi(power, degree, x);
}

tw_status tw_mode_matrices(tw_context *context, int axis, int lower, int count, double *to_modes, double *from_modes) {
  enum { POINTS = TW_MAX_DEGREE + 1 };
  double x[POINTS], weight[POINTS], factored[POINTS * POINTS];
  TW_TRY(tw_gauss_rule(context, POINTS, axis, x, weight));
  for (int i = 0; i < count * count; i++) {
    to_modes[i] = 0;
    from_modes[i] = i / count == i % count;
    for (int q = 0; q < POINTS; q++) {
      double basis[POINTS];
      tw_bernstein_values(1, lower + count - 1, (double[4]){1 - x[q], x[q]}, basis);
      to_modes[i] += weight[q] * tw_mode_factor(axis, lower, i / count, x[q]) * basis[i % count];
    }
  }
  memcpy(factored, to_modes, sizeof *factored * count * count);
  return tw_dense_solve(context, count, factored, count, from_modes);
}

tw_status tw_collapsed_points(tw_pool *pool, int dimension, int degree, int count, tw_points *points) {
  const int on_line = count + count % 2, coefficients = tw_coefficient_count(dimension, degree);
  double x[3][TW_MAX_GAUSS_POINTS], weight[3][TW_MAX_GAUSS_POINTS];
  for (int axis = 0; axis < dimension; axis++) TW_TRY(tw_gauss_rule(pool->context, count, axis, x[axis], weight[axis]));
  *points = (tw_points){.count = on_line * count * (dimension == 3 ? count : 1)};
  TW_NEW(pool, points->barycentric, points->count);
  TW_NEW(pool, points->weight, points->count);
  TW_NEW(pool, points->values, points->count * coefficients);
  for (int i = 0; i < points->count; i++) {
    const int pair = i % on_line / 2,
              index[3] = {i % 2 ? count - 1 - pair : pair, i / on_line % count, i / on_line / count};
    double *at = points->barycentric[i], values[TW_MAX_COEFFICIENTS];
    at[0] = 1;
    points->weight[i] = 2 * pair + 1 == count ? 0.5 : 1;
    for (int axis = 2; axis >= 0; axis--) {
      if (axis >= dimension) continue;
      at[axis + 1] = at[0] * x[axis][index[axis]];
      at[0] -= at[axis + 1];
      points->weight[i] *= weight[axis][index[axis]];
    }
    tw_bernstein_values(dimension, degree, at, values);
    for (int p = 0; p < coefficients; p++) points->values[p * points->count + i] = values[p];
  }
  return TW_OK;
}
