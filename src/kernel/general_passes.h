/* The passes over a block of general elements. Their rates do not lower the degree, so the expansion in time is nested:
 * each of its stages takes the rates at the one before.
 *
 * A stage reads the fields from one buffer of scratch space and leaves the fluxes in the other. The fields then
 * take their place, and the two change roles, unless both differ and are needed. What follows the fluxes in the state
 * is carried along in `at->work`. */
#ifndef TW_KERNEL_GENERAL_PASSES_H
#define TW_KERNEL_GENERAL_PASSES_H

#include "kernel/block.h"
#include "kernel/curl.h"
#include "kernel/deviation.h"
#include "kernel/matter.h"

/* From lifted jumps to the changes of the fluxes. */
typedef struct {
  matrix to_rates;
  face_frames frames;
} surface_law;

INLINE surface_law load_surface_law(const block *at, real dt) {
  surface_law law = {load_matrix(general_rows(at, TW_TO_RATES)), load_frames(at)};
  UNROLLED (i, 9) {
    law.to_rates.of[i / 3][i % 3] *= dt;
  }
  return law;
}

INLINE fields add_surface_rates(fields sum, const block *at, const surface_law *law, int p) {
  const fields curls = add_lifted_jumps(no_fields(), at, &law->frames, p);
  UNROLLED (which, TRIPLES) {
    const triple curl = add_scaled(no_triple(), ALL(which ? -1 : 1), triple_of(curls, which));
    const triple u = add_product(triple_of(sum, which), &law->to_rates, curl);
    UNROLLED (c, 3) {
      sum.of[FIRST_FIELD + 3 * which + c] = u.of[c];
    }
  }
  return sum;
}

INLINE fields load_buffer(const block *at, int buffer, int p) {
  return load_fields(ROWS_FROM(buffer_rows(at, buffer, 0), p), AREA_ROWS);
}

INLINE void store_buffer(const block *at, int buffer, int p, fields u) {
  store_fields(ROWS_FROM(buffer_rows(at, buffer, 0), p), AREA_ROWS, u);
}

/* Adds the last step's arriving waves to the held fluxes. They go to their buffer, and to `closed` unless it is NULL.
 */
PHASE void close_step(block *at, const tw_launch *launch, vec *closed) {
  jumps jump;
  receive_waves(at, &jump);
  lift_jumps(at, &jump);
  const surface_law law = load_surface_law(at, own_step(at, launch->open_dt));
  barrier();
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    const fields u = add_surface_rates(held_fields(at, round), at, &law, p);
    store_buffer(at, FLUXES, p, u);
    if (closed) store_fields(ROWS_FROM(closed, p * FIELDS), 1, u);
    fetch_ahead(at, 1);
  }
  barrier();
}

INLINE product between_buffers(const block *at, int first_metric, int triples, int from, int to) {
  const product of = {first_metric,           triples,  buffer_rows(at, from, 0), buffer_rows(at, 1 - from, 0),
                      buffer_rows(at, to, 0), AREA_ROWS};
  return of;
}

INLINE product to_fields(const block *at, int first_metric, int triples) {
  return between_buffers(at, first_metric, triples, FLUXES, FIELD_BUFFER);
}

/* Sets the other buffer to `kept` times the fluxes of `base`, and dt times the rates that the fields in `buffer` give
 * inside the element. */
INLINE void advance(block *at, const tw_launch *launch, const update *u, int buffer, real kept, const vec *base) {
  const tw_traits *traits = &launch->traits;
  const bool own_drive = traits->metrics > TW_DRIVE_METRIC;
  const product to_drive = {TW_DRIVE_METRIC,   1,          buffer_rows(at, FIELD_BUFFER, 0), plane_rows(at, 3),
                            plane_rows(at, 3), PLANES_ROWS};
  if (own_drive) apply_metrics(at, launch, to_drive, NULL, 0);
  const field_range local = local_fields(launch);
  EACH_LONG_TASK (task, local.count * (COEFFICIENTS / BATCH), at) {
    /* Divisions by constants are products. */
    const int turn = local.count == 6 ? task / 6 : local.count == 3 ? task / 3 : task >> (local.count - 1);
    const int field = local.first + task - turn * local.count, p = turn * BATCH;
    vec *out = buffer_rows(at, 1 - buffer, field);
    const vec *given = buffer_rows(at, buffer, field), *flux = traits->tensors ? out : given;
    /* The fields of a curved element differ from those of its twin, and drive currents as its fluxes do. */
    const vec *drive = own_drive ? plane_rows(at, 3 + field) : traits->metrics ? flux : given;
    store_batch(ROWS_FROM(out, p), 1, take_local_rates(at, launch, u, field, p, flux, drive));
  }
  if (local.count) barrier();
  EACH_LONG_TASK (field, FIELDS, at) {
    add_curl(at, buffer, field, includes(local, field), kept, base, u->dt, buffer_rows(at, 1 - buffer, field));
  }
}

