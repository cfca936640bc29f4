/* Finding a block's arrays, and what the passes over plain and general elements share. */
#ifndef TW_KERNEL_BLOCK_H
#define TW_KERNEL_BLOCK_H

#include "kernel/faces.h"

/* A plain block's sizes are constants. */
INLINE int state_rows(const tw_launch *launch) { return TW_GENERAL ? launch->rows.state : STATE_ROWS; }
INLINE int residual_rows(const tw_launch *launch) { return TW_GENERAL ? launch->rows.residual : STATE_ROWS; }
INLINE int geometry_rows(const tw_launch *launch) { return TW_GENERAL ? launch->rows.geometry : GEOMETRY_ROWS; }

/* Without `levels`, a block's level is 0 and it is not split. */
INLINE void find_block(block *at, const tw_launch *launch, int64_t index, int lane, bool levels) {
  const int mark = levels && launch->levels ? launch->levels[index] : 0;
  at->index = index;
  at->level = mark & TW_LEVEL_MASK;
  at->split = mark & TW_SPLIT;
  at->state = ROWS_FROM((vec *)launch->state + lane, index * state_rows(launch));
  at->residual = ROWS_FROM((vec *)launch->residual + lane, index * residual_rows(launch));
  at->geometry = ROWS_FROM((const vec *)launch->geometry + lane, index * geometry_rows(launch));
  at->slots = launch->slots[(launch->tick >> at->level) % TW_PHASES] + index * FACES * LANES + lane;
  at->early_slots = at->slots + launch->early;
  at->mailboxes = (real *)launch->mailboxes;
}

INLINE real own_step(const block *at, double dt) { return (real)dt * (real)(1 << at->level); }

INLINE void pick_up(block *at) {
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    UNROLLED (field, FIELDS) {
      at->held[round][field] = ROW(at->state, p * FIELDS + field);
    }
  }
}

INLINE fields held_fields(const block *at, int round) {
  fields u = no_fields();
  UNROLLED (field, FIELDS) {
    u.of[FIRST_FIELD + field] = at->held[round][field];
  }
  return u;
}

/* A value that is not finite reaches all coefficients and fields within a pass or two, so one is enough to watch. */
INLINE void store_state(block *at, int p, fields u, const tw_launch *launch) {
  store_fields(ROWS_FROM(at->state, p * FIELDS), 1, u);
  if (p == 0) report_unless_finite(at, u.of[2] + u.of[3], launch);
}

/* Stores Runge-Kutta's new residual, and the state that it leads to, which it returns. */
INLINE fields finish_stage(block *at, const tw_launch *launch, int round, int p, fields residual) {
  fields u = held_fields(at, round);
  UNROLLED (c, 6) {
    u.of[c] += (real)launch->gain * residual.of[c];
  }
  store_fields(ROWS_FROM(at->residual, p * FIELDS), 1, residual);
  store_state(at, p, u, launch);
  return u;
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
