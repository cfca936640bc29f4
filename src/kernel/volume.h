/* The phases that stay inside an element: curls, and the expansion in time. */
#ifndef TW_KERNEL_VOLUME_H
#define TW_KERNEL_VOLUME_H

#include "kernel/pointwise.h"

enum { CURL_ROW = COEFFICIENTS }; /* of an area */

/* Coefficient p of the curls of the polynomials at `rows`, over their degree. It belongs to the degree below. */
INLINE fields curls_at(const vec *rows, int p) {
  const fields here = load_fields(ROWS_FROM(rows, p), AREA_ROWS);
  fields curls = no_fields();
  UNROLLED (axis, DIMENSION) {
    const fields ahead = load_fields(ROWS_AT(rows, raised_offset[p][axis]), AREA_ROWS);
    UNROLLED (half, 2) {
      const int next = 3 * half + (axis + 1) % 3, last = 3 * half + (axis + 2) % 3;
      curls.of[(last + 3) % 6] += ahead.of[next] - here.of[next];
      curls.of[(next + 3) % 6] -= ahead.of[last] - here.of[last];
    }
  }
  return curls;
}

/* Taylor term k is `factor` times the rate of term k - 1. */
PHASE void take_term(block *at, int k, real factor) {
  const metric m = load_metric(at, factor * (real)(ORDER - k + 1));
  const vec *from = ROWS_FROM(at->scratch, term_row(k - 1));
  vec *to = ROWS_FROM(at->scratch, term_row(k));
  EACH_TASK (p, COUNT(ORDER - k), at) {
    store_fields(ROWS_FROM(to, p), AREA_ROWS, covariant(m, add_rates(no_fields(), m, curls_at(from, p))));
    fetch_ahead(at, 1);
  }
}

/* The terms of the mean over dt. */
INLINE void take_terms(block *at, real dt, bool stepping) {
  UNROLLED (k, TERMS) {
    take_term(at, k + 1, dt * (real)tw_expansion_factor(ORDER, stepping, 2 - k));
    barrier();
  }
}

/* Adds whole + early / 2^k times each term k to the fields, by Horner's rule in degree elevation. */
PHASE void sum_terms(block *at, real whole, real early) {
  EACH_SHARE (round, field, FIELDS, at) {
    vec *rows = field_rows(at, field), sum[TERMS + 1][COEFFICIENTS];
    UNROLLED (p, COEFFICIENTS) {
      UNROLLED (n, TERMS + 1) {
        const int k = TERMS - n;
        if (p >= COUNT(ORDER - k)) continue;
        sum[k][p] = (k ? whole + early / (real)(1 << k) : 1) * ROW(rows, term_row(k) + p);
        if (n > 0) sum[k][p] = add_elevated(sum[k][p], sum[k + 1], ORDER - k, p);
      }
      ROW(rows, p) = sum[0][p];
      fetch_ahead(at, p % 8 == 0);
    }
  }
}

PHASE void take_curls(block *at) {
  EACH_TASK (p, OFF_FACE, at) {
    store_fields(ROWS_FROM(at->scratch, CURL_ROW + p), AREA_ROWS, curls_at(at->scratch, p));
    fetch_ahead(at, 1);
  }
}

/* Brings the curls to the full degree, and supplies the factor that curls_at leaves out. */
PHASE void elevate_curls(block *at) {
  EACH_SHARE (round, field, FIELDS, at) {
    vec *rows = ROWS_FROM(field_rows(at, field), CURL_ROW), curl[OFF_FACE];
    UNROLLED (p, COEFFICIENTS) {
      if (p < OFF_FACE) curl[p] = ROW(rows, p);
      ROW(rows, p) = add_lowered(p < OFF_FACE ? (real)(ORDER - grade(p)) * curl[p] : NOTHING, 1, curl, p);
      fetch_ahead(at, p % 16 == 0);
    }
  }
}

#endif