INLINE const real *current_signals(const block *at, const tw_launch *launch, int stage) {
  const int first = at->level * launch->signal_stride + stage * launch->traits.currents;
  return launch->signals ? (const real *)launch->signals + first : NULL;
}

INLINE vec *after_fluxes(vec *state) { return ROWS_FROM(state, STATE_ROWS); }

/* Takes the closed fluxes through the stages, and leaves the result in their buffer. When stepping, that sends the
 * waves, sets the element's own part of the jumps, and advances all of the state that follows the fluxes. */
PHASE void expand(block *at, const tw_launch *launch, const vec *closed, real dt, bool stepping, jumps *jump) {
  vec *rest = after_fluxes(at->state), *kept = ROWS_FROM(at->work, launch->rows.rest);
  const bool keeps_fluxes = launch->traits.tensors && local_fields(launch).count;
  UNROLL_NEVER for (int stage = 0; stage < TW_EXPANSION_STAGES; stage++) {
    const bool sends = stepping && stage == TW_EXPANSION_STAGES - 1;
    const int buffer = keeps_fluxes || stage % 2 ? FIELD_BUFFER : FLUXES;
    const real reach = tw_extrapolates(&launch->traits, stage) ? (real)tw_reach(ORDER, stepping, stage) : 0;
    if (launch->traits.tensors)
      apply_metrics(at, launch, between_buffers(at, 0, TRIPLES, keeps_fluxes ? FLUXES : buffer, buffer),
                    stage != 1 && tw_extrapolates(&launch->traits, 2) ? kept : NULL, reach);
    const update u = {stage ? at->work : rest,
                      rest,
                      sends ? rest : at->work,
                      false,
                      dt * (real)tw_expansion_factor(ORDER, stepping, stage),
                      0,
                      0,
                      current_signals(at, launch, stage)};
    advance(at, launch, &u, buffer, 1, closed);
    if (sends || (stepping && at->split))
      trace_fields(at, buffer_rows(at, buffer, 0), START_JUMPS | SEND_EARLY | (sends ? SEND_WAVES : 0), jump, stage > 0,
                   (real)tw_early_weight(ORDER, stage));
    barrier();
  }
}

PHASE void ader_pass(block *at, const tw_launch *launch) {
  const real dt = own_step(at, launch->dt);
  jumps jump;
  close_step(at, launch, at->state);
  expand(at, launch, at->state, dt, true, &jump);
  lift_jumps(at, &jump);
  const surface_law law = load_surface_law(at, dt);
  barrier();
  EACH_TASK (p, COEFFICIENTS, at) {
    store_state(at, p, add_surface_rates(load_buffer(at, FLUXES, p), at, &law, p), launch);
    fetch_ahead(at, 1);
  }
}

INLINE void save_fields(const block *at, vec *rows) {
  EACH_TASK (p, COEFFICIENTS, at) {
    store_fields(ROWS_FROM(rows, p * FIELDS), 1, load_buffer(at, FIELD_BUFFER, p));
  }
}

