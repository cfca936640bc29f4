/* Maxwell's equations at one coefficient. The code speaks of all six components; those that a triangle lacks are never
 * stored, so the compiler drops their arithmetic. */
#ifndef TW_KERNEL_POINTWISE_H
#define TW_KERNEL_POINTWISE_H

#include "kernel/shape.h"

typedef struct {
  vec of[6]; /* E, then Z H */
} fields;

typedef struct {
  vec a, b; /* along the edges from a face's first corner */
} tangential;

typedef struct {
  vec d[3], l10, l20, l21;
} metric;

typedef struct {
  vec stretch, inverse_stretch, shear;
} face_frame;

INLINE fields no_fields(void) {
  const fields u = {{NOTHING, NOTHING, NOTHING, NOTHING, NOTHING, NOTHING}};
  return u;
}

/* From the rows that lie `stride` apart. */
INLINE fields load_fields(const vec *rows, int stride) {
  fields u = no_fields();
  UNROLLED (field, FIELDS) {
    u.of[FIRST_FIELD + field] = ROW(rows, field * stride);
  }
  return u;
}

INLINE void store_fields(vec *rows, int stride, fields u) {
  UNROLLED (field, FIELDS) {
    ROW(rows, field * stride) = u.of[FIRST_FIELD + field];
  }
}

INLINE metric load_metric(const block *at, real scale) {
  metric m = {{ZERO, ZERO, ZERO}, ROW(at->geometry, TW_L10), ZERO, ZERO};
  UNROLLED (c, 3) {
    m.d[c] = scale * ROW(at->geometry, TW_D0 + c);
  }
  if (DIMENSION == 3) {
    m.l20 = ROW(at->geometry, TW_L20);
    m.l21 = ROW(at->geometry, TW_L21);
  }
  return m;
}

INLINE vec face_geometry(const block *at, int face, int row) {
  return ROW(at->geometry, TW_FACE_ROW(DIMENSION, face, row));
}

INLINE face_frame load_frame(const block *at, int face) {
  const face_frame frame = {face_geometry(at, face, TW_STRETCH), face_geometry(at, face, TW_INVERSE_STRETCH),
                            DIMENSION == 3 ? face_geometry(at, face, TW_SHEAR) : ZERO};
  return frame;
}

/* A product with a factor that only tetrahedra have. */
INLINE vec if_solid(vec product) { return DIMENSION == 3 ? product : NOTHING; }

INLINE tangential normal_cross(face_frame frame, tangential u) {
  const vec a = frame.stretch * (if_solid(frame.shear * u.a) - u.b);
  const tangential turned = {a, if_solid(frame.shear * a) + frame.inverse_stretch * u.a};
  return turned;
}

/* sum + the rates of the stored components, D L' times contravariant curls. Each curl stands where the rate that it
 * drives does: that of Z H first. */
INLINE fields add_rates(fields sum, metric m, fields curls) {
  UNROLLED (half, 2) {
    const vec *u = curls.of + 3 * half;
    const vec turned[3] = {u[0] + m.l10 * u[1] + if_solid(m.l20 * u[2]), u[1] + if_solid(m.l21 * u[2]), u[2]};
    UNROLLED (c, 3) {
      sum.of[3 * half + c] += (half ? -m.d[c] : m.d[c]) * turned[c];
    }
  }
  return sum;
}

/* From stored components to covariant ones: L u. */
INLINE fields covariant(metric m, fields u) {
  UNROLLED (half, 2) {
    vec *v = u.of + 3 * half;
    v[2] = v[2] + if_solid(m.l21 * v[1]) + if_solid(m.l20 * v[0]);
    v[1] += m.l10 * v[0];
  }
  return u;
}

/* sum + the stored components of covariant ones. */
INLINE fields add_stored(fields sum, metric m, fields u) {
  UNROLLED (half, 2) {
    vec *v = u.of + 3 * half;
    v[1] -= m.l10 * v[0];
    if (DIMENSION == 3) v[2] = v[2] - m.l21 * v[1] - m.l20 * v[0];
  }
  UNROLLED (c, 6) {
    sum.of[c] += u.of[c];
  }
  return sum;
}

/* The component that a face's tangent ends on. Those of face 0 start on component 0, and all others on the origin. */
INLINE int tangent_head(int face, int tangent) {
  return DIMENSION == 2 && tangent == 1 ? 2 : tangent + (face <= tangent + 1);
}

INLINE int tangent_has_tail(int face, int tangent) { return face == 0 && tangent < FACE_WAVES; }

INLINE void add_along_tangent(vec sum[3], int face, int tangent, vec length) {
  sum[tangent_head(face, tangent)] += length;
  if (tangent_has_tail(face, tangent)) sum[0] -= length;
}

/* Adds sign * n x u on the reference element, which is what a face's jump u adds to a curl. */
INLINE void add_surface_curl(vec curl[3], int face, real sign, tangential u) {
  const real outward = face % 2 ? -sign : sign;
  add_along_tangent(curl, face, 1, outward * u.a);
  add_along_tangent(curl, face, 0, -outward * u.b);
}

#endif
