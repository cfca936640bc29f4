/* The loop that `tetwave relax` is compared with, over a square grid. */
#ifndef REAL
#define REAL double
#endif

void sweep(long side, const REAL *restrict from, REAL *restrict to);

void sweep(long side, const REAL *restrict from, REAL *restrict to) {
  for (long row = 1; row < side - 1; row++)
    for (long i = row * side + 1; i < (row + 1) * side - 1; i++)
      to[i] = (REAL)(0.2 * (from[i - 1] + from[i] + from[i + 1] + from[i - side] + from[i + side]));
}
