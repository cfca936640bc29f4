/* What acts on each coefficient of a general element alone: conduction, poles, sources and the PML. */
#ifndef TW_KERNEL_MATTER_H
#define TW_KERNEL_MATTER_H

#include "kernel/triple.h"

#include <assert.h>

/* What becomes of the rates. An expansion sets next = base + dt rate, and takes the rates at `now`. Runge-Kutta keeps
 * its residual in `next`, and its state in `base`. These point to what follows the fluxes in a state. */
typedef struct {
  const vec *now;
  vec *base, *next;
  bool runge_kutta;
  real dt, carry, gain;
  const real *signals; /* of the currents, or NULL */
} update;

/* Consecutive coefficients of one component. A GPU loads all that they need before it stores any, and so waits only
 * once. A CPU has too few registers for that. */
enum {
  BATCH = COEFFICIENTS % 7 == 0   ? 7
          : COEFFICIENTS % 5 == 0 ? 5
          : COEFFICIENTS % 4 == 0 ? 4
                                  : 3,
  LOADS_EARLY = STORED_AT_ONCE > 1
};
static_assert(COEFFICIENTS % BATCH == 0, "batches must cover the coefficients");

typedef struct {
  vec of[BATCH];
} batch;

INLINE batch load_batch(const vec *rows, int stride) {
  batch u;
  UNROLLED (i, BATCH) {
    u.of[i] = ROW(rows, i * stride);
  }
  return u;
}

INLINE void store_batch(vec *rows, int stride, batch u) {
  UNROLLED (i, BATCH) {
    ROW(rows, i * stride) = u.of[i];
  }
}

INLINE batch scaled(vec scale, batch u) {
  UNROLLED (i, BATCH) {
    u.of[i] *= scale;
  }
  return u;
}

INLINE batch add_scaled_batch(batch sum, vec scale, batch u) {
  UNROLLED (i, BATCH) {
    sum.of[i] += scale * u.of[i];
  }
  return sum;
}

INLINE batch no_batch(void) {
  batch u;
  UNROLLED (i, BATCH) {
    u.of[i] = NOTHING;
  }
  return u;
}

/* A batch of a material's variable or of a stage of the PML. */
typedef struct {
  int row, stride;
  batch now, kept;
} entry;

/* What the new value is built on: the base, or Runge-Kutta's residual. */
INLINE batch load_kept(const update *u, int row, int stride) {
  return u->runge_kutta ? scaled(ALL(u->carry), load_batch(ROWS_FROM(u->next, row), stride))
                        : load_batch(ROWS_FROM(u->base, row), stride);
}

INLINE entry load_entry(const update *u, int row, int stride) {
  const entry e = {row, stride, load_batch(ROWS_FROM(u->runge_kutta ? u->base : u->now, row), stride),
                   LOADS_EARLY ? load_kept(u, row, stride) : no_batch()};
  return e;
}

INLINE void apply_rates(block *at, const update *u, const entry *e, batch rate) {
  const batch next = add_scaled_batch(LOADS_EARLY ? e->kept : load_kept(u, e->row, e->stride), ALL(u->dt), rate);
  store_batch(ROWS_FROM(u->next, e->row), e->stride, next);
  if (u->runge_kutta) store_batch(ROWS_FROM(u->base, e->row), e->stride, add_scaled_batch(e->now, ALL(u->gain), next));
  if (u->runge_kutta) fetch_ahead(at, BATCH);
}

/* Consecutive fields. */
typedef struct {
  int first, count;
} field_range;

INLINE bool includes(field_range range, int field) { return field >= range.first && field < range.first + range.count; }

INLINE field_range electric_fields(const tw_launch *launch) {
  const field_range range = {DIMENSION == 3 ? 0 : launch->traits.first_electric,
                             DIMENSION == 3 ? 3 : launch->traits.electric};
  return range;
}

/* The row of a variable, counted from the end of the fluxes. */
INLINE int variable_row(const tw_launch *launch, int variable) {
  return launch->traits.stretches * STATE_ROWS + variable * COEFFICIENTS * electric_fields(launch).count;
}

typedef struct {
  vec in, out, decay, turn;
} variable_law;

INLINE variable_law load_variable_law(const block *at, const tw_launch *launch, int variable) {
  const vec *own = ROWS_FROM(at->geometry, launch->rows.variables + variable * TW_VARIABLE_ROWS);
  const variable_law law = {ROW(own, TW_IN), ROW(own, TW_OUT), ROW(own, TW_DECAY), ROW(own, TW_TURN)};
  return law;
}

