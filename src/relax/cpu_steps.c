/* Multigrid's steps on a CPU: the threads share the rows, and a row is a vector loop. */
#include "relax/steps.h"

enum { CELLS_PER_THREAD = 1 << 14 }; /* fewer are not worth waking a thread */

static int useful_threads(const tw_step_launch *launch, int threads) {
  return (launch->end - launch->first) * launch->columns >= 2 * CELLS_PER_THREAD ? threads : 1;
}

/* Two cells for each coarse column, so that the loop needs no gathers. */
TW_POINTWISE void interpolate_pairs(const tw_step_launch *launch, int64_t row, int64_t from, int64_t end, int stride,
                                    int down) {
  const int64_t coarse_row = (row + launch->shift.rows) >> 1;
  const double *entry = tw_entry(&launch->table, coarse_row, from), *coarse = tw_cell(&launch->u, coarse_row, 0);
  const double *f = tw_cell(&launch->f, row, 0);
  double *to = tw_cell(&launch->to, row, 0);
#pragma omp simd
  for (int64_t i = from; i < end; i++) {
    to[2 * i] = f[2 * i] + spread(launch, entry + stride * (i - from), coarse + i, down, 0);
    to[2 * i + 1] = f[2 * i + 1] + spread(launch, entry + stride * (i - from), coarse + i, down, 1);
  }
}

/* Columns count on the table's level. Its entries are `stride` apart: 0 in a fold, and 1 elsewhere. */
TW_POINTWISE void step_columns(tw_step_kind kind, const tw_step_launch *launch, int64_t row, int64_t from, int64_t end,
                               int stride) {
  if (kind == TW_INTERPOLATE) {
    (row + launch->shift.rows) & 1 ? interpolate_pairs(launch, row, from, end, stride, 1)
                                   : interpolate_pairs(launch, row, from, end, stride, 0);
    return;
  }
  const double *entry = tw_entry(&launch->table, row, from);
  double *to = tw_cell(&launch->to, row, 0);
#pragma omp simd
  for (int64_t column = from; column < end; column++)
    to[column] = step_value(kind, launch, entry + stride * (column - from), row, column);
}

TW_POINTWISE void step_row(tw_step_kind kind, tw_step_launch launch, int64_t row, bool corners) {
  launch.table.corners = corners;
  const int64_t last = launch.columns - 2, end = kind == TW_INTERPOLATE ? (last + 1) / 2 : last + 1;
  const int64_t fold = tw_least(TW_FOLD, end), after_fold = fold + launch.table.omitted_columns;
  step_columns(kind, &launch, row, 1, fold, 1);
  step_columns(kind, &launch, row, fold, after_fold, 0);
  step_columns(kind, &launch, row, after_fold, end, 1);
  if (kind != TW_INTERPOLATE) return;
  *tw_cell(&launch.to, row, 1) = interpolated(&launch, row, 1);
  if (last % 2 == 0) *tw_cell(&launch.to, row, last) = interpolated(&launch, row, last);
}

static void step_any_row(tw_step_kind kind, const tw_step_launch *launch, int64_t row) {
#define STEP_ROW(KIND)                                                                                                 \
  if (kind == (KIND)) launch->table.corners ? step_row(KIND, *launch, row, true) : step_row(KIND, *launch, row, false);
  TW_FOR_STEP_KINDS(STEP_ROW)
}

static void run(tw_step_kind kind, const tw_step_launch *launch, int threads) {
#pragma omp parallel for schedule(static) num_threads(useful_threads(launch, threads))
  for (int64_t row = launch->first; row < launch->end; row++) step_any_row(kind, launch, row);
}

static void sum_squares(const tw_step_launch *launch, double scale, double *sums, int threads) {
#pragma omp parallel for schedule(static) num_threads(useful_threads(launch, threads))
  for (int64_t row = launch->first; row < launch->end; row++) {
    const tw_array u = launch->u;
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t column = 1; column < launch->columns - 1; column++) {
      const double residual = scale * plain_residual(&u, row, column);
      sum += residual * residual;
    }
    sums[row - launch->first] = sum;
  }
}

const tw_step_kernel TW_KERNEL = {TW_TARGET_NAME, run, sum_squares};
