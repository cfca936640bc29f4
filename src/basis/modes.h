/* The orthonormal basis of Dubiner, whose functions are products over collapsed coordinates.
 *
 * With x the coordinate of an axis, corner axis + 1 has the weight x times the product of 1 - x over the higher axes. A
 * mode has a degree on each axis, and the index of the Bernstein coefficient that has those as its exponents. */
#ifndef TW_BASIS_MODES_H
#define TW_BASIS_MODES_H

#include "basis/bernstein.h"
#include "basis/points.h"

/* A mode's factor on an axis, where its degrees on the lower axes add up to `lower`. */
double tw_mode_factor(int axis, int lower, int degree, double x);

/* Bernstein coefficients become modes one axis at a time, from the lowest. On an axis, `count` coefficients that differ
 * only there are mixed: those of B(degree, exponent, x) for the first exponents, where degree = lower + count - 1. Both
 * matrices are [count][count], and take columns to rows. */
tw_status tw_mode_matrices(tw_context *context, int axis, int lower, int count, double *to_modes, double *from_modes);

/* The product of Gauss rules with `count` points on each axis, the lowest running fastest. There the points come in
 * pairs that mirror each other, and a middle one is paired with itself. The pool owns the arrays. */
tw_status tw_collapsed_points(tw_pool *pool, int dimension, int degree, int count, tw_points *points);

#endif
