/* The passes over a block of general elements. Their rates do not lower the degree, so the expansion in time is nested:
 * each of its stages takes the rates at the one before, in `at->work`. */
#ifndef TW_KERNEL_GENERAL_PASSES_H
#define TW_KERNEL_GENERAL_PASSES_H

#include "kernel/block.h"
#include "kernel/deviation.h"
#include "kernel/matter.h"

#define EACH_COEFFICIENT(p, at) UNROLL_NEVER for (int p = WORKER(at); p < COEFFICIENTS; p += WORKERS)

PHASE void close_step(block *at, const tw_launch *launch, bool whole, vec *closed) {
  jumps jump;
  receive_waves(at, &jump);
  lift_jumps(at, &jump);
  const matrix to_rates = load_matrix(general_rows(at, TW_TO_RATES));
  const face_frames frames = load_frames(at);
  barrier();
  EACH_COEFFICIENT (p, at) {
    close_coefficient(at, launch, &to_rates, own_step(at, launch->open_dt),
                      add_lifted_jumps(no_fields(), at, &frames, p), p, whole, closed);
  }
}

/* Puts the fields of flux[coefficient][3 * triples] in scratch space, where a deviation may await them. */
PHASE void find_fields(block *at, const tw_launch *launch, const vec *flux, int triples, int first_mean, bool deviates,
                       bool covariant) {
  const matrix edges = load_matrix(general_rows(at, TW_TO_COVARIANT));
  UNROLL_NEVER for (int which = 0; which < triples; which++) {
    vec *rows = field_rows(at, 3 * which);
    matrix mean = edges;
    if (launch->traits.tensors) mean = load_symmetric(general_rows(at, TW_TO_FIELDS + 6 * (first_mean + which)));
    EACH_SHARE (round, p, COEFFICIENTS, at) {
      triple u = load_triple(ROWS_FROM(flux, 3 * (p * triples + which)), 1);
      if (launch->traits.tensors) u = times(&mean, u);
      if (deviates) u = add_scaled(u, ALL(1), load_triple(ROWS_FROM(rows, p), AREA_ROWS));
      store_triple(ROWS_FROM(rows, p), AREA_ROWS, covariant ? times(&edges, u) : u);
    }
  }
  barrier();
}

INLINE void advance(block *at, const tw_launch *launch, const update *u, bool with_jumps) {
  const matrix to_rates = load_matrix(general_rows(at, TW_TO_RATES));
  face_frames frames = {0};
  if (with_jumps) frames = load_frames(at);
  barrier();
  EACH_COEFFICIENT (p, at) {
    const fields curls = load_curls(at, p);
    advance_coefficient(at, launch, u, &to_rates, with_jumps ? add_lifted_jumps(curls, at, &frames, p) : curls, p);
  }
}

INLINE const real *current_signals(const block *at, const tw_launch *launch, int stage) {
  const int first = at->level * launch->signal_stride + stage * launch->traits.currents;
  return launch->signals ? (const real *)launch->signals + first : NULL;
}

INLINE void watch_fluxes(const block *at, const tw_launch *launch) {
  watch_state(at, WORKER(at), load_fields(at->state, 1), launch);
}

/* An ADER step if `out` is NULL, and else a fields pass, which takes the fields of one more stage. */
INLINE void expand(block *at, const tw_launch *launch, vec *out) {
  enum { LAST = TW_EXPANSION_STAGES - 1 };
  const bool stepping = !out;
  const real dt = stepping ? own_step(at, launch->dt) : (real)launch->dt;
  vec *closed = stepping ? at->state : ROWS_FROM(out, STATE_ROWS);
  jumps jump, early = {0};
  close_step(at, launch, true, closed);
  UNROLL_NEVER for (int stage = 0; !stepping || stage <= LAST; stage++) {
    const vec *now = stage ? at->work : closed;
    const bool done = !stepping && (stage > LAST || dt == 0), sends = stepping && stage == LAST;
    /* The first stage only feeds the third term, for which the mean metric is enough. */
    const bool deviates = launch->traits.metrics && (stage > 0 || done || at->split);
    if (deviates) find_deviation(at, launch, now, TRIPLES);
    find_fields(at, launch, now, TRIPLES, 0, deviates, !done);
    if (done) break;
    if (stepping && at->split) trace_fields(at, ADD_TO_EARLY, &jump, &early, (real)tw_early_weight(ORDER, stage));
    if (sends) trace_fields(at, START_JUMPS | SEND_WAVES, &jump, &early, 0);
    prepare_rates(at, &jump, sends);
    const update u = {
        now, closed, sends ? closed : at->work,         false, dt * (real)tw_expansion_factor(ORDER, stepping, stage),
        0,   0,      current_signals(at, launch, stage)};
    advance(at, launch, &u, sends);
  }
  if (stepping) watch_fluxes(at, launch);
}

