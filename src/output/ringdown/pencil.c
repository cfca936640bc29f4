/* The rows of a Hankel matrix of the samples are combinations of the waves, and so are its leading singular vectors.
 * The matrix that shifts those by one sample has the waves' ratios as its eigenvalues. The singular vectors come from
 * the rows' products, so the cost of all but those does not grow with the channels. */
#include "output/ringdown/pencil.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

/* Of the strongest part: weaker ones drown in the rounding of the products. */
static const double least_share = 3e-8;

static tw_status checked(const tw_pool *pool, lapack_int info) {
  if (info == 0) return TW_OK;
  return TW_FAIL(pool->context, info == LAPACK_WORK_MEMORY_ERROR ? TW_NO_MEMORY : TW_DIVERGED,
                 "LAPACK failed in the fit of the resonances, with code %d", (int)info);
}

static double complex inner_product(const double complex *a, const double complex *b, int64_t count) {
  double real = 0, imaginary = 0;
#pragma omp simd reduction(+ : real, imaginary)
  for (int64_t i = 0; i < count; i++) {
    real += creal(a[i]) * creal(b[i]) + cimag(a[i]) * cimag(b[i]);
    imaginary += cimag(a[i]) * creal(b[i]) - creal(a[i]) * cimag(b[i]);
  }
  return CMPLX(real, imaginary);
}

tw_status tw_multiply_samples(tw_pool *pool, tw_samples *samples) {
  const int64_t count = samples->count, channels = samples->channels;
  TW_NEW(pool, samples->products, count * count);
  for (int64_t i = 0; i < count; i++)
    for (int64_t j = 0; j <= i; j++) {
      samples->products[i * count + j] =
          inner_product(samples->values + i * channels, samples->values + j * channels, samples->active);
      samples->products[j * count + i] = conj(samples->products[i * count + j]);
    }
  return TW_OK;
}

/* The vectors are the columns, and the squared sizes rise. */
static tw_status find_singular_vectors(tw_pool *pool, const tw_samples *samples, int first, int rows, int lags,
                                       double complex *vectors, double *squares) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < rows; j++) {
      double complex sum = 0;
      for (int64_t at = first; at < first + lags; at++) sum += samples->products[(i + at) * samples->count + j + at];
      vectors[i * rows + j] = sum / (rows * lags);
    }
  return checked(pool, LAPACKE_zheevd(LAPACK_ROW_MAJOR, 'V', 'L', rows, vectors, rows, squares));
}

/* Replaces the first `unknowns` rows of right[rows][columns] by the least solution of least squares. */
static tw_status solve(tw_pool *pool, int rows, int unknowns, double complex *matrix, int64_t columns,
                       double complex *right) {
  lapack_int *pivots, rank;
  TW_NEW(pool, pivots, unknowns);
  return checked(pool, LAPACKE_zgelsy(LAPACK_ROW_MAJOR, rows, unknowns, (lapack_int)columns, matrix, unknowns, right,
                                      (lapack_int)columns, pivots, 1e-13, &rank));
}

static tw_status find_ratios(tw_pool *pool, const double complex *vectors, int rows, tw_waves *waves) {
  const int64_t count = waves->count;
  double complex *earlier, *shift;
  TW_NEW(pool, earlier, (rows - 1) * count);
  TW_NEW(pool, shift, (rows - 1) * count);
  for (int64_t row = 0; row < rows - 1; row++) {
    memcpy(earlier + row * count, vectors + (row + 1) * rows - count, (size_t)count * sizeof *earlier);
    memcpy(shift + row * count, vectors + (row + 2) * rows - count, (size_t)count * sizeof *shift);
  }
  TW_TRY(solve(pool, rows - 1, waves->count, earlier, count, shift));
  return checked(pool, LAPACKE_zgeev(LAPACK_COL_MAJOR, 'N', 'N', waves->count, shift, waves->count, waves->frequency,
                                     NULL, 1, NULL, 1));
}

tw_status tw_find_waves(tw_pool *pool, const tw_samples *samples, int first, int count, int lags, double noise,
                        tw_waves *waves) {
  const int rows = count - lags + 1;
  double complex *vectors;
  double *squares;
  *waves = (tw_waves){0};
  TW_NEW(pool, waves->frequency, rows);
  TW_NEW(pool, vectors, (int64_t)rows * rows);
  TW_NEW(pool, squares, rows);
  TW_TRY(find_singular_vectors(pool, samples, first, rows, lags, vectors, squares));
  const double floor = fmax(noise * noise, least_share * least_share * squares[rows - 1]);
  while (waves->count < rows * 4 / 5 && squares[rows - 1 - waves->count] > floor) waves->count++;
  waves->left_over = sqrt(fmax(0, squares[rows - 1 - waves->count]));
  if (waves->count) TW_TRY(find_ratios(pool, vectors, rows, waves));
  for (int i = 0; i < waves->count; i++) {
    const double complex ratio = waves->frequency[i];
    waves->frequency[i] = CMPLX(-carg(ratio), log(fmax(cabs(ratio), least_share))) / (2 * M_PI);
  }
  return TW_OK;
}

tw_status tw_find_amplitudes(tw_pool *pool, const tw_samples *samples, const tw_waves *waves,
                             double complex **amplitudes) {
  double complex *powers;
  TW_NEW(pool, powers, (int64_t)samples->count * waves->count);
  TW_NEW(pool, *amplitudes, samples->count * samples->channels);
  for (int n = 0; n < samples->count; n++)
    for (int i = 0; i < waves->count; i++)
      powers[n * waves->count + i] =
          cexp(-2 * M_PI * I * waves->frequency[i] * (n - tw_loudest_sample(samples, waves->frequency[i])));
  memcpy(*amplitudes, samples->values, (size_t)(samples->count * samples->channels) * sizeof **amplitudes);
  return waves->count ? solve(pool, samples->count, waves->count, powers, samples->channels, *amplitudes) : TW_OK;
}
