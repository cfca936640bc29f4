#include "relax/sweeps.h"

#include <string.h>

static const double report_seconds = 0.25, updates_between_waits = 1e9;

static int deepest_pass(const tw_sweeper *sweeper, int64_t sweeps) {
  int depth = (int)tw_least(sweeps, 63);
  while (depth > 1 && !(sweeper->depths >> depth & 1)) depth--;
  return depth;
}

tw_status tw_sweeper_open(tw_backend *backend, int64_t rows, int64_t columns, int real_bytes, int64_t sweeps,
                          double arrays, tw_sweeper *sweeper) {
  const tw_sweep_kernel *const *kernel = tw_sweep_kernels;
  while ((*kernel)->real_bytes != real_bytes || strcmp((*kernel)->target, backend->target) != 0) kernel++;
  sweeper->kernel = *kernel;
  sweeper->depths = backend->kind == TW_BACKEND_REFERENCE ? 1 << 1 : (*kernel)->prepare();
  TW_TRY(tw_backend_wait(backend));

  /* Ranks may differ in their GPUs, and must exchange halos after the same sweeps. */
  int64_t can[64];
  for (int depth = 0; depth < 64; depth++) can[depth] = sweeper->depths >> depth & 1;
  TW_TRY(tw_min(backend->pool.context, can, 64));
  for (int depth = 0; depth < 64; depth++) sweeper->depths &= ~((uint64_t)!can[depth] << depth);

  tw_slab *slab = &sweeper->slab;
  *slab = (tw_slab){.backend = backend, .rows = rows, .columns = columns, .real_bytes = real_bytes};
  slab->halo = deepest_pass(sweeper, tw_greatest(sweeps, 1));
  TW_TRY(tw_slab_open(slab));
  TW_TRY(tw_backend_require(backend, 0, arrays * (double)tw_slab_array_bytes(slab), "the grid"));
  TW_TRY(tw_slab_allocate(slab, &sweeper->cells));
  TW_TRY(tw_slab_allocate(slab, &sweeper->spare));
  return tw_backend_allocate(backend, TW_KERNEL_MEMORY, (size_t)((*kernel)->scratch_bytes * backend->threads),
                             &sweeper->scratch);
}

static void sweep_rows(const tw_sweeper *sweeper, int64_t first, int64_t end, int depth) {
  const tw_slab *slab = &sweeper->slab;
  const tw_sweep_launch launch = {.from = sweeper->cells,
                                  .to = sweeper->spare,
                                  .rows = slab->rows,
                                  .columns = slab->columns,
                                  .top = slab->top,
                                  .pitch = slab->pitch,
                                  .first = first,
                                  .end = end,
                                  .depth = depth,
                                  .scratch = sweeper->scratch};
  if (first < end) sweeper->kernel->run(&launch, slab->backend->threads);
}

/* The rows that need no halo go first, while it travels. */
static tw_status pass(tw_sweeper *sweeper, int depth) {
  tw_slab *slab = &sweeper->slab;
  const int64_t inner_first = slab->first > 0 ? tw_least(slab->first + depth, slab->end) : 0;
  const int64_t inner_end = slab->end < slab->rows ? tw_greatest(slab->end - depth, inner_first) : slab->end;
  TW_TRY(tw_halo_rows_begin(slab, sweeper->cells));
  sweep_rows(sweeper, inner_first, inner_end, depth);
  TW_TRY(tw_halo_rows_end(slab, sweeper->cells));
  sweep_rows(sweeper, slab->first, inner_first, depth);
  sweep_rows(sweeper, inner_end, slab->end, depth);
  void *swept = sweeper->spare;
  sweeper->spare = sweeper->cells;
  sweeper->cells = swept;
  return TW_OK;
}

tw_status tw_sweep_grid(tw_sweeper *sweeper, int64_t sweeps) {
  for (int depth; sweeps > 0; sweeps -= depth) TW_TRY(pass(sweeper, depth = deepest_pass(sweeper, sweeps)));
  return TW_OK;
}

tw_status tw_sweep_grid_and_wait(tw_sweeper *sweeper, int64_t sweeps) {
  const tw_slab *slab = &sweeper->slab;
  tw_context *context = slab->backend->pool.context;
  const int depth = deepest_pass(sweeper, INT64_MAX);
  const double passes = updates_between_waits / depth / (double)(slab->rows * slab->pitch), began = tw_seconds();
  const int64_t batch = depth * tw_least((int64_t)passes + 1, 1000);
  double reported = 0;
  for (int64_t done = 0; done < sweeps;) {
    const int64_t count = tw_least(batch, sweeps - done);
    TW_TRY(tw_sweep_grid(sweeper, count));
    TW_TRY(tw_backend_wait(slab->backend));
    done += count;
    const double seconds = tw_seconds() - began;
    if (done < sweeps ? seconds < reported + report_seconds : reported == 0) continue;
    reported = seconds;
    const tw_progress progress = {done, sweeps, seconds, seconds * (double)(sweeps - done) / (double)done, false};
    if (!tw_report_progress(context, &progress) && done < sweeps)
      return TW_FAIL(context, TW_STOPPED, "stopped after %lld of %lld sweeps", (long long)done, (long long)sweeps);
  }
  return TW_OK;
}
