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

/* Taylor term k is `factor` times the rate of term k - 1. Each lacks its degree as a factor, which elevation supplies.
 */
PHASE void take_term(block *at, int k, real factor) {
  const metric m = load_metric(at, factor);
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

/* The weighted sum of the terms from `first` to `last`, by Horner's rule in degree elevation. It takes the first's
 * place. */
INLINE void add_up_terms(block *at, vec *rows, int first, int last, const real weight[5]) {
  vec sum[5][COEFFICIENTS];
  UNROLLED (p, COEFFICIENTS) {
    UNROLLED (n, 5) {
      const int k = 4 - n;
      if (k > last || p >= COUNT(ORDER - k)) continue;
      sum[k][p] = k < first ? NOTHING : weight[k] * ROW(rows, term_row(k) + p);
      if (k < last) sum[k][p] = add_elevated(sum[k][p], sum[k + 1], ORDER - k, p);
    }
    ROW(rows, term_row(first) + p) = sum[0][p];
    fetch_ahead(at, p % 8 == 0);
  }
}

/* Adds whole + early / 2^k times each term k to the fields. */
PHASE void sum_terms(block *at, real whole, real early) {
  const real weight[5] = {1, whole + early / 2, whole + early / 4, whole + early / 8};
  EACH_SHARE (round, field, FIELDS, at) {
    add_up_terms(at, field_rows(at, field), 0, TERMS, weight);
  }
}

/* The rate of each term is the next one. So with one more, they give the fields' change over dt, in the curls' rows. */
PHASE void sum_changes(block *at) {
  real weight[5] = {0, 0, 0, 0, 1};
  UNROLLED (k, 3) {
    weight[k + 1] = (real)(1 / tw_expansion_factor(ORDER, true, 2 - k));
  }
  EACH_FIELD_BESIDE_FACES (field, at) {
    add_up_terms(at, field_rows(at, field), 1, ORDER < 4 ? ORDER : 4, weight);
  }
}

PHASE void take_curls(block *at) {
  /* Where there are enough workers, those of the faces are left to them. */
  enum { SPARED = WORKERS >= 2 * FACE_TASKS ? FACE_TASKS : 0 };
  if (WORKER(at) < SPARED) return;
  EACH_TASK_OF (p, OFF_FACE, WORKER(at) - SPARED, WORKERS - SPARED) {
    store_fields(ROWS_FROM(at->scratch, CURL_ROW + p), AREA_ROWS, curls_at(at->scratch, p));
    fetch_ahead(at, 1);
  }
}

/* Brings the curls to the full degree, and supplies the factor that curls_at leaves out. */
PHASE void elevate_curls(block *at) {
  EACH_FIELD_BESIDE_FACES (field, at) {
    vec *rows = ROWS_FROM(field_rows(at, field), CURL_ROW), curl[OFF_FACE];
    UNROLLED (p, COEFFICIENTS) {
      if (p < OFF_FACE) curl[p] = ROW(rows, p);
      ROW(rows, p) = add_elevated(NOTHING, curl, ORDER, p);
      fetch_ahead(at, p % 16 == 0);
    }
  }
}

#endif
