/* The metrics of general elements. What a curved one's adds to its mean is applied at points: the fluxes are taken
 * there, multiplied, and projected back. That goes one axis at a time, through planes and lines of points. With the
 * modes of all lower axes found first, the tables of the factors are
 *   to_plane[plane][exponent], from_plane[plane][p]         on the highest axis, for each direction
 *   in_plane[p]                                      the mode of the plane that is left
 *   line_factor[line][plane's mode], in_line[that]   on the middle axis, which a triangle lacks
 *   point_factor[plane's point][line's mode]                 on the lowest */
#ifndef TW_KERNEL_DEVIATION_H
#define TW_KERNEL_DEVIATION_H

#include "kernel/modes.h"
#include "kernel/triple.h"

enum {
  LINES = DIMENSION == 3 ? POINTS : 1, /* in a plane */
  PAIRS = ROUNDS(POINTS, 2),           /* of points in a line */
  LINE_ROWS = 2 * PAIRS * TW_POINT_ROWS(DIMENSION),
  LINE_MODES = POINTS /* any higher one is zero at the points */
};

/* [plane][plane's mode] */
INLINE vec *plane_rows(const block *at, int field) {
  return ROWS_FROM(at->scratch, FIELDS * AREA_ROWS + field * PLANES_ROWS);
}

typedef struct {
  vec of[3][LINE_MODES];
} line_modes;

/* A line's modes are even or odd, which gives two points for the price of one. */
INLINE void weigh_line(line_modes *line, const real (*factor)[ORDER + 1], const vec *metrics) {
  const line_modes given = *line;
  UNROLLED (pair, PAIRS) {
    triple parity[2] = {no_triple(), no_triple()}, weighed[2];
    UNROLLED (i, 3 * LINE_MODES) {
      parity[i / 3 % 2].of[i % 3] += (i < 3 ? 1 : factor[pair][i / 3]) * given.of[i % 3][i / 3];
    }
    UNROLLED (side, 2) {
      const matrix m = load_symmetric(ROWS_FROM(metrics, TW_POINT_ROWS(DIMENSION) * (2 * pair + side)));
      weighed[side] = times(&m, add_scaled(parity[0], ALL(side ? -1 : 1), parity[1]));
    }
    UNROLLED (i, 3 * LINE_MODES) {
      const vec both =
          i / 3 % 2 ? weighed[0].of[i % 3] - weighed[1].of[i % 3] : weighed[0].of[i % 3] + weighed[1].of[i % 3];
      line->of[i % 3][i / 3] = (pair ? line->of[i % 3][i / 3] : NOTHING) + (i < 3 ? 1 : factor[pair][i / 3]) * both;
    }
  }
}

