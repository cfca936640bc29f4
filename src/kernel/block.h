/* Finding a block's arrays, and what the passes over plain and general elements share. */
#ifndef TW_KERNEL_BLOCK_H
#define TW_KERNEL_BLOCK_H

#include "kernel/faces.h"
#include "kernel/volume.h"

/* A plain block's sizes are constants. Without `levels`, so are its level and that it is not split. */
INLINE void find_block(block *at, const tw_launch *launch, int64_t index, int lane, bool levels) {
  const int mark = levels && launch->levels ? launch->levels[index] : 0;
  at->index = index;
  at->level = mark & TW_LEVEL_MASK;
  at->split = mark & TW_SPLIT;
  at->state = ROWS_FROM((vec *)launch->state + lane, index * (TW_GENERAL ? launch->rows.state : STATE_ROWS));
  at->residual = ROWS_FROM((vec *)launch->residual + lane, index * (TW_GENERAL ? launch->rows.residual : STATE_ROWS));
  at->geometry =
      ROWS_FROM((const vec *)launch->geometry + lane, index * (TW_GENERAL ? launch->rows.geometry : GEOMETRY_ROWS));
  at->slots = launch->slots[(launch->tick >> at->level) % TW_PHASES] + index * FACES * LANES + lane;
  at->early_slots = at->slots + launch->early;
  at->mailboxes = (real *)launch->mailboxes;
}

INLINE real own_step(const block *at, double dt) { return (real)dt * (real)(1 << at->level); }

/* Replaces the fields in scratch space by their curls and the lifted jumps. */
INLINE void prepare_rates(block *at, const jumps *jump, bool with_jumps) {
  take_curls(at);
  barrier();
  if (with_jumps) lift_jumps(at, jump);
  elevate_curls(at);
}

INLINE fields load_curls(const block *at, int p) {
  return load_fields(ROWS_FROM(at->scratch, CURL_ROW + p), AREA_ROWS);
}

INLINE void store_sum_of_workers(block *at, vec sum, vec *out) {
  barrier();
  ROW(at->scratch, WORKER(at)) = sum;
  barrier();
  if (WORKER(at) > 0) return;
  for (int worker = 1; worker < WORKERS; worker++) sum += ROW(at->scratch, worker);
  *out = sum;
}

#endif
