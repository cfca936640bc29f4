/* Multigrid's steps on a CPU: the threads share the rows, and a row is a vector loop. */
#include "relax/steps.h"

enum { CELLS_PER_THREAD = 1 << 14 }; /* fewer are not worth waking a thread */

static int useful_threads(const tw_step_launch *launch, int threads) {
  return (launch->end - launch->first) * launch->columns >= 2 * CELLS_PER_THREAD ? threads : 1;
}

/* The table's entries are `stride` apart: 0 in a fold, and 1 elsewhere. */
TW_POINTWISE void step_columns(tw_step_kind kind, const tw_step_launch *launch, int64_t row, int64_t from, int64_t end,
                               int stride) {
  const double *entry = tw_entry(&launch->table, row, from);
  double *to = tw_cell(&launch->to, row, 0);
#pragma omp simd
  for (int64_t column = from; column < end; column++)
    to[column] = step_value(kind, launch, entry + stride * (column - from), row, column);
}

TW_POINTWISE void step_row(tw_step_kind kind, tw_step_launch launch, int64_t row, bool corners) {
  launch.table.corners = corners;
  const int64_t omitted = takes_entry(kind) ? launch.table.omitted_columns : 0;
  if (omitted) {
    step_columns(kind, &launch, row, 1, TW_FOLD, 1);
    step_columns(kind, &launch, row, TW_FOLD, TW_FOLD + omitted, 0);
  }
  step_columns(kind, &launch, row, omitted ? TW_FOLD + omitted : 1, launch.columns - 1, 1);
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