/* Advances the material's variables, and takes their current from the flux's rate. */
INLINE batch respond(block *at, const tw_launch *launch, const update *u, batch drive, int row, batch rate) {
  const int stride = electric_fields(launch).count;
  variable_law law = load_variable_law(at, launch, 0);
  entry here = load_entry(u, variable_row(launch, 0) + row, stride);
  batch from_before = no_batch();
  UNROLL_NEVER for (int next = 1; next < launch->traits.variables; next++) {
    const variable_law its = load_variable_law(at, launch, next);
    const entry after = load_entry(u, here.row + COEFFICIENTS * stride, stride);
    rate = add_scaled_batch(rate, -law.out, here.now);
    const batch fed = add_scaled_batch(add_scaled_batch(from_before, law.in, drive), -law.decay, here.now);
    apply_rates(at, u, &here, add_scaled_batch(fed, law.turn, after.now));
    from_before = scaled(-law.turn, here.now);
    fetch_ahead(at, 1);
    here = after;
    law = its;
  }
  apply_rates(at, u, &here, add_scaled_batch(add_scaled_batch(from_before, law.in, drive), -law.decay, here.now));
  return add_scaled_batch(rate, -law.out, here.now);
}

INLINE batch add_sources(const block *at, const tw_launch *launch, const update *u, int row, batch rate) {
  const int stride = electric_fields(launch).count;
  UNROLL_NEVER for (int signal = 0; signal < launch->traits.currents; signal++) {
    const vec *shape = ROWS_FROM(at->geometry, launch->rows.currents + signal * COEFFICIENTS * stride + row);
    rate = add_scaled_batch(rate, ALL(u->signals[signal]), load_batch(shape, stride));
  }
  return rate;
}

typedef struct {
  vec gain, decay;
} stretch_law;

INLINE stretch_law load_stretch_law(const block *at, int stage, int field) {
  const vec *rows = general_rows(at, TW_STRETCH_LAWS + 3 * stage + field % 3);
  const stretch_law law = {ROW(rows, 0), ROW(rows, 6)};
  return law;
}

/* A flux's rate is its curl times s / (s' s''), with s = 1 + sigma / (shift + d/dt) for its own axis and the two
 * others. Stage 0 takes s over the greater of those, and stage 1 the rest. Each subtracts from its input a term that
 * this input feeds. Less `gain` times the flux, that term is the stage's state, which so needs no curl. */
INLINE batch stretch(block *at, const update *u, stretch_law law, const entry *e, batch flux, batch rate) {
  const batch term = add_scaled_batch(e->now, law.gain, flux);
  rate = add_scaled_batch(rate, ALL(-1), term);
  apply_rates(at, u, e, add_scaled_batch(scaled(-law.decay, term), -law.gain, rate));
  return rate;
}

/* Those that have rates beside their curls. */
INLINE field_range local_fields(const tw_launch *launch) {
  const tw_traits *traits = &launch->traits;
  const field_range all = {0, traits->stretches ? FIELDS : 0};
  return !traits->stretches && (traits->responds || (traits->currents && launch->signals)) ? electric_fields(launch)
                                                                                           : all;
}

/* Advances what follows the fluxes, for one field's batch from coefficient p. Returns dt times the flux's rate but for
 * its curl. */
INLINE batch take_local_rates(block *at, const tw_launch *launch, const update *u, int field, int p, const vec *flux,
                              const vec *drive) {
  const tw_traits *traits = &launch->traits;
  batch rate = no_batch();
  const field_range electric = electric_fields(launch);
  const int row = p * electric.count + field - electric.first;
  if (includes(electric, field) && traits->responds) {
    const vec direct = *general_rows(at, TW_DIRECT);
    const batch driving = load_batch(ROWS_FROM(drive, p), 1);
    if (traits->variables) rate = respond(at, launch, u, driving, row, rate);
    rate = add_scaled_batch(rate, -direct, driving);
  }
  if (includes(electric, field) && u->signals) rate = add_sources(at, launch, u, row, rate);
  if (traits->stretches) {
    const stretch_law law = load_stretch_law(at, 0, field);
    const entry first = load_entry(u, FIELDS * p + field, FIELDS);
    const batch now = load_batch(ROWS_FROM(flux, p), 1);
    if (traits->stretches > 1) {
      const entry second = load_entry(u, first.row + STATE_ROWS, FIELDS);
      rate = stretch(at, u, load_stretch_law(at, 1, field), &second, now, rate);
    }
    rate = stretch(at, u, law, &first, now, rate);
  }
  return scaled(ALL(u->dt), rate);
}

#endif
