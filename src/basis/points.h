/* Sets of points in a simplex, with the tables that take coefficients to values there, or back. */
#ifndef TW_BASIS_POINTS_H
#define TW_BASIS_POINTS_H

#include "base/pool.h"

/* The pool that made it owns the arrays. The tables suit tw_apply_table. */
typedef struct {
  int count;
  double (*barycentric)[4];
  double *values; /* [coefficient][point] */
  double *weight; /* of a quadrature; they sum to 1 */
  double *fit;    /* [point][coefficient], of interpolation nodes */
} tw_points;

/* The equally spaced points, in the order of the coefficients. */
tw_status tw_lattice_points(tw_pool *pool, int dimension, int degree, tw_points *points);
/* A Gauss rule that integrates polynomials up to `exact_degree`, with the values of the basis of `degree`. */
tw_status tw_quadrature_points(tw_pool *pool, int dimension, int degree, int exact_degree, tw_points *points);
/* table[point][coefficient] takes values at a quadrature's points to the nearest polynomial. The pool owns *table. */
tw_status tw_projection_table(tw_pool *pool, int dimension, int degree, const tw_points *points, double **table);
/* Well-conditioned nodes just inside the element, so that a field may jump across faces. */
tw_status tw_interpolation_points(tw_pool *pool, int dimension, int degree, tw_points *points);

#endif