/* A curved element keeps its fields from one stage to the next. */
PHASE void stage_pass(block *at, const tw_launch *launch) {
  const bool curved = launch->traits.metrics, tensors = launch->traits.tensors;
  const real dt = (real)launch->dt, carry = (real)launch->carry, gain = (real)launch->gain;
  vec *kept = ROWS_FROM(at->residual, launch->rows.state), *rest = after_fluxes(at->state);
  const update u = {rest, rest, after_fluxes(at->residual), true, dt, carry, gain, current_signals(at, launch, 0)};
  jumps jump;
  receive_waves(at, &jump);
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    store_buffer(at, tensors ? FLUXES : FIELD_BUFFER, p, held_fields(at, round));
    if (curved) store_buffer(at, FIELD_BUFFER, p, load_fields(ROWS_FROM(kept, p * FIELDS), 1));
    fetch_ahead(at, 2);
  }
  barrier();
  if (tensors && !curved) finish_product(at, launch, to_fields(at, 0, TRIPLES), NULL, 0);
  trace_fields(at, at->scratch, ADD_TO_JUMPS, &jump, 0, 0);
  advance(at, launch, &u, FIELD_BUFFER, carry, at->residual);
  barrier();
  lift_jumps(at, &jump);
  const surface_law law = load_surface_law(at, dt);
  barrier();
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    const fields residual = add_surface_rates(load_buffer(at, FLUXES, p), at, &law, p);
    store_buffer(at, tensors ? FLUXES : FIELD_BUFFER, p, finish_stage(at, launch, round, p, residual));
    fetch_ahead(at, 2);
  }
  barrier();
  if (tensors) apply_metrics(at, launch, to_fields(at, 0, TRIPLES), NULL, 0);
  if (curved) save_fields(at, kept);
  trace_fields(at, at->scratch, SEND_WAVES, &jump, 0, 0);
}

INLINE void fields_pass(block *at, const tw_launch *launch, vec *out) {
  vec *closed = ROWS_FROM(out, STATE_ROWS);
  for (int row = STATE_ROWS + WORKER(at); row < launch->rows.state; row += WORKERS)
    ROW(closed, row) = ROW(at->state, row);
  close_step(at, launch, closed);
  if (launch->dt > 0) expand(at, launch, closed, (real)launch->dt, false, NULL);
  apply_metrics(at, launch, to_fields(at, 0, TRIPLES), NULL, 0);
  save_fields(at, out);
}

/* Into the fluxes' buffer, as a whole triple. */
INLINE void load_variable(block *at, const tw_launch *launch, int variable) {
  const field_range electric = electric_fields(launch);
  const vec *rows = ROWS_FROM(after_fluxes(at->state), variable_row(launch, variable));
  EACH_LONG_TASK (task, 3 * COEFFICIENTS, at) {
    const int p = task / 3, c = task % 3;
    ROW(buffer_rows(at, FLUXES, c), p) =
        includes(electric, c) ? ROW(rows, p * electric.count + c - electric.first) : ZERO;
  }
}

PHASE void energy_pass(block *at, const tw_launch *launch, vec *out) {
  close_step(at, launch, NULL);
  vec energy = ZERO;
  UNROLL_NEVER for (int variable = -1; variable < launch->traits.variables; variable++) {
    const int triples = variable < 0 ? TRIPLES : 1;
    if (variable >= 0) load_variable(at, launch, variable);
    barrier();
    apply_metrics(at, launch, to_fields(at, variable < 0 ? 0 : TW_VARIABLES_METRIC, triples), NULL, 0);
    EACH_LONG_TASK (field, 3 * triples, at) {
      vec *modes = buffer_rows(at, FIELD_BUFFER, field), *flux_modes = buffer_rows(at, FLUXES, field);
      find_modes(modes);
      find_modes(flux_modes);
      for (int p = 0; p < COEFFICIENTS; p++) energy += ROW(modes, p) * ROW(flux_modes, p);
    }
    barrier();
  }
  store_sum_of_workers(at, energy, out);
}

INLINE void run_pass(tw_pass_kind kind, block *at, const tw_launch *launch, int64_t item, int lane) {
  if (kind == TW_ADER_PASS || kind == TW_LOCAL_PASS) ader_pass(at, launch);
  if (kind == TW_STAGE_PASS) stage_pass(at, launch);
  if (kind == TW_FIELDS_PASS) fields_pass(at, launch, ROWS_FROM((vec *)launch->out + lane, item * launch->rows.out));
  if (kind == TW_ENERGY_PASS) energy_pass(at, launch, ROWS_FROM((vec *)launch->out + lane, item));
}

#endif
