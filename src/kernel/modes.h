/* One polynomial, from Bernstein coefficients to the orthonormal modes of basis/modes.h or back.
 *
 * That takes a sparse matrix for each axis, whose entries these tables list:
 *   mode_row[axis][entry], mode_column[axis][entry]   where it is
 *   to_mode[axis][entry], from_mode[axis][entry]      its value, for each direction */
#ifndef TW_KERNEL_MODES_H
#define TW_KERNEL_MODES_H

#include "kernel/shape.h"

enum { MODE_ENTRIES = sizeof *mode_row / sizeof **mode_row };

INLINE void mix_along(int axis, const real (*weights)[MODE_ENTRIES], vec u[COEFFICIENTS]) {
  vec given[COEFFICIENTS];
  UNROLLED (p, COEFFICIENTS) {
    given[p] = u[p];
    u[p] = NOTHING;
  }
  UNROLLED (entry, MODE_ENTRIES) {
    if (weights[axis][entry] != 0) u[mode_row[axis][entry]] += weights[axis][entry] * given[mode_column[axis][entry]];
  }
}

/* From the rows that lie `stride` apart, to consecutive ones, which may be the same. */
LONG_PHASE void find_modes(const vec *rows, int stride, vec *modes) {
  vec u[COEFFICIENTS];
  UNROLLED (p, COEFFICIENTS) {
    u[p] = ROW(rows, p * stride);
  }
  mix_along(0, to_mode, u);
  mix_along(1, to_mode, u);
  if (DIMENSION == 3) mix_along(DIMENSION - 1, to_mode, u);
  UNROLLED (p, COEFFICIENTS) {
    ROW(modes, p) = u[p];
  }
}

#endif
