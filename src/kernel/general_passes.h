/* The passes over a block of general elements. Their rates do not lower the degree, so the expansion in time is nested:
 * each of its stages takes the rates at the one before, in `at->work`.
 *
 * Where fluxes equal fields, each update puts their covariant components straight into scratch space. */
#ifndef TW_KERNEL_GENERAL_PASSES_H
#define TW_KERNEL_GENERAL_PASSES_H

#include "kernel/block.h"
#include "kernel/deviation.h"
#include "kernel/matter.h"

/* closed = the state with the last step's arriving waves. Without `whole`, only its fluxes. */
PHASE void close_step(block *at, const tw_launch *launch, bool whole, bool covariant, vec *closed) {
  const update u = {at->state, at->state, closed, false, covariant, true, own_step(at, launch->open_dt), 0, 0, NULL};
  jumps jump;
  receive_waves(at, &jump);
  lift_jumps(at, &jump);
  const element_law law = load_law(at, launch);
  const face_frames frames = load_frames(at);
  barrier();
  EACH_COEFFICIENT (p, at) {
    advance_coefficient(at, launch, &u, &law, add_lifted_jumps(no_fields(), at, &frames, p), p, false, whole);
    for (int i = 0; whole && closed != at->state && i < launch->traits.variables; i++) {
      const entry unchanged = load_entry(&u, first_variable(launch) + i, p);
      apply_rates(&u, &unchanged, no_triple(), true);
    }
  }
}

/* Puts the fields of some triples of fluxes in scratch space, where a deviation may await them. */
PHASE void find_fields(block *at, const tw_launch *launch, const vec *flux, int triples, int first_mean, bool deviates,
                       bool covariant) {
  const matrix edges = load_matrix(general_rows(at, TW_TO_COVARIANT));
  UNROLL_NEVER for (int which = 0; which < triples; which++) {
    vec *rows = field_rows(at, 3 * which);
    const matrix mean = load_symmetric(general_rows(at, TW_TO_FIELDS + 6 * (first_mean + which)));
    EACH_TASK (p, COEFFICIENTS, at) {
      triple u = load_triple(ROWS_FROM(flux, which * TRIPLE_ROWS + 3 * p), 1);
      if (launch->traits.tensors)
        u = add_product(deviates ? load_triple(ROWS_FROM(rows, p), AREA_ROWS) : no_triple(), &mean, u);
      store_triple(ROWS_FROM(rows, p), AREA_ROWS, covariant ? times(&edges, u) : u);
    }
  }
}

/* This is one of so many stages of the pass. */
INLINE void advance(block *at, const tw_launch *launch, const update *u, bool with_jumps, int stage, int stages) {
  const element_law law = load_law(at, launch);
  face_frames frames = {0};
  if (with_jumps) frames = load_frames(at);

  barrier();
  EACH_COEFFICIENT (p, at) {

    const fields curls = load_curls(at, p);
    advance_coefficient(at, launch, u, &law, with_jumps ? add_lifted_jumps(curls, at, &frames, p) : curls, p, true,
                        true);
    fetch_next_block(at, launch, u->runge_kutta, stage * COEFFICIENTS + p, stages * COEFFICIENTS);
  }
}

INLINE const real *current_signals(const block *at, const tw_launch *launch, int stage) {
  const int first = at->level * launch->signal_stride + stage * launch->traits.currents;
  return launch->signals ? (const real *)launch->signals + first : NULL;
}

INLINE void watch_fluxes(const block *at, const tw_launch *launch) {
  if (WORKER(at) == 0) report_unless_finite(at, ROW(at->state, 0) + ROW(at->state, 2), launch);
}

