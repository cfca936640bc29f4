/* The passes over a block of elements, put together from the phases. */
#ifndef TW_KERNEL_PASSES_H
#define TW_KERNEL_PASSES_H

#include "kernel/faces.h"
#include "kernel/volume.h"

/* Points `at` at a block's arrays. */
INLINE void find_block(block *at, const tw_launch *launch, int64_t index, int lane) {
  at->index = index;
  at->state = ROWS_FROM((vec *)launch->state + lane, index * STATE_ROWS);
  at->residual = ROWS_FROM((vec *)launch->residual + lane, index * STATE_ROWS);
  at->geometry = ROWS_FROM((const vec *)launch->geometry + lane, index * GEOMETRY_ROWS);
  at->slots = launch->slots + index * FACES * LANES + lane;
  at->mailboxes = (real *)launch->mailboxes;
}

INLINE fields held_fields(const block *at, int round) {
  fields u = no_fields();
  UNROLLED (field, FIELDS) {
    u.of[FIRST_FIELD + field] = at->held[round][field];
  }
  return u;
}

/* Adds what the last step's arriving waves bring to the held state, and puts its covariant components in scratch space.
 */
PHASE void close_step(block *at, real dt) {
  jumps jump;
  receive_waves(at, &jump);
  lift_jumps(at, &jump);
  const metric m = load_metric(at, dt);
  const face_frames frames = load_frames(at);
  barrier();
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    const fields u = add_rates(held_fields(at, round), m, add_lifted_jumps(no_fields(), at, &frames, p));
    UNROLLED (field, FIELDS) {
      at->held[round][field] = u.of[FIRST_FIELD + field];
    }
    store_fields(ROWS_FROM(at->scratch, p), AREA_ROWS, covariant(m, u));
    fetch_ahead(at, 1);
  }
  barrier();
}

/* Replaces the fields in scratch space by what add_rates_at needs. */
INLINE void prepare_rates(block *at, const jumps *jump) {
  take_curls(at);
  barrier();
  lift_jumps(at, jump);
  elevate_curls(at);
}

INLINE fields add_rates_at(fields sum, const block *at, metric m, const face_frames *frames, int p) {
  const fields curls = load_fields(ROWS_FROM(at->scratch, CURL_ROW + p), AREA_ROWS);
  return add_rates(sum, m, add_lifted_jumps(curls, at, frames, p));
}

/* A value that is not finite reaches all coefficients and fields within a pass or two, so one is enough to watch. */
INLINE void store_state(block *at, int p, fields u, const tw_launch *launch) {
  store_fields(ROWS_FROM(at->state, p * FIELDS), 1, u);
  if (p == 0) report_unless_finite(at, u.of[2] + u.of[3], launch);
}

/* One ADER step, from the mean of the element's own expansion over the step. The waves that arrive during the step are
 * not known yet, so the next pass adds them. */
INLINE void ader_pass(block *at, const tw_launch *launch) {
  const real dt = (real)launch->dt;
  /* With the plain third term, some modes grow slowly from order 4 on. Weighted by -4, it damps them. */
  const real factors[3] = {dt / 2, dt / 3, ORDER < 4 ? dt / 4 : -dt};
  close_step(at, (real)launch->open_dt);
  expand_in_time(at, factors);
  jumps jump;
  trace_fields(at, START_JUMPS | SEND_WAVES, &jump);
  prepare_rates(at, &jump);
  const metric m = load_metric(at, dt);
  const face_frames frames = load_frames(at);
  barrier();
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    store_state(at, p, add_rates_at(held_fields(at, round), at, m, &frames, p), launch);
    fetch_ahead(at, 1);
  }
}

INLINE void stage_pass(block *at, const tw_launch *launch) {
  const real carry = (real)launch->carry, gain = (real)launch->gain;
  jumps jump;
  receive_waves(at, &jump);
  const metric shape = load_metric(at, 1);
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    store_fields(ROWS_FROM(at->scratch, p), AREA_ROWS, covariant(shape, held_fields(at, round)));
  }
  barrier();
  trace_fields(at, ADD_TO_JUMPS, &jump);
  prepare_rates(at, &jump);
  const metric m = load_metric(at, (real)launch->dt);
  const face_frames frames = load_frames(at);
  barrier();
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    fields residual = load_fields(ROWS_FROM(at->residual, p * FIELDS), 1), u = held_fields(at, round);
    UNROLLED (c, 6) {
      residual.of[c] *= carry;
    }
    residual = add_rates_at(residual, at, m, &frames, p);
    UNROLLED (c, 6) {
      u.of[c] += gain * residual.of[c];
    }
    store_fields(ROWS_FROM(at->residual, p * FIELDS), 1, residual);
    store_fields(ROWS_FROM(at->scratch, p), AREA_ROWS, covariant(m, u));
    store_state(at, p, u, launch);
    fetch_ahead(at, 1);
  }
  barrier();
  trace_fields(at, SEND_WAVES, &jump);
}

INLINE void fields_pass(block *at, const tw_launch *launch, vec *out) {
  const real delay = (real)launch->dt, factors[3] = {delay / 2, delay / 3, delay / 4};
  close_step(at, (real)launch->open_dt);
  if (delay > 0) {
    expand_in_time(at, factors);
    take_curls(at);
    barrier();
    elevate_curls(at);
    barrier();
  }
  const metric m = load_metric(at, delay);
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    fields u = held_fields(at, round);
    if (delay > 0) u = add_rates(u, m, load_fields(ROWS_FROM(at->scratch, CURL_ROW + p), AREA_ROWS));
    store_fields(ROWS_FROM(out, p * FIELDS), 1, u);
  }
}

/* The mass matrix's factor turns the coefficients into those of an orthonormal basis. */
INLINE void energy_pass(block *at, const tw_launch *launch, vec *out) {
  close_step(at, (real)launch->open_dt);
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    store_fields(ROWS_FROM(at->scratch, p), AREA_ROWS, held_fields(at, round));
  }
  barrier();
  const metric m = load_metric(at, 1);
  vec energy = ZERO;
  for (int mode = WORKER(at); mode < COEFFICIENTS; mode += WORKERS) {
    const real *factor = (const real *)launch->tables + (ptrdiff_t)mode * COEFFICIENTS;
    fields sum = no_fields();
    for (int p = mode; p < COEFFICIENTS; p++) {
      const fields u = load_fields(ROWS_FROM(at->scratch, p), AREA_ROWS);
      UNROLLED (field, FIELDS) {
        sum.of[FIRST_FIELD + field] += factor[p] * u.of[FIRST_FIELD + field];
      }
    }
    energy += energy_density(m, sum);
  }
  barrier();
  ROW(at->scratch, WORKER(at)) = energy;
  barrier();
  if (WORKER(at) > 0) return;
  for (int worker = 1; worker < WORKERS; worker++) energy += ROW(at->scratch, worker);
  *out = energy;
}

INLINE void run_pass(tw_pass_kind kind, block *at, const tw_launch *launch, int64_t item, int lane) {
  if (kind == TW_ADER_PASS) ader_pass(at, launch);
  if (kind == TW_STAGE_PASS) stage_pass(at, launch);
  if (kind == TW_FIELDS_PASS) fields_pass(at, launch, ROWS_FROM((vec *)launch->out + lane, item * STATE_ROWS));
  if (kind == TW_ENERGY_PASS) energy_pass(at, launch, ROWS_FROM((vec *)launch->out + lane, item));
}

#endif