INLINE void spread_to_lines(const vec *modes, int plane, int c, line_modes lines[LINES]) {
  vec flat[ON_FACE];
  UNROLLED (g, ON_FACE) {
    flat[g] = NOTHING;
  }
  UNROLLED (p, COEFFICIENTS) {
    const int power = exponent[p][DIMENSION - 1];
    flat[in_plane[p][0]] += (power ? to_plane[plane][power] : 1) * ROW(modes, p);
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

/* Of a triple. The modes of its components lie `stride` apart. */
LONG_PHASE void weigh_plane(const vec *modes, int stride, int plane, const vec *metrics, vec *planes) {
  line_modes lines[LINES];
  UNROLL_IF_SMALL for (int c = 0; c < 3; c++) spread_to_lines(ROWS_FROM(modes, c * stride), plane, c, lines);
  UNROLL_IF_SMALL for (int line = 0; line < LINES; line++)
      weigh_line(&lines[line], point_factor + line * POINTS, ROWS_FROM(metrics, line * LINE_ROWS));
  UNROLL_IF_SMALL for (int c = 0; c < 3; c++) {
    collect_from_lines(lines, c, ROWS_FROM(planes, c * PLANES_ROWS + plane * ON_FACE));
  }
}

LONG_PHASE void find_lower_modes(const vec *rows, vec *modes) { mix_to_modes(rows, DIMENSION - 1, modes); }

/* The deviation takes the planes' place. */
LONG_PHASE void collect_from_planes(vec *rows) {
  vec u[COEFFICIENTS];
  UNROLLED (p, COEFFICIENTS) {
    u[p] = NOTHING;
    UNROLLED (plane, POINTS) {
      if (exponent[p][0] < LINE_MODES) u[p] += from_plane[plane][p] * ROW(rows, plane * ON_FACE + in_plane[p][0]);
    }
  }
  if (DIMENSION == 3) mix(2, from_mode, u);
  mix(1, from_mode, u);
  mix(0, from_mode, u);
  UNROLLED (p, COEFFICIENTS) {
    ROW(rows, p) = u[p];
  }
}

/* Consecutive metrics, and the triples of a buffer that they act on. The deviations are worked out in `room`, and `out`
 * may be that or `given`. The components of both lie `stride` apart. */
typedef struct {
  int first, triples;
  const vec *given;
  vec *room, *out;
  int stride;
} product;

/* Leaves the deviations in the planes' rows. */
PHASE void find_deviations(block *at, const tw_launch *launch, product of) {
  EACH_LONG_TASK (field, 3 * of.triples, at) {
    find_lower_modes(ROWS_FROM(of.given, field * AREA_ROWS), ROWS_FROM(of.room, field * of.stride));
  }
  barrier();
  /* Neighbouring tasks share their plane's tables. */
  EACH_LONG_TASK (task, of.triples * POINTS, at) {
    const int plane = of.triples > 1 ? task / 2 : task, which = of.triples > 1 ? task % 2 : 0;
    const int set = of.first + which < launch->traits.metrics ? of.first + which : 0;
    const vec *metrics = ROWS_FROM(at->geometry, launch->rows.metrics + (set * POINTS + plane) * LINES * LINE_ROWS);
    weigh_plane(ROWS_FROM(of.room, 3 * which * of.stride), of.stride, plane, metrics, plane_rows(at, 3 * which));
    fetch_ahead(at, DIMENSION == 2 ? 7 : 3);
  }
  barrier();
  EACH_LONG_TASK (field, 3 * of.triples, at) {
    collect_from_planes(plane_rows(at, field));
  }
  barrier();
}

/* Adds the means' products to the deviations, if there are any. Those may be kept, as [coefficient][field]. With a
 * `reach`, they are extrapolated so far from the kept ones. */
PHASE void finish_product(block *at, const tw_launch *launch, product of, vec *kept, real reach) {
  UNROLL_NEVER for (int which = 0; which < of.triples; which++) {
    const matrix mean = load_symmetric(general_rows(at, TW_MEANS + 6 * (of.first + which)));
    const vec *given = ROWS_FROM(of.given, 3 * which * AREA_ROWS), *found = plane_rows(at, 3 * which);
    vec *out = ROWS_FROM(of.out, 3 * which * of.stride);
    EACH_TASK (p, COEFFICIENTS, at) {
      triple u = launch->traits.metrics ? load_triple(ROWS_FROM(found, p), PLANES_ROWS) : no_triple();
      if (reach != 0) {
        const triple start = load_triple(ROWS_FROM(kept, p * FIELDS + 3 * which), 1);
        u = add_scaled(start, ALL(reach), add_scaled(u, ALL(-1), start));
      } else if (kept)
        store_triple(ROWS_FROM(kept, p * FIELDS + 3 * which), 1, u);
      store_triple(ROWS_FROM(out, p), of.stride, add_product(u, &mean, load_triple(ROWS_FROM(given, p), AREA_ROWS)));
    }
  }
  barrier();
}

INLINE void apply_metrics(block *at, const tw_launch *launch, product of, vec *kept, real reach) {
  if (launch->traits.metrics && reach == 0) find_deviations(at, launch, of);
  finish_product(at, launch, of, kept, reach);
}

#endif
