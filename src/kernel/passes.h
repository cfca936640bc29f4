/* The passes over a block of plain elements, put together from the phases. */
#ifndef TW_KERNEL_PASSES_H
#define TW_KERNEL_PASSES_H

#include "kernel/block.h"
#include "kernel/modes.h"
#include "kernel/volume.h"

/* Replaces the fields in scratch space by the lifted jumps, and by their curls or the changes that their terms give. */
INLINE void prepare_rates(block *at, const jumps *jump, bool with_jumps, bool from_terms) {
  if (!from_terms) take_curls(at);
  barrier();
  if (with_jumps) lift_jumps(at, jump);
  if (from_terms)
    sum_changes(at);
  else
    elevate_curls(at);
}

INLINE fields load_curls(const block *at, int p) {
  return load_fields(ROWS_FROM(at->scratch, CURL_ROW + p), AREA_ROWS);
}

/* Adds the last step's arriving waves to the held state, and puts its covariant components in scratch space. */
PHASE void close_step(block *at, const tw_launch *launch, bool puts_down) {
  jumps jump;
  receive_waves(at, &jump);
  lift_jumps(at, &jump);
  if (puts_down) pick_up(at);
  const metric m = load_metric(at, own_step(at, launch->open_dt));
  const face_frames frames = load_frames(at);
  barrier();
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    const fields u = add_rates(held_fields(at, round), m, add_lifted_jumps(no_fields(), at, &frames, p));
    UNROLLED (field, FIELDS) {
      at->held[round][field] = u.of[FIRST_FIELD + field];
    }
    if (puts_down) store_fields(ROWS_FROM(at->state, p * FIELDS), 1, u);
    store_fields(ROWS_FROM(at->scratch, p), AREA_ROWS, covariant(m, u));
    fetch_ahead(at, 1);
  }
  barrier();
}

/* One ADER step, from the mean of the element's own expansion over the step. The waves that arrive during the step are
 * not known yet, so the next pass adds them. */
INLINE void ader_pass(block *at, const tw_launch *launch) {
  const real dt = own_step(at, launch->dt);
  jumps jump;
  close_step(at, launch, PUTS_DOWN);
  take_terms(at, dt, true);
  /* The mean over the first half of the step has 2^-k of term k. */
  if (at->split) {
    sum_terms(at, 0, 1);
    barrier();
    trace_fields(at, at->scratch, SEND_EARLY, NULL, 0, 1);
    barrier();
  }
  sum_terms(at, 1, at->split ? -1 : 0);
  barrier();
  trace_fields(at, at->scratch, START_JUMPS | SEND_WAVES, &jump, 1, 0);
  if (FROM_TERMS && ORDER >= 4) take_term(at, 4, dt);
  prepare_rates(at, &jump, true, FROM_TERMS);
  if (PUTS_DOWN) pick_up(at);
  const metric m = load_metric(at, dt);
  const face_frames frames = load_frames(at);
  barrier();
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    const fields u = held_fields(at, round), inner = load_curls(at, p);
    const fields curls = add_lifted_jumps(FROM_TERMS ? no_fields() : inner, at, &frames, p);
    store_state(at, p, add_rates(FROM_TERMS ? add_stored(u, m, inner) : u, m, curls), launch);
    fetch_ahead(at, 1);
  }
}

INLINE void stage_pass(block *at, const tw_launch *launch) {
  jumps jump;
  receive_waves(at, &jump);
  const metric shape = load_metric(at, 1);
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    store_fields(ROWS_FROM(at->scratch, p), AREA_ROWS, covariant(shape, held_fields(at, round)));
    fetch_ahead(at, 2);
  }
  barrier();
  trace_fields(at, at->scratch, ADD_TO_JUMPS, &jump, 0, 0);
  prepare_rates(at, &jump, true, false);
  const metric m = load_metric(at, (real)launch->dt);
  const face_frames frames = load_frames(at);
  barrier();
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    fields residual = load_fields(ROWS_FROM(at->residual, p * FIELDS), 1);
    UNROLLED (c, 6) {
      residual.of[c] *= (real)launch->carry;
    }
    residual = add_rates(residual, m, add_lifted_jumps(load_curls(at, p), at, &frames, p));
    const fields u = finish_stage(at, launch, round, p, residual);
    store_fields(ROWS_FROM(at->scratch, p), AREA_ROWS, covariant(m, u));
    fetch_ahead(at, 3);
  }
  barrier();
  trace_fields(at, at->scratch, SEND_WAVES, &jump, 0, 0);
}

INLINE void fields_pass(block *at, const tw_launch *launch, vec *out) {
  const real delay = (real)launch->dt;
  close_step(at, launch, false);
  if (delay > 0) {
    take_terms(at, delay, false);
    sum_terms(at, 1, 0);
    barrier();
    prepare_rates(at, NULL, false, false);
    barrier();
  }
  const metric m = load_metric(at, delay);
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    const fields u = held_fields(at, round);
    store_fields(ROWS_FROM(out, p * FIELDS), 1, delay > 0 ? add_rates(u, m, load_curls(at, p)) : u);
  }
}

INLINE void energy_pass(block *at, const tw_launch *launch, vec *out) {
  close_step(at, launch, false);
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    store_fields(ROWS_FROM(at->scratch, p), AREA_ROWS, held_fields(at, round));
  }
  barrier();
  vec energy = ZERO;
  EACH_LONG_TASK (field, FIELDS, at) {
    vec *modes = field_rows(at, field), sum = ZERO;
    find_modes(modes);
    for (int p = 0; p < COEFFICIENTS; p++) sum += ROW(modes, p) * ROW(modes, p);
    energy += sum / ROW(at->geometry, TW_D0 + (FIRST_FIELD + field) % 3);
  }
  store_sum_of_workers(at, energy, out);
}

INLINE void run_pass(tw_pass_kind kind, block *at, const tw_launch *launch, int64_t item, int lane) {
  if (kind == TW_ADER_PASS || kind == TW_LOCAL_PASS) ader_pass(at, launch);
  if (kind == TW_STAGE_PASS) stage_pass(at, launch);
  if (kind == TW_FIELDS_PASS) fields_pass(at, launch, ROWS_FROM((vec *)launch->out + lane, item * STATE_ROWS));
  if (kind == TW_ENERGY_PASS) energy_pass(at, launch, ROWS_FROM((vec *)launch->out + lane, item));
}

#endif
