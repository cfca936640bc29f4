#include "basis/operators.h"

#include "basis/bernstein.h"
#include "basis/dense.h"

#include <string.h>

/* Adds `sign` times the derivative of each basis polynomial by one barycentric coordinate. Multiplying that by the sum
 * of all coordinates, which is 1, restores its degree. */
static void add_derivative(const tw_operators *operators, int vertex, double sign, double *derivative) {
  for (int p = 0; p < operators->count; p++)
    for (int other = 0; other <= operators->dimension; other++) {
      int exponents[4];
      tw_exponents(operators->dimension, operators->order, p, exponents);
      if (exponents[vertex]-- == 0) continue;
      exponents[other]++;
      derivative[p * operators->count + tw_coefficient_index(operators->dimension, exponents)] +=
          sign * exponents[other];
    }
}

static void describe_face(tw_operators *operators, int face) {
  const int dimension = operators->dimension;
  for (int g = 0; g < operators->on_face; g++) {
    int on_face[4], exponents[4] = {0};
    tw_exponents(dimension - 1, operators->order, g, on_face);
    for (int v = 0; v < dimension; v++) exponents[v + (v >= face)] = on_face[v];
    operators->trace[face][g] = tw_coefficient_index(dimension, exponents);
  }
  for (int edge = 0; edge < dimension - 1; edge++) {
    const int head = edge + 1 + (edge + 1 >= face);
    operators->tangent[face][edge][head - 1] = 1;
    if (face == 0) operators->tangent[face][edge][0] = -1;
  }
  if (dimension == 2) operators->tangent[face][1][2] = 1;
}

/* Solves mass lift = dimension trace' face_mass. */
static tw_status find_lift(tw_pool *pool, tw_operators *operators, int face) {
  const int count = operators->count, on_face = operators->on_face;
  double face_mass[TW_MAX_ON_FACE * TW_MAX_ON_FACE], *mass, *lift;
  tw_bernstein_mass(operators->dimension - 1, operators->order, face_mass);
  TW_NEW(pool, mass, count * count);
  memcpy(mass, operators->mass, sizeof *mass * count * count);
  TW_NEW(pool, lift, count * on_face);
  for (int i = 0; i < on_face * on_face; i++)
    lift[operators->trace[face][i / on_face] * on_face + i % on_face] = operators->dimension * face_mass[i];
  TW_TRY(tw_dense_solve(pool->context, count, mass, on_face, lift));
  TW_NEW(pool, operators->lift[face], on_face * count);
  for (int i = 0; i < count * on_face; i++) operators->lift[face][i % on_face * count + i / on_face] = lift[i];
  return TW_OK;
}

tw_status tw_operators_init(tw_pool *pool, int dimension, int order, tw_operators *operators) {
  const int count = tw_coefficient_count(dimension, order);
  *operators = (tw_operators){
      .dimension = dimension, .order = order, .count = count, .on_face = tw_coefficient_count(dimension - 1, order)};
  TW_NEW(pool, operators->mass, count * count);
  tw_bernstein_mass(dimension, order, operators->mass);
  for (int axis = 0; axis < 3; axis++) TW_NEW(pool, operators->derivative[axis], count * count);
  for (int axis = 0; axis < dimension; axis++) {
    add_derivative(operators, axis + 1, 1, operators->derivative[axis]);
    add_derivative(operators, 0, -1, operators->derivative[axis]);
  }
  for (int face = 0; face <= dimension; face++) {
    describe_face(operators, face);
    TW_TRY(find_lift(pool, operators, face));
  }
  return TW_OK;
}
