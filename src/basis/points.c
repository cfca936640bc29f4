#include "basis/points.h"

#include "basis/bernstein.h"
#include "basis/dense.h"

#include <math.h>
#include <string.h>

static tw_status make_room(tw_pool *pool, int count, tw_points *points) {
  *points = (tw_points){.count = count};
  TW_NEW(pool, points->barycentric, count);
  return TW_OK;
}

static tw_status tabulate(tw_pool *pool, int dimension, int degree, tw_points *points) {
  const int coefficients = tw_coefficient_count(dimension, degree);
  TW_NEW(pool, points->values, (int64_t)coefficients * points->count);
  for (int i = 0; i < points->count; i++) {
    double values[TW_MAX_COEFFICIENTS];
    tw_bernstein_values(dimension, degree, points->barycentric[i], values);
    for (int p = 0; p < coefficients; p++) points->values[p * points->count + i] = values[p];
  }
  return TW_OK;
}

tw_status tw_lattice_points(tw_pool *pool, int dimension, int degree, tw_points *points) {
  TW_TRY(make_room(pool, tw_coefficient_count(dimension, degree), points));
  for (int i = 0; i < points->count; i++) {
    int exponents[4];
    tw_exponents(dimension, degree, i, exponents);
    for (int v = 0; v < 4; v++) points->barycentric[i][v] = (double)exponents[v] / degree;
  }
  return tabulate(pool, dimension, degree, points);
}

/* A product of Gauss rules on the cube, collapsed onto the simplex. */
tw_status tw_quadrature_points(tw_pool *pool, int dimension, int degree, int exact_degree, tw_points *points) {
  const int side = exact_degree / 2 + 1;
  double node[3][TW_MAX_GAUSS_POINTS], weight[3][TW_MAX_GAUSS_POINTS];
  int count = 1;
  for (int axis = 0; axis < dimension; axis++, count *= side)
    TW_TRY(tw_gauss_rule(pool->context, side, dimension - 1 - axis, node[axis], weight[axis]));
  TW_TRY(make_room(pool, count, points));
  TW_NEW(pool, points->weight, count);
  for (int i = 0; i < count; i++) {
    double rest = 1;
    points->weight[i] = 1;
    for (int axis = 0, digits = i; axis < dimension; axis++, digits /= side) {
      points->barycentric[i][axis] = rest * node[axis][digits % side];
      points->weight[i] *= weight[axis][digits % side];
      rest -= points->barycentric[i][axis];
    }
    points->barycentric[i][dimension] = rest;
  }
  return tabulate(pool, dimension, degree, points);
}

tw_status tw_projection_table(tw_pool *pool, int dimension, int degree, const tw_points *points, double **table) {
  const int count = tw_coefficient_count(dimension, degree);
  double *mass, *duals;
  TW_NEW(pool, mass, count * count);
  TW_NEW(pool, duals, count * points->count);
  TW_NEW(pool, *table, count * points->count);
  tw_bernstein_mass(dimension, degree, mass);
  memcpy(duals, points->values, sizeof *duals * count * points->count);
  TW_TRY(tw_dense_solve(pool->context, count, mass, points->count, duals));
  for (int q = 0; q < points->count; q++)
    for (int p = 0; p < count; p++) (*table)[q * count + p] = points->weight[q] * duals[p * points->count + q];
  return TW_OK;
}

/* The lattice, with its spacing taken from the Chebyshev-Lobatto points, as Blyth and Pozrikidis (2006) spread the
 * Lobatto points over a triangle. */
static void place_node(int dimension, int degree, int index, double barycentric[4]) {
  const double inset = 1e-4;
  int exponents[4];
  tw_exponents(dimension, degree, index, exponents);
  double sum = 0;
  for (int v = 0; v <= dimension; v++) {
    barycentric[v] = inset + (1 - cos(M_PI * exponents[v] / degree)) / 2;
    sum += barycentric[v];
  }
  for (int v = 0; v <= dimension; v++) barycentric[v] /= sum;
}

tw_status tw_interpolation_points(tw_pool *pool, int dimension, int degree, tw_points *points) {
  const int count = tw_coefficient_count(dimension, degree);
  TW_TRY(make_room(pool, count, points));
  for (int i = 0; i < count; i++) place_node(dimension, degree, i, points->barycentric[i]);
  TW_TRY(tabulate(pool, dimension, degree, points));
  double *values;
  TW_NEW(pool, values, (int64_t)count * count);
  memcpy(values, points->values, sizeof *values * count * count);
  TW_NEW(pool, points->fit, (int64_t)count * count);
  for (int i = 0; i < count; i++) points->fit[i * count + i] = 1;
  return tw_dense_solve(pool->context, count, values, count, points->fit);
}
