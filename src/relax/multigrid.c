#include "relax/multigrid.h"

#include <string.h>

/* On a level this small, a step costs less than an exchange. */
enum { MOST_WHOLE_CELLS = 1 << 14 };

static tw_status place_table(tw_backend *backend, const tw_operator *on_host, tw_level *level) {
  level->table = on_host->table;
  level->shift = on_host->shift;
  if (!backend->gpu) return TW_OK;
  void *numbers;
  TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, tw_table_bytes(&on_host->table), &numbers));
  level->table.numbers = numbers;
  return tw_backend_copy(backend, numbers, on_host->table.numbers, tw_table_bytes(&on_host->table));
}

/* A coarse row belongs to the rank that has the row beneath it, so a halo of one row serves every step. */
static tw_status open_coarse_slab(const tw_slab *fine, const tw_operator *coarse, int halo, tw_slab *slab) {
  const int ranks = tw_slab_ranks(fine);
  int64_t *starts;
  TW_NEW(&fine->backend->pool, starts, ranks + 1);
  for (int rank = 0; rank < ranks; rank++)
    starts[rank] = coarse->shift.rows ? fine->starts[rank] : tw_rounds(fine->starts[rank], 2);
  starts[ranks] = coarse->rows;
  *slab = (tw_slab){.backend = fine->backend,
                    .rows = coarse->rows,
                    .columns = coarse->columns,
                    .real_bytes = sizeof(double),
                    .halo = halo,
                    .whole = fine->whole,
                    .starts = starts};
  return tw_slab_open(slab);
}

static tw_status open_level(tw_multigrid *multigrid, const tw_operator *coarse) {
  tw_level *level = &multigrid->levels[multigrid->count];
  tw_slab fine = *level[-1].slab;
  level->slab = &multigrid->coarse_slabs[multigrid->count++];
  if (tw_slab_ranks(&fine) > 1 && coarse->rows * coarse->columns <= MOST_WHOLE_CELLS) {
    multigrid->first_whole = level;
    TW_TRY(open_coarse_slab(&fine, coarse, (int)coarse->rows, &multigrid->gathering));
    TW_TRY(tw_slab_allocate(&multigrid->gathering, &multigrid->gathered));
    fine.whole = true;
  }
  TW_TRY(open_coarse_slab(&fine, coarse, 1, level->slab));
  return place_table(fine.backend, coarse, level);
}

/* One allocation serves all coarse levels: each costs a GPU more time than a step does. */
static tw_status allocate_coarse_arrays(tw_backend *backend, tw_multigrid *multigrid) {
  size_t bytes = 0;
  for (int i = 1; i < multigrid->count; i++) bytes += 3 * tw_slab_array_bytes(multigrid->levels[i].slab);
  void *memory;
  TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, bytes, &memory));
  char *next = memory;
  for (int i = 1; i < multigrid->count; i++) {
    tw_level *level = &multigrid->levels[i];
    const size_t size = tw_slab_array_bytes(level->slab);
    level->u = next;
    level->f =
        level == multigrid->first_whole ? tw_slab_row(&multigrid->gathering, multigrid->gathered, 0) : next + size;
    level->spare = next + 2 * size;
    next += 3 * size;
  }
  return TW_OK;
}

tw_status tw_multigrid_open(tw_slab *slab, const tw_operator *finest, int smoothings, tw_multigrid *multigrid) {
  tw_backend *backend = slab->backend;
  const tw_step_kernel *const *kernel = tw_step_kernels;
  while (strcmp((*kernel)->target, backend->target) != 0) kernel++;
  multigrid->kernel = *kernel;
  multigrid->smoothings = smoothings;
  multigrid->levels[0].slab = slab;
  multigrid->count = 1;
  TW_TRY(place_table(backend, finest, &multigrid->levels[0]));
  tw_operator fine = *finest, coarse;
  do {
    TW_TRY(tw_operator_coarsen(&backend->pool, &fine, backend->threads, &coarse));
    TW_TRY(open_level(multigrid, &coarse));
    fine = coarse;
  } while (coarse.rows > 3 || coarse.columns > 3);
  return allocate_coarse_arrays(backend, multigrid);
}

