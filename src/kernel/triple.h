/* The three-component vectors of general elements, and matrices on them. In 2D none couples the first component with
 * the others. */
#ifndef TW_KERNEL_TRIPLE_H
#define TW_KERNEL_TRIPLE_H

#include "kernel/pointwise.h"

enum { TRIPLES = FIELDS / 3 };

typedef struct {
  vec of[3];
} triple;

typedef struct {
  vec of[3][3];
} matrix;

INLINE triple load_triple(const vec *rows, int stride) {
  const triple u = {{ROW(rows, 0), ROW(rows, stride), ROW(rows, 2 * stride)}};
  return u;
}

INLINE void store_triple(vec *rows, int stride, triple u) {
  UNROLLED (c, 3) {
    ROW(rows, c * stride) = u.of[c];
  }
}

INLINE triple triple_of(fields u, int which) {
  const vec *v = u.of + FIRST_FIELD + (ptrdiff_t)3 * which;
  const triple part = {{v[0], v[1], v[2]}};
  return part;
}

INLINE triple add_scaled(triple sum, vec scale, triple u) {
  UNROLLED (c, 3) {
    sum.of[c] += scale * u.of[c];
  }
  return sum;
}

INLINE triple no_triple(void) {
  const triple u = {{NOTHING, NOTHING, NOTHING}};
  return u;
}

INLINE matrix load_matrix(const vec *rows) {
  matrix m;
  UNROLLED (i, 9) {
    m.of[i / 3][i % 3] = ROW(rows, i);
  }
  return m;
}

INLINE bool couples(int i, int j) { return DIMENSION == 3 || (i == 0) == (j == 0); }

INLINE matrix load_symmetric(const vec *rows) {
  matrix m;
  UNROLLED (i, 9) {
    m.of[i / 3][i % 3] = couples(i / 3, i % 3) ? ROW(rows, TW_SYMMETRIC_ROW(i / 3, i % 3)) : ZERO;
  }
  return m;
}

INLINE triple add_product(triple sum, const matrix *m, triple u) {
  UNROLLED (i, 9) {
    if (couples(i / 3, i % 3)) sum.of[i / 3] += m->of[i / 3][i % 3] * u.of[i % 3];
  }
  return sum;
}

INLINE triple times(const matrix *m, triple u) { return add_product(no_triple(), m, u); }

/* The two halves of each area of scratch space. */
enum { FIELD_BUFFER, FLUXES };

INLINE vec *buffer_rows(const block *at, int buffer, int field) {
  return ROWS_FROM(field_rows(at, field), buffer * COEFFICIENTS);
}

INLINE const vec *general_rows(const block *at, int row) { return ROWS_FROM(at->geometry, GEOMETRY_ROWS + row); }

#endif
