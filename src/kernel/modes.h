/* One polynomial, from Bernstein coefficients to the orthonormal modes of basis/modes.h or back.
 *
 * Row axis * COEFFICIENTS + p of these tables gives entry p after that axis's turn:
 *   along[row][n]                      the entry that differs from p only in having the exponent n there
 *   to_mode[row][n], from_mode[row][n] its weight, or 0 */
#ifndef TW_KERNEL_MODES_H
#define TW_KERNEL_MODES_H

#include "kernel/shape.h"

INLINE void mix_along(int axis, const real (*weights)[ORDER + 1], vec u[COEFFICIENTS]) {
  const int first = axis * COEFFICIENTS;
  UNROLLED (p, COEFFICIENTS) {
    if (exponent[p][axis]) continue;
    const int count = ORDER + 1 - grade(p);
    vec mixed[ORDER + 1];
    UNROLLED (i, ORDER + 1) {
      mixed[i] = NOTHING;
      UNROLLED (n, ORDER + 1) {
        const real weight = i < count ? weights[first + along[first + p][i]][n] : 0;
        if (weight != 0) mixed[i] += weight * u[along[first + p][n]];
      }
    }
    UNROLLED (i, ORDER + 1) {
      if (i < count) u[along[first + p][i]] = mixed[i];
    }
  }
}

/* From the rows that lie `stride` apart. */
PHASE void load_modes(const vec *rows, int stride, vec modes[COEFFICIENTS]) {
  UNROLLED (p, COEFFICIENTS) {
    modes[p] = ROW(rows, p * stride);
  }
  UNROLLED (axis, DIMENSION) {
    mix_along(axis, to_mode, modes);
  }
}

#endif
