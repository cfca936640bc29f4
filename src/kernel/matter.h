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
  bool covariant, keeps_fluxes; /* whether the new fluxes go to scratch space as fields, and must be stored as well */
  real dt, carry, gain;
  const real *signals; /* of the currents, or NULL */
} update;

/* One triple of the state. A GPU loads all of a coefficient's before it stores any, and so waits for them only once. */
typedef struct {
  int row;
  triple now, base, residual;
} entry;

typedef struct {
  vec in, out, decay, turn;
} variable_law;

/* The rows of the geometry that all coefficients use. */
typedef struct {
  matrix to_rates, edges;
  triple excess, greater, lesser;
  vec shift, direct;
  variable_law first;
} element_law;

INLINE variable_law load_variable_law(const block *at, const tw_launch *launch, int i) {
  const vec *own = ROWS_FROM(at->geometry, launch->rows.variables + i * TW_VARIABLE_ROWS);
  const variable_law law = {ROW(own, TW_IN), ROW(own, TW_OUT), ROW(own, TW_DECAY), ROW(own, TW_TURN)};
  return law;
}

INLINE element_law load_law(const block *at, const tw_launch *launch) {
  element_law law = {load_matrix(general_rows(at, TW_TO_RATES)),
                     load_matrix(general_rows(at, TW_TO_COVARIANT)),
                     load_triple(general_rows(at, TW_SIGMA_EXCESS), 1),
                     load_triple(general_rows(at, TW_SIGMA_GREATER), 1),
                     load_triple(general_rows(at, TW_SIGMA_LESSER), 1),
                     *general_rows(at, TW_SHIFT),
                     *general_rows(at, TW_DIRECT),
                     {ZERO, ZERO, ZERO, ZERO}};
  if (launch->traits.variables) law.first = load_variable_law(at, launch, 0);
  return law;
}

INLINE entry load_entry(const update *u, int index, int p) {
  const int row = index * TRIPLE_ROWS + 3 * p;
  const triple base = load_triple(ROWS_FROM(u->base, row), 1);
  const entry e = {row, u->runge_kutta ? base : load_triple(ROWS_FROM(u->now, row), 1), base,
                   u->runge_kutta ? load_triple(ROWS_FROM(u->next, row), 1) : base};
  return e;
}

/* Returns the triple's new value. */
INLINE triple apply_rates(const update *u, const entry *e, triple rate, bool stores) {
  if (u->runge_kutta) {
    rate = add_scaled(add_scaled(no_triple(), ALL(u->carry), e->residual), ALL(u->dt), rate);
    store_triple(ROWS_FROM(u->next, e->row), 1, rate);
  }
  const triple value = add_scaled(e->base, ALL(u->runge_kutta ? u->gain : u->dt), rate);
  if (stores) store_triple(ROWS_FROM(u->runge_kutta ? u->base : u->next, e->row), 1, value);
  return value;
}

/* A flux's rate is its curl times s / (s' s''), with s = 1 + sigma / (shift + d/dt) for its own axis and the two
 * others. The first stage takes s over the greater of those, and the second the rest. Each subtracts a variable that it
 * feeds with its input. Without `whole`, this leaves out all that those variables drive. */
INLINE void stretch_curls(const update *u, const element_law *law, int stage, int p, bool whole, triple curl[TRIPLES]) {
  const triple gain = stage ? law->lesser : law->excess, sigma = stage ? law->lesser : law->greater;
  entry held[TRIPLES];
  UNROLLED (which, TRIPLES) {
    held[which] = load_entry(u, (1 + stage) * TRIPLES + which, p);
  }
  UNROLLED (which, TRIPLES) {
    triple rate;
    UNROLLED (c, 3) {
      rate.of[c] = gain.of[c] * curl[which].of[c];
      if (whole) rate.of[c] -= (law->shift + sigma.of[c]) * held[which].now.of[c];
      if (whole) curl[which].of[c] -= held[which].now.of[c];
    }
    apply_rates(u, &held[which], rate, true);
  }
}

INLINE int first_variable(const tw_launch *launch) { return (1 + launch->traits.stretches) * TRIPLES; }

/* Advances the material's variables, and takes their current from the flux's rate. */
INLINE triple respond(const block *at, const tw_launch *launch, const update *u, variable_law own, triple field, int p,
                      triple rate) {
  triple from_before = no_triple();
  entry here = load_entry(u, first_variable(launch), p);
  for (int next = 1;; next++) {
    rate = add_scaled(rate, -own.out, here.now);
    const triple fed = add_scaled(add_scaled(from_before, own.in, field), -own.decay, here.now);
    if (next == launch->traits.variables) {
      apply_rates(u, &here, fed, true);
      return rate;
    }
    const entry after = load_entry(u, first_variable(launch) + next, p);
    const variable_law its = load_variable_law(at, launch, next);
    apply_rates(u, &here, add_scaled(fed, own.turn, after.now), true);
    from_before = add_scaled(no_triple(), -own.turn, here.now);
    here = after;
    own = its;
  }
}

INLINE triple find_currents(const block *at, const tw_launch *launch, const update *u, const element_law *law,
                            triple flux, int p) {
  triple rate = no_triple();
  const tw_traits *traits = &launch->traits;
  if (traits->responds) {
    if (DIMENSION == 2 || traits->tensors) {
      const matrix response = load_symmetric(general_rows(at, TW_RESPONSE));
      flux = times(&response, flux);
    }
    rate = add_scaled(rate, -law->direct, flux);
    if (traits->variables) rate = respond(at, launch, u, law->first, flux, p, rate);
  }
  const int signals = u->signals ? traits->currents : 0;
  UNROLL_NEVER for (int signal = 0; signal < signals; signal++) {
    const vec *shape = ROWS_FROM(at->geometry, launch->rows.currents + signal * TRIPLE_ROWS + 3 * p);
    rate = add_scaled(rate, ALL(u->signals[signal]), load_triple(shape, 1));
  }
  return rate;
}

/* Without `whole`, only what the curls drive; without `stretches`, only the fluxes. */
INLINE void advance_coefficient(const block *at, const tw_launch *launch, const update *u, const element_law *law,
                                fields curls, int p, bool whole, bool stretches) {
  entry flux[TRIPLES];
  triple rate[TRIPLES];
  UNROLLED (which, TRIPLES) {
    flux[which] = load_entry(u, which, p);
  }
  /* A weak loss is below the last digit of a rounded curl. It survives as the start of a fused sum. */
  const bool in_pml = stretches && launch->traits.stretches;
  const triple currents = whole ? find_currents(at, launch, u, law, flux[0].now, p) : no_triple();
  rate[0] = add_product(in_pml ? no_triple() : currents, &law->to_rates, triple_of(curls, 0));
  if (TRIPLES == 2)
    rate[TRIPLES - 1] = add_scaled(no_triple(), ALL(-1), times(&law->to_rates, triple_of(curls, TRIPLES - 1)));
  if (in_pml) {
    stretch_curls(u, law, 0, p, whole, rate);
    if (launch->traits.stretches > 1) stretch_curls(u, law, 1, p, whole, rate);
    rate[0] = add_scaled(rate[0], ALL(1), currents);
  }
  UNROLLED (which, TRIPLES) {
    const bool stores = u->keeps_fluxes || (which == 0 && launch->traits.responds);
    const triple value = apply_rates(u, &flux[which], rate[which], stores);
    if (u->covariant) store_triple(ROWS_FROM(field_rows(at, 3 * which), p), AREA_ROWS, times(&law->edges, value));
  }
}

#endif
