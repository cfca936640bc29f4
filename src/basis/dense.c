#include "basis/dense.h"

#include "basis/bernstein.h"

#include <lapacke.h>
#include <math.h>

static tw_status checked(tw_context *context, lapack_int info) {
  if (info == 0) return TW_OK;
  return TW_FAIL(context, TW_NO_MEMORY, "LAPACK failed on a table of the basis, with code %d", (int)info);
}

tw_status tw_dense_solve(tw_context *context, int size, double *matrix, int columns, double *right) {
  lapack_int pivots[TW_MAX_COEFFICIENTS];
  return checked(context, LAPACKE_dgesv(LAPACK_ROW_MAJOR, size, columns, matrix, size, pivots, right, columns));
}

/* The points are the eigenvalues of the Jacobi polynomials' recurrence (Golub and Welsch, 1969). */
tw_status tw_gauss_rule(tw_context *context, int count, int power, double *points, double *weights) {
  double beside[TW_MAX_GAUSS_POINTS], vectors[TW_MAX_GAUSS_POINTS * TW_MAX_GAUSS_POINTS];
  for (int k = 0; k < count; k++) {
    const double s = 2 * k + power, next = s + 2;
    points[k] = 0.5 - (power ? 0.5 * power * power / (s * next) : 0);
    beside[k] = (k + 1.0) * (k + 1 + power) / (next * sqrt(next * next - 1));
  }
  TW_TRY(checked(context, LAPACKE_dstev(LAPACK_ROW_MAJOR, 'V', count, points, beside, vectors, count)));
  for (int k = 0; k < count; k++) weights[k] = vectors[k] * vectors[k];
  return TW_OK;
}