PHASE void copy_fields(const block *at, const vec *from, int from_field, int from_step, vec *to, int to_field,
                       int to_step) {
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    store_fields(ROWS_FROM(to, p * to_step), to_field, load_fields(ROWS_FROM(from, p * from_step), from_field));
  }
}

/* A curved element keeps its deviation from one stage to the next. */
INLINE void stage_pass(block *at, const tw_launch *launch) {
  const bool curved = launch->traits.metrics;
  vec *kept = ROWS_FROM(at->residual, launch->rows.state);
  const update u = {at->state,        at->state,           at->residual,       true,
                    (real)launch->dt, (real)launch->carry, (real)launch->gain, current_signals(at, launch, 0)};
  jumps jump;
  receive_waves(at, &jump);
  if (curved) copy_fields(at, kept, 1, FIELDS, at->scratch, AREA_ROWS, 1);
  find_fields(at, launch, at->state, TRIPLES, 0, curved, true);
  trace_fields(at, ADD_TO_JUMPS, &jump, NULL, 0);
  prepare_rates(at, &jump, true);
  advance(at, launch, &u, true);
  watch_fluxes(at, launch);
  if (curved) {
    find_deviation(at, launch, at->state, TRIPLES);
    copy_fields(at, at->scratch, AREA_ROWS, 1, kept, 1, FIELDS);
  }
  find_fields(at, launch, at->state, TRIPLES, 0, curved, true);
  trace_fields(at, SEND_WAVES, &jump, NULL, 0);
}

INLINE void energy_pass(block *at, const tw_launch *launch, vec *out) {
  close_step(at, launch, false, at->work);
  vec energy = ZERO;
  UNROLL_NEVER for (int i = -1; i < launch->traits.variables; i++) {
    const vec *flux = i < 0 ? at->work : ROWS_FROM(at->state, launch->rows.variable_state + 3 * i * COEFFICIENTS);
    const int triples = i < 0 ? TRIPLES : 1;
    barrier();
    if (launch->traits.metrics) find_deviation(at, launch, flux, triples);
    find_fields(at, launch, flux, triples, i < 0 ? 0 : 2, launch->traits.metrics, false);
    for (int field = WORKER(at); field < 3 * triples; field += WORKERS) {
      vec *modes = field_rows(at, field), *flux_modes = ROWS_FROM(modes, CURL_ROW);
      find_modes(modes, 1, modes);
      find_modes(ROWS_FROM(flux, field), 3 * triples, flux_modes);
      for (int p = 0; p < COEFFICIENTS; p++) energy += ROW(modes, p) * ROW(flux_modes, p);
    }
  }
  store_sum_of_workers(at, energy, out);
}

INLINE void run_pass(tw_pass_kind kind, block *at, const tw_launch *launch, int64_t item, int lane) {
  if (kind == TW_ADER_PASS || kind == TW_LOCAL_PASS) expand(at, launch, NULL);
  if (kind == TW_STAGE_PASS) stage_pass(at, launch);
  if (kind == TW_ENERGY_PASS) energy_pass(at, launch, ROWS_FROM((vec *)launch->out + lane, item));
  if (kind != TW_FIELDS_PASS) return;
  vec *out = ROWS_FROM((vec *)launch->out + lane, item * launch->rows.out);
  expand(at, launch, out);
  copy_fields(at, at->scratch, AREA_ROWS, 1, out, 1, FIELDS);
}

#endif
