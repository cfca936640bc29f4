/* The equations of a general element at one coefficient: the PML, conduction, poles and sources. */
#ifndef TW_KERNEL_MATTER_H
#define TW_KERNEL_MATTER_H

#include "kernel/triple.h"

/* What becomes of the rates at the state `now`. An expansion sets next = base + dt rate. Runge-Kutta keeps its residual
 * in `next`, and its state in `base`. */
typedef struct {
  const vec *now;
  vec *base, *next;
  bool runge_kutta;
  real dt, carry, gain;
  const real *signals; /* of the currents, or NULL */
} update;

INLINE void apply_rates(const update *u, int row, triple rate) {
  const triple base = load_triple(ROWS_FROM(u->base, row), 1);
  if (u->runge_kutta) {
    const triple carried = add_scaled(no_triple(), ALL(u->carry), load_triple(ROWS_FROM(u->next, row), 1));
    const triple residual = add_scaled(carried, ALL(u->dt), rate);
    store_triple(ROWS_FROM(u->next, row), 1, residual);
    store_triple(ROWS_FROM(u->base, row), 1, add_scaled(base, ALL(u->gain), residual));
  } else {
    store_triple(ROWS_FROM(u->next, row), 1, add_scaled(base, ALL(u->dt), rate));
  }
}

/* A flux's rate is its curl times s / (s' s''), with s = 1 + sigma / (shift + d/dt) for its own axis and the two
 * others. Each of two stages takes one factor, and subtracts a variable that is fed with this much of its input. */
INLINE vec stage_gain(triple sigma, int stage, int c) {
  return stage ? sigma.of[(c + 2) % 3] - sigma.of[c] : sigma.of[(c + 1) % 3];
}

INLINE triple stretch_curl(const update *u, triple sigma, vec shift, int row, triple curl) {
  UNROLLED (stage, 2) {
    const int at = (stage + 1) * STATE_ROWS + row;
    const triple held = load_triple(ROWS_FROM(u->now, at), 1);
    triple rate;
    UNROLLED (c, 3) {
      rate.of[c] = stage_gain(sigma, stage, c) * curl.of[c] - (shift + sigma.of[(c + 1 + stage) % 3]) * held.of[c];
      curl.of[c] -= held.of[c];
    }
    apply_rates(u, at, rate);
  }
  return curl;
}

/* Advances the material's variables, and takes their current from the flux's rate. */
INLINE triple respond(const block *at, const tw_launch *launch, const update *u, triple field, int p, triple rate) {
  const int count = launch->traits.variables;
  int row = launch->rows.variable_state + 3 * p;
  triple from_before = no_triple(), here = count ? load_triple(ROWS_FROM(u->now, row), 1) : no_triple();
  rate = add_scaled(rate, -*general_rows(at, TW_DIRECT), field);
  for (int i = 0; i < count; i++, row += 3 * COEFFICIENTS) {
    const vec *own = ROWS_FROM(at->geometry, launch->rows.variables + i * TW_VARIABLE_ROWS), turn = ROW(own, TW_TURN);
    const triple after = i + 1 < count ? load_triple(ROWS_FROM(u->now, row + 3 * COEFFICIENTS), 1) : no_triple();
    rate = add_scaled(rate, -ROW(own, TW_OUT), here);
    const triple fed = add_scaled(add_scaled(from_before, ROW(own, TW_IN), field), -ROW(own, TW_DECAY), here);
    apply_rates(u, row, add_scaled(fed, turn, after));
    from_before = add_scaled(no_triple(), -turn, here);
    here = after;
  }
  return rate;
}

INLINE triple cartesian_curl(const matrix *to_rates, fields curls, int which) {
  return add_scaled(no_triple(), ALL(which ? -1 : 1), times(to_rates, triple_of(curls, which)));
}

INLINE triple load_sigma(const block *at, const tw_launch *launch, int p) {
  return launch->traits.pml ? load_triple(ROWS_FROM(at->geometry, launch->rows.sigma + 3 * p), 1) : no_triple();
}

INLINE void advance_coefficient(const block *at, const tw_launch *launch, const update *u, const matrix *to_rates,
                                fields curls, int p) {
  const tw_traits *traits = &launch->traits;
  const triple sigma = load_sigma(at, launch, p);
  UNROLLED (which, TRIPLES) {
    const int row = p * FIELDS + 3 * which;
    triple rate = cartesian_curl(to_rates, curls, which);
    if (traits->pml) rate = stretch_curl(u, sigma, *general_rows(at, TW_SHIFT), row, rate);
    if (which == 0 && traits->responds) {
      triple field = load_triple(ROWS_FROM(u->now, row), 1);
      if (DIMENSION == 2 || traits->tensors) {
        const matrix response = load_symmetric(general_rows(at, TW_RESPONSE));
        field = times(&response, field);
      }
      rate = respond(at, launch, u, field, p, rate);
    }
    for (int signal = 0; which == 0 && u->signals && signal < traits->currents; signal++) {
      const vec *shape = ROWS_FROM(at->geometry, launch->rows.currents + 3 * (signal * COEFFICIENTS + p));
      rate = add_scaled(rate, ALL(u->signals[signal]), load_triple(shape, 1));
    }
    apply_rates(u, row, rate);
  }
}

/* closed = state + dt times what the curls alone drive. Without `whole`, only the fluxes. */
INLINE void close_coefficient(const block *at, const tw_launch *launch, const matrix *to_rates, real dt, fields curls,
                              int p, bool whole, vec *closed) {
  const update u = {at->state, at->state, closed, false, dt, 0, 0, NULL};
  const triple sigma = load_sigma(at, launch, p);
  UNROLLED (which, TRIPLES) {
    const int row = p * FIELDS + 3 * which;
    const triple curl = cartesian_curl(to_rates, curls, which);
    apply_rates(&u, row, curl);
    UNROLLED (stage, 2) {
      triple rate;
      UNROLLED (c, 3) {
        rate.of[c] = stage_gain(sigma, stage, c) * curl.of[c];
      }
      if (whole && launch->traits.pml) apply_rates(&u, (stage + 1) * STATE_ROWS + row, rate);
    }
  }
  for (int i = 0; whole && closed != at->state && i < launch->traits.variables; i++)
    apply_rates(&u, launch->rows.variable_state + 3 * (i * COEFFICIENTS + p), no_triple());
}

#endif