void tw_multigrid_close(tw_multigrid *multigrid) {
  for (int i = 1; i < multigrid->count; i++) tw_slab_close(multigrid->levels[i].slab);
  tw_slab_close(&multigrid->gathering);
}

static tw_array array_of(const tw_level *level, void *cells) {
  return (tw_array){cells, level->slab->top, level->slab->pitch};
}

tw_step_launch tw_level_launch(const tw_level *level, void *to, void *u, void *f) {
  const tw_slab *slab = level->slab;
  return (tw_step_launch){.to = array_of(level, to),
                          .u = array_of(level, u),
                          .f = array_of(level, f),
                          .table = level->table,
                          .first = tw_greatest(slab->first, 1),
                          .end = tw_least(slab->end, slab->rows - 1),
                          .columns = slab->columns};
}

static void run(const tw_multigrid *multigrid, tw_step_kind kind, const tw_step_launch *launch) {
  if (launch->first < launch->end) multigrid->kernel->run(kind, launch, multigrid->levels[0].slab->backend->threads);
}

tw_status tw_level_step(const tw_multigrid *multigrid, const tw_level *level, tw_step_kind kind, void *to, void *u) {
  if (kind != TW_FIRST_SMOOTH && kind != TW_ROUND) TW_TRY(tw_halo_rows_fill(level->slab, u));
  const tw_step_launch launch = tw_level_launch(level, to, u, level->f);
  run(multigrid, kind, &launch);
  return TW_OK;
}

/* Runs a step that reads an array of the level `source` and the shares of the level `coarse`. */
static tw_status transfer(const tw_multigrid *multigrid, tw_step_kind kind, const tw_level *target, void *to,
                          const tw_level *source, void *from) {
  const tw_level *coarse = kind == TW_RESTRICT ? target : source;
  TW_TRY(tw_halo_rows_fill(source->slab, from));
  tw_step_launch launch = tw_level_launch(target, to, NULL, to);
  launch.u = array_of(source, from);
  launch.table = coarse->table;
  launch.shift = coarse->shift;
  run(multigrid, kind, &launch);
  return TW_OK;
}

static tw_status restrict_residual(tw_multigrid *multigrid, const tw_level *fine, const tw_level *coarse) {
  if (coarse != multigrid->first_whole) return transfer(multigrid, TW_RESTRICT, coarse, coarse->f, fine, fine->spare);
  tw_level split = *coarse;
  split.slab = &multigrid->gathering;
  TW_TRY(transfer(multigrid, TW_RESTRICT, &split, multigrid->gathered, fine, fine->spare));
  return tw_halo_rows_fill(split.slab, multigrid->gathered);
}

tw_status tw_multigrid_correct(tw_multigrid *multigrid, int level) {
  const tw_level *fine = &multigrid->levels[level], *coarse = fine + 1;
  TW_TRY(restrict_residual(multigrid, fine, coarse));
  TW_TRY(tw_multigrid_cycle(multigrid, level + 1));
  return transfer(multigrid, TW_INTERPOLATE, fine, fine->u, coarse, coarse->u);
}

static tw_status smooth(const tw_multigrid *multigrid, tw_level *level, int times) {
  for (int i = 0; i < times; i++) {
    void *smoothed = level->spare;
    TW_TRY(tw_level_step(multigrid, level, TW_SMOOTH, smoothed, level->u));
    level->spare = level->u;
    level->u = smoothed;
  }
  return TW_OK;
}

tw_status tw_multigrid_cycle(tw_multigrid *multigrid, int level) {
  tw_level *here = &multigrid->levels[level];
  TW_TRY(tw_level_step(multigrid, here, TW_FIRST_SMOOTH, here->u, NULL));
  if (level == multigrid->count - 1) return TW_OK;
  TW_TRY(smooth(multigrid, here, multigrid->smoothings - 1));
  TW_TRY(tw_level_step(multigrid, here, TW_RESIDUAL, here->spare, here->u));
  TW_TRY(tw_multigrid_correct(multigrid, level));
  return smooth(multigrid, here, multigrid->smoothings);
}
