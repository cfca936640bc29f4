/* One polynomial, from Bernstein coefficients to the orthonormal modes of basis/modes.h or back.
 *
 * That takes a sparse matrix for each axis, and one before them. It makes the sums and differences of mirror images
 * along axis 0, which halves that axis's matrix. These tables list the entries of each such step:
 *   mode_row[step][entry], mode_column[step][entry]   where it is
 *   to_mode[step][entry], from_mode[step][entry]      its value, for each direction */
#ifndef TW_KERNEL_MODES_H
#define TW_KERNEL_MODES_H

#include "kernel/shape.h"

enum { MODE_ENTRIES = sizeof *mode_row / sizeof **mode_row };

INLINE void mix(int step, const real (*weights)[MODE_ENTRIES], vec u[COEFFICIENTS]) {
  vec given[COEFFICIENTS];
  UNROLLED (p, COEFFICIENTS) {
    given[p] = u[p];
    u[p] = NOTHING;
  }
  UNROLLED (entry, MODE_ENTRIES) {
    if (weights[step][entry] != 0) u[mode_row[step][entry]] += weights[step][entry] * given[mode_column[step][entry]];
  }
}

/* Along the lowest so many axes. The rows may be the same. */
INLINE void mix_to_modes(const vec *rows, int axes, vec *modes) {
  vec u[COEFFICIENTS];
  UNROLLED (p, COEFFICIENTS) {
    u[p] = ROW(rows, p);
  }
  mix(0, to_mode, u);
  mix(1, to_mode, u);
  if (axes > 1) mix(2, to_mode, u);
  if (axes > 2) mix(DIMENSION, to_mode, u);
  UNROLLED (p, COEFFICIENTS) {
    ROW(modes, p) = u[p];
  }
}

LONG_PHASE void find_modes(vec *rows) { mix_to_modes(rows, DIMENSION, rows); }

#endif
