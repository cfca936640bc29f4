/* Matrices of three by three. */
#ifndef TW_SOLVER_MATRIX_H
#define TW_SOLVER_MATRIX_H

#include "mesh/geometry.h"

typedef struct {
  double of[3][3];
} tw_matrix;

static inline tw_matrix tw_matrix_from(const double entries[3][3], double scale) {
  tw_matrix m;
  for (int i = 0; i < 9; i++) m.of[i / 3][i % 3] = scale * entries[i / 3][i % 3];
  return m;
}

static inline tw_matrix tw_transposed(tw_matrix a) {
  tw_matrix m;
  for (int i = 0; i < 9; i++) m.of[i / 3][i % 3] = a.of[i % 3][i / 3];
  return m;
}

static inline tw_matrix tw_product(tw_matrix a, tw_matrix b) {
  const tw_matrix columns = tw_transposed(b);
  tw_matrix m;
  for (int i = 0; i < 9; i++) m.of[i / 3][i % 3] = tw_dot(a.of[i / 3], columns.of[i % 3]);
  return m;
}

static inline tw_matrix tw_inverse(tw_matrix a) {
  double cofactors[3][3];
  for (int i = 0; i < 3; i++) tw_cross(a.of[(i + 1) % 3], a.of[(i + 2) % 3], cofactors[i]);
  return tw_transposed(tw_matrix_from(cofactors, 1 / tw_dot(a.of[0], cofactors[0])));
}

#endif
