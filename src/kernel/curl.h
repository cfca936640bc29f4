/* The curl of a general element's Cartesian fields, one component at a time and at the full degree. */
#ifndef TW_KERNEL_CURL_H
#define TW_KERNEL_CURL_H

#include "kernel/triple.h"

/* A field, and the direction in which it is differentiated: the weights of its differences along the edges. */
typedef struct {
  const vec *rows;
  vec weight[DIMENSION];
} derivative;

/* One of the two in the rate of `field`. Odd fields take them in the other order, which keeps neighbouring workers in
 * different banks of a GPU's shared memory. */
INLINE derivative find_derivative(const block *at, int buffer, int field, int which, real dt) {
  const int turn = (which + field) % 2, along = (field + 1 + turn) % 3, of = (field + 2 - turn) % 3;
  const real sign = turn == (FIRST_FIELD + field >= 3) ? dt : -dt;
  derivative d = {buffer_rows(at, buffer, (field / 3 + 1) % TRIPLES * 3 + of), {ZERO}};
  UNROLLED (axis, DIMENSION) {
    d.weight[axis] = sign * *general_rows(at, TW_GRADIENTS + 3 * along + axis);
  }
  return d;
}

/* Coefficient p belongs to the degree below, and lacks the degree as a factor. */
INLINE vec add_derivative(vec sum, const derivative *d, int p) {
  UNROLLED (axis, DIMENSION) {
    sum += d->weight[axis] * (ROW(d->rows, raised[p][axis]) - ROW(d->rows, p));
  }
  return sum;
}

/* out = kept base + dt (rate + curl) for one field, where `out` holds dt rate if `has_rates`, and `base` is a state.
 * A weak loss is below the last digit of a rounded curl. It survives as the start of a fused sum. */
PHASE void add_curl(block *at, int buffer, int field, bool has_rates, real kept, const vec *base, real dt, vec *out) {
  const derivative first = find_derivative(at, buffer, field, 0, dt),
                   second = find_derivative(at, buffer, field, 1, dt);
  vec curl[OFF_FACE], sum[COEFFICIENTS];
  UNROLLED (p, COEFFICIENTS) {
    vec rate = has_rates ? ROW(out, p) : ZERO;
    if (p < OFF_FACE) curl[p] = add_derivative(add_derivative(NOTHING, &first, p), &second, p);
    rate = add_elevated(rate, curl, ORDER, p);
    sum[p] = kept * ROW(base, p * FIELDS + field) + rate;
    const bool due = (p + 1) % STORED_AT_ONCE == 0 || p + 1 == COEFFICIENTS;
    UNROLLED (back, STORED_AT_ONCE) {
      if (due && back <= p % STORED_AT_ONCE) ROW(out, p - back) = sum[p - back];
    }
    fetch_ahead(at, p % 4 == 0);
  }
}

#endif
