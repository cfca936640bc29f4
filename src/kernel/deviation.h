/* What a curved element's metric adds to its mean: the fluxes are taken to points, multiplied there, and projected
 * back. That goes one axis at a time, through planes and lines of points. The tables of the modes' factors are
 *   plane_factor[plane][mode], in_plane[mode]        on the highest axis, and the mode of the plane that is left
 *   line_factor[line][plane's mode], in_line[that]   on the middle axis, which a triangle lacks
 *   point_factor[point][line's mode]                 on the lowest */
#ifndef TW_KERNEL_DEVIATION_H
#define TW_KERNEL_DEVIATION_H

#include "kernel/modes.h"
#include "kernel/triple.h"

enum {
  LINES = DIMENSION == 3 ? POINTS : 1, /* in a plane */
  PAIRS = ROUNDS(POINTS, 2),           /* of points in a line */
  LINE_ROWS = 2 * PAIRS * 6,
  LINE_MODES = POINTS,      /* any higher one is zero at the points */
  PLANES_ROW = COEFFICIENTS /* of an area: [plane][plane's mode] */
};

typedef struct {
  vec of[3][LINE_MODES];
} line_modes;

/* A line's modes are even or odd, which gives two points for the price of one. */
INLINE void weigh_line(line_modes *line, const vec *metrics) {
  const line_modes given = *line;
  UNROLLED (pair, PAIRS) {
    triple parity[2] = {no_triple(), no_triple()}, weighed[2];
    UNROLLED (i, 3 * LINE_MODES) {
      parity[i / 3 % 2].of[i % 3] += point_factor[pair][i / 3] * given.of[i % 3][i / 3];
    }
    UNROLLED (side, 2) {
      const matrix m = load_symmetric(ROWS_FROM(metrics, 6 * (2 * pair + side)));
      weighed[side] = times(&m, add_scaled(parity[0], ALL(side ? -1 : 1), parity[1]));
    }
    UNROLLED (i, 3 * LINE_MODES) {
      const vec both =
          i / 3 % 2 ? weighed[0].of[i % 3] - weighed[1].of[i % 3] : weighed[0].of[i % 3] + weighed[1].of[i % 3];
      line->of[i % 3][i / 3] = (pair ? line->of[i % 3][i / 3] : NOTHING) + point_factor[pair][i / 3] * both;
    }
  }
}

INLINE void spread_to_lines(const vec *modes, int plane, int c, line_modes lines[LINES]) {
  vec flat[ON_FACE];
  UNROLLED (g, ON_FACE) {
    flat[g] = NOTHING;
  }
  UNROLLED (p, COEFFICIENTS) {
    flat[in_plane[p][0]] += plane_factor[plane][p] * ROW(modes, p);
  }
  UNROLLED (line, LINES) {
    vec sum[ORDER + 1];
    UNROLLED (n, ORDER + 1) {
      sum[n] = NOTHING;
    }
    UNROLLED (g, ON_FACE) {
      if (line_factor[line][g] != 0) sum[in_line[g][0]] += line_factor[line][g] * flat[g];
    }
    UNROLLED (n, LINE_MODES) {
      lines[line].of[c][n] = sum[n];
    }
  }
}

INLINE void collect_from_lines(const line_modes lines[LINES], int c, vec *flat) {
  UNROLLED (g, ON_FACE) {
    if (in_line[g][0] >= LINE_MODES) continue;
    vec sum = NOTHING;
    UNROLLED (line, LINES) {
      if (line_factor[line][g] != 0) sum += line_factor[line][g] * lines[line].of[c][in_line[g][0] % LINE_MODES];
    }
    ROW(flat, g) = sum;
  }
}

/* `rows` are the areas of a triple. */
LONG_PHASE void weigh_plane(vec *rows, int plane, const vec *metrics) {
  line_modes lines[LINES];
  UNROLL_IF_SMALL for (int c = 0; c < 3; c++) spread_to_lines(ROWS_FROM(rows, c * AREA_ROWS), plane, c, lines);
  UNROLL_IF_SMALL for (int line = 0; line < LINES; line++)
      weigh_line(&lines[line], ROWS_FROM(metrics, line * LINE_ROWS));
  UNROLL_IF_SMALL for (int c = 0; c < 3; c++) {
    collect_from_lines(lines, c, ROWS_FROM(rows, c * AREA_ROWS + PLANES_ROW + plane * ON_FACE));
  }
}

LONG_PHASE void collect_from_planes(vec *rows) {
  vec u[COEFFICIENTS];
  UNROLLED (p, COEFFICIENTS) {
    u[p] = NOTHING;
    UNROLLED (plane, POINTS) {
      if (exponent[p][0] < LINE_MODES)
        u[p] += plane_factor[plane][p] * ROW(rows, PLANES_ROW + plane * ON_FACE + in_plane[p][0]);
    }
  }
  if (DIMENSION == 3) mix_along(DIMENSION - 1, from_mode, u);
  mix_along(1, from_mode, u);
  mix_along(0, from_mode, u);
  UNROLLED (p, COEFFICIENTS) {
    ROW(rows, p) = u[p];
  }
}

/* Puts the deviation for some triples of fluxes in scratch space. */
INLINE void find_deviation(block *at, const tw_launch *launch, const vec *flux, int triples) {
  barrier();
  for (int field = WORKER(at); field < 3 * triples; field += WORKERS)
    find_modes(component_rows(flux, field), 3, field_rows(at, field));
  barrier();
  for (int task = WORKER(at); task < triples * POINTS; task += WORKERS) {
    const int plane = task % POINTS, first_line = (launch->traits.metrics > 1 ? task : plane) * LINES;
    const vec *metrics = ROWS_FROM(at->geometry, launch->rows.metrics + first_line * LINE_ROWS);

    weigh_plane(field_rows(at, task / POINTS * 3), plane, metrics);
  }
  barrier();
  for (int field = WORKER(at); field < 3 * triples; field += WORKERS) collect_from_planes(field_rows(at, field));
  barrier();
}

#endif
