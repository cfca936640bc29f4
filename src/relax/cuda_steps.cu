/* Multigrid's steps on a GPU. */
#include "relax/steps.h"

namespace {

constexpr int LANES = 32, THREADS = 128, ROWS_PER_THREAD = 4;

/* A thread finds all its values before it stores one, so that its loads are in flight together. */
template <tw_step_kind KIND>
__global__ void __launch_bounds__(THREADS) step(const tw_step_launch launch, unsigned strips) {
  const int64_t column = (int64_t)(blockIdx.x % strips) * THREADS + threadIdx.x;
  const int64_t first = launch.first + (int64_t)(blockIdx.x / strips) * ROWS_PER_THREAD;
  if (column < 1 || column >= launch.columns - 1) return;
  double values[ROWS_PER_THREAD];
#pragma unroll
  for (int i = 0; i < ROWS_PER_THREAD; i++) {
    const int64_t row = tw_least(first + i, launch.end - 1);
    values[i] = step_value(KIND, &launch, tw_entry(&launch.table, row, column), row, column);
  }
#pragma unroll
  for (int i = 0; i < ROWS_PER_THREAD; i++)
    if (first + i < launch.end) *tw_cell(&launch.to, first + i, column) = values[i];
}

void run(tw_step_kind kind, const tw_step_launch *launch, int) {
  const unsigned strips = tw_rounds(launch->columns - 1, THREADS);
  const unsigned blocks = strips * tw_rounds(launch->end - launch->first, ROWS_PER_THREAD);
#define LAUNCH(KIND)                                                                                                   \
  if (kind == (KIND)) step<KIND><<<blocks, THREADS>>>(*launch, strips);
  TW_FOR_STEP_KINDS(LAUNCH)
}

constexpr int ROW_THREADS = 512;

__global__ void __launch_bounds__(ROW_THREADS) sum_row(const tw_step_launch launch, double scale, double *sums) {
  __shared__ double of_warp[ROW_THREADS / LANES];
  double sum = 0;
#pragma unroll 4
  for (int64_t column = 1 + threadIdx.x; column < launch.columns - 1; column += ROW_THREADS) {
    const double residual = scale * plain_residual(&launch.u, launch.first + blockIdx.x, column);
    sum += residual * residual;
  }
  for (int away = LANES / 2; away; away /= 2) sum += __shfl_down_sync(~0u, sum, away);
  if (threadIdx.x % LANES == 0) of_warp[threadIdx.x / LANES] = sum;
  __syncthreads();
  if (threadIdx.x) return;
  for (int warp = 1; warp < ROW_THREADS / LANES; warp++) sum += of_warp[warp];
  sums[blockIdx.x] = sum;
}

void sum_squares(const tw_step_launch *launch, double scale, double *sums, int) {
  sum_row<<<launch->end - launch->first, ROW_THREADS>>>(*launch, scale, sums);
}

} // namespace

extern "C" const tw_step_kernel TW_KERNEL = {TW_TARGET_NAME, run, sum_squares};
