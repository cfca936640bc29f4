#include "relax/limit.h"

#include "relax/multigrid.h"

#include <float.h>
#include <math.h>

enum { COARSE_SMOOTHINGS = 3 };

/* A cycle leaves about a twentieth of the residual, until rounding takes over. */
static const double stalled_ratio = 0.5;

typedef struct {
  tw_sweeper *sweeper;
  tw_multigrid multigrid;
  double scale;            /* keeps the squares in range */
  void *sums, *sums_taken; /* one for each row: in kernel memory, and on the host */
} search;

static tw_status measure_residual(search *job, double *norm) {
  tw_slab *slab = &job->sweeper->slab;
  tw_backend *backend = slab->backend;
  TW_TRY(tw_halo_rows_fill(slab, job->sweeper->cells));
  const tw_step_launch launch = tw_level_launch(&job->multigrid.levels[0], NULL, job->sweeper->cells, NULL);
  const int64_t rows = tw_greatest(launch.end - launch.first, 0);
  if (rows) job->multigrid.kernel->sum_squares(&launch, job->scale, job->sums, backend->threads);
  TW_TRY(tw_backend_wait(backend));
  TW_TRY(tw_backend_copy(backend, job->sums_taken, job->sums, (size_t)rows * sizeof(double)));
  double sum = 0;
  for (int64_t i = 0; i < rows; i++) sum += ((const double *)job->sums_taken)[i];
  TW_TRY(tw_sum_reals(backend->pool.context, &sum, 1));
  *norm = sqrt(sum);
  return TW_OK;
}

/* The spare array keeps the grid's border about the residual, where every share is 0. */
static tw_status cycle(search *job, bool float32) {
  tw_sweeper *sweeper = job->sweeper;
  tw_level *finest = &job->multigrid.levels[0];
  TW_TRY(tw_sweep_grid(sweeper, TW_SWEEPS_PER_SMOOTHING));
  finest->u = sweeper->cells;
  finest->spare = sweeper->spare;
  TW_TRY(tw_level_step(&job->multigrid, finest, TW_PLAIN_RESIDUAL, finest->spare, finest->u));
  TW_TRY(tw_multigrid_correct(&job->multigrid, 0));
  TW_TRY(tw_sweep_grid(sweeper, TW_SWEEPS_PER_SMOOTHING));
  return float32 ? tw_level_step(&job->multigrid, finest, TW_ROUND, sweeper->cells, sweeper->cells) : TW_OK;
}

/* The first cycle may raise a residual that starts smooth, so it never counts as stalled. */
static tw_status iterate(search *job, tw_limit *limit) {
  double start, norm;
  TW_TRY(measure_residual(job, &start));
  limit->reduction = start > 0 && isfinite(start) ? 1 : start;
  while (isfinite(limit->reduction) && limit->reduction > limit->tolerance) {
    TW_TRY(cycle(job, limit->float32));
    TW_TRY(measure_residual(job, &norm));
    const double before = limit->reduction;
    limit->reduction = norm / start;
    if (++limit->cycles > 1 && limit->reduction > stalled_ratio * before) break;
  }
  return TW_OK;
}

static tw_status prepare(search *job) {
  tw_slab *slab = &job->sweeper->slab;
  tw_backend *backend = slab->backend;
  const size_t bytes = (size_t)(slab->end - slab->first) * sizeof(double);
  TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, bytes, &job->sums));
  if (!(job->sums_taken = tw_pool_alloc(&backend->pool, 1, bytes))) return TW_NO_MEMORY;
  tw_operator finest;
  TW_TRY(tw_operator_plain(&backend->pool, slab->rows, slab->columns, &finest));
  return tw_multigrid_open(slab, &finest, COARSE_SMOOTHINGS, &job->multigrid);
}

tw_status tw_find_limit(tw_sweeper *sweeper, tw_limit *limit) {
  search job = {.sweeper = sweeper, .scale = 1 / fmax(limit->largest, DBL_MIN)};
  tw_status status = prepare(&job);
  if (status == TW_OK) status = iterate(&job, limit);
  tw_multigrid_close(&job.multigrid);
  return status;
}
