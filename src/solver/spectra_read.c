/* Turning the sums and peaks of spectra into fields in the case's units. */
#include "base/comm.h"
#include "basis/bernstein.h"
#include "basis/operators.h"
#include "mesh/geometry.h"
#include "solver/fields.h"
#include "solver/spectra_state.h"

#include <string.h>

/* The tangents of the straight twin go with its fields. */
static void to_tangential(const tw_spectra *s, int64_t side, const double *stored, double *out) {
  const ptrdiff_t count = s->coefficients;
  double twin[TW_FIELD_COUNT * TW_MAX_ON_FACE], edges[3][3], tangent[2][3];
  tw_to_twin(s->solver, side / 4, stored, s->coefficients, twin);
  tw_element_edges(s->solver->mesh, side / 4, edges);
  tw_face_tangents(s->solver->mesh->dimension, (int)(side % 4), edges, tangent);
  for (int i = 0; i < TW_TANGENTIAL_FIELDS; i++)
    for (int g = 0; g < count; g++) {
      const double *vector = twin + i / 2 * count * 3 + g;
      out[i * count + g] = tw_dot(tangent[i % 2], (double[]){vector[0], vector[count], vector[2 * count]});
    }
}

tw_status tw_spectra_read(tw_spectra *s, int frequency, int64_t first, int64_t count, double complex *values) {
  TW_TRY(tw_download_sums(s));
  const tw_solver *solver = s->solver;
  const int size = (s->on_faces ? TW_TANGENTIAL_FIELDS : TW_FIELD_COUNT) * s->coefficients;
#pragma omp parallel for num_threads(solver->plan.threads) if (count >= 64)
  for (int64_t item = first; item < first + count; item++) {
    double stored[TW_FIELD_COUNT * TW_MAX_COEFFICIENTS], part[2][TW_FIELD_COUNT * TW_MAX_COEFFICIENTS];
    for (int i = 0; i < 2; i++) {
      tw_get_rows(solver, 1, s->totals.host, (item * s->sampling.sums + (int64_t)2 * frequency + i) * s->sampling.words,
                  solver->plan.stored_fields, s->coefficients, stored);
      if (s->on_faces)
        to_tangential(s, s->items[item], stored, part[i]);
      else
        tw_to_cartesian(solver, s->items[item], stored, part[i]);
    }
    for (int i = 0; i < size; i++) values[(item - first) * size + i] = s->interval * CMPLX(part[0][i], part[1][i]);
  }
  return TW_OK;
}

/* A plain element's fields are products with its axes. */
tw_status tw_spectra_loudness(tw_spectra *s, double *loudness) {
  const tw_solver *solver = s->solver;
  const int fields = s->sampling.watched_words;
  const size_t bytes = (size_t)s->count * fields * s->real_bytes;
  *loudness = 0;
  if (bytes) TW_TRY(tw_mirror_download(solver->backend, &s->peaks, bytes));
  for (int64_t item = 0; item < s->count; item++) {
    double peaks[TW_FIELD_COUNT], cartesian[TW_FIELD_COUNT];
    tw_get_rows(solver, 1, s->peaks.host, item * fields, fields, 1, peaks);
    for (int i = 0; i < fields; i++) peaks[i] = sqrt(peaks[i]);
    tw_to_twin(solver, tw_element_of_item(s, item), peaks, 1, cartesian);
    *loudness +=
        tw_dot(cartesian, cartesian) + pow(solver->problem->units.impedance, 2) * tw_dot(cartesian + 3, cartesian + 3);
  }
  if (bytes) {
    memset(s->peaks.host, 0, bytes);
    TW_TRY(tw_mirror_upload(solver->backend, &s->peaks, bytes));
  }
  return tw_sum_reals(solver->context, loudness, 1);
}