/* An ADER step if `out` is NULL, and else a fields pass, which takes the fields of one more stage. */
INLINE void expand(block *at, const tw_launch *launch, vec *out) {
  enum { LAST = TW_EXPANSION_STAGES - 1 };
  const bool stepping = !out, at_once = !launch->traits.tensors;
  const real dt = stepping ? own_step(at, launch->dt) : (real)launch->dt;
  vec *closed = stepping ? at->state : ROWS_FROM(out, STATE_ROWS);

  close_step(at, launch, true, at_once, closed);
  UNROLL_NEVER for (int stage = 0; stage <= LAST + !stepping; stage++) {
    const vec *now = stage ? at->work : closed;
    const bool done = !stepping && (stage > LAST || dt == 0), sends = stepping && stage == LAST;
    /* The first stage only feeds the third term, for which the mean metric is enough. */
    const bool deviates = launch->traits.metrics && (stage > 0 || done || at->split);
    if (deviates) find_deviation(at, launch, now, TRIPLES);
    if (done || !at_once) find_fields(at, launch, now, TRIPLES, 0, deviates, !done);
    if (done) break;
    barrier();
    jumps jump;
    if (sends || (stepping && at->split))
      trace_fields(at, START_JUMPS | SEND_EARLY | (sends ? SEND_WAVES : 0), &jump, stage > 0,
                   (real)tw_early_weight(ORDER, stage));
    prepare_rates(at, &jump, sends);
    const bool covariant = at_once && stage < LAST;
    const real factor = dt * (real)tw_expansion_factor(ORDER, stepping, stage);
    const update u = {now, closed, sends ? closed : at->work,         false, covariant, !covariant, factor,
                      0,   0,      current_signals(at, launch, stage)};
    advance(at, launch, &u, sends, stage, TW_EXPANSION_STAGES);
  }
  if (stepping) watch_fluxes(at, launch);
}

/* Between scratch space and rows[coefficient][field]. */
INLINE void move_fields(const block *at, vec *rows, bool to_scratch) {
  EACH_TASK (p, COEFFICIENTS, at) {
    if (to_scratch)
      store_fields(ROWS_FROM(at->scratch, p), AREA_ROWS, load_fields(ROWS_FROM(rows, p * FIELDS), 1));
    else
      store_fields(ROWS_FROM(rows, p * FIELDS), 1, load_fields(ROWS_FROM(at->scratch, p), AREA_ROWS));
  }
}

/* A curved element keeps its deviation from one stage to the next. */
INLINE void stage_pass(block *at, const tw_launch *launch) {
  const bool curved = launch->traits.metrics, at_once = !launch->traits.tensors;
  vec *kept = ROWS_FROM(at->residual, launch->rows.state);
  const update u = {at->state,
                    at->state,
                    at->residual,
                    true,
                    at_once,
                    true,
                    (real)launch->dt,
                    (real)launch->carry,
                    (real)launch->gain,
                    current_signals(at, launch, 0)};
  jumps jump;
  receive_waves(at, &jump);
  if (curved) move_fields(at, kept, true);
  find_fields(at, launch, at->state, TRIPLES, 0, curved, true);
  barrier();
  trace_fields(at, ADD_TO_JUMPS, &jump, 0, 0);
  prepare_rates(at, &jump, true);
  advance(at, launch, &u, true, 0, 1);
  watch_fluxes(at, launch);
  if (curved) {
    find_deviation(at, launch, at->state, TRIPLES);
    move_fields(at, kept, false);
  }
  if (!at_once) find_fields(at, launch, at->state, TRIPLES, 0, curved, true);
  barrier();
  trace_fields(at, SEND_WAVES, &jump, 0, 0);
}

INLINE void energy_pass(block *at, const tw_launch *launch, vec *out) {
  close_step(at, launch, false, false, at->work);
  vec energy = ZERO;
  UNROLL_NEVER for (int i = -1; i < launch->traits.variables; i++) {
    const vec *flux = i < 0 ? at->work : ROWS_FROM(at->state, (first_variable(launch) + i) * TRIPLE_ROWS);
    const int triples = i < 0 ? TRIPLES : 1;
    barrier();
    if (launch->traits.metrics) find_deviation(at, launch, flux, triples);
    find_fields(at, launch, flux, triples, i < 0 ? 0 : 2, launch->traits.metrics, false);
    barrier();
    for (int field = WORKER(at); field < 3 * triples; field += WORKERS) {
      vec *modes = field_rows(at, field), *flux_modes = ROWS_FROM(modes, CURL_ROW);
      find_modes(modes, 1, modes);
      find_modes(component_rows(flux, field), 3, flux_modes);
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
  move_fields(at, out, false);
}

#endif
