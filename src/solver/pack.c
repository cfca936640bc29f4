/* What kernels know of each element's shape, material and faces. */
#include "solver/pack.h"

#include "mesh/geometry.h"
#include "solver/shape.h"
#include "solver/sides.h"

/* Orthogonalising the edges gives the factors of their Gram matrix without forming it. Overwrites the edges. */
static void pack_metric(const tw_packing *p, double edges[3][3]) {
  const double scale = tw_medium_of(p->solver, p->element)->speed / tw_determinant(edges);
  double lower[3][3];
  tw_orthogonalise(edges, lower);
  for (int i = 0; i < 3; i++) tw_put_row(p, TW_D0 + i, scale * tw_dot(edges[i], edges[i]));
  for (int j = 1; j < p->solver->mesh->dimension; j++)
    for (int i = 0; i < j; i++) tw_put_row(p, TW_L10 + i + j - 1, lower[j][i]);
}

static void pack_face(const tw_packing *p, int face, double edges[3][3]) {
  const int dimension = p->solver->mesh->dimension;
  const tw_face_frame frame = tw_frame_of_face(dimension, face, edges);
  tw_put_row(p, TW_FACE_ROW(dimension, face, TW_STRETCH), frame.stretch);
  tw_put_row(p, TW_FACE_ROW(dimension, face, TW_INVERSE_STRETCH), 1 / frame.stretch);
  if (dimension == 3) tw_put_row(p, TW_FACE_ROW(dimension, face, TW_SHEAR), frame.shear);
  const tw_side side = tw_meet_side(p->solver, 4 * p->element + face);
  const tw_face_kind kind = side.loaded ? TW_FACE_MIXED : side.kind;
  const double coupling =
      tw_face_coupling(&side.wall, kind, side.own->impedance, side.beyond ? side.beyond->impedance : 0);
  tw_put_row(p, TW_FACE_ROW(dimension, face, TW_COUPLING), kind == TW_FACE_CLOSED ? -coupling : coupling);
}

static tw_packing packing_of(const tw_solver *solver, const tw_cohort *cohort, void *geometry, int64_t element) {
  return (tw_packing){solver, cohort, geometry, element,
                      tw_first_index(cohort, solver->place_of[element], cohort->arrays.rows.geometry)};
}

/* An empty place has no geometry, so its fields stay zero. */
static void pack_cohort(const tw_solver *solver, const tw_cohort *cohort, void *geometry) {
#pragma omp parallel for num_threads(solver->plan.threads)
  for (int64_t place = cohort->first_place; place < cohort->first_place + cohort->blocks * cohort->lanes; place++) {
    if (solver->element_at[place] < 0) continue;
    tw_prefetch_place(solver, place);
    const tw_packing p = packing_of(solver, cohort, geometry, solver->element_at[place]);
    double edges[3][3];
    tw_scaled_edges(solver, p.element, edges);
    for (int face = 0; face <= solver->mesh->dimension; face++) pack_face(&p, face, edges);
    if (cohort->arrays.traits.general)
      tw_pack_general(&p);
    else
      pack_metric(&p, edges);
  }
  const tw_drive *drive = &solver->physics.drive;
  for (int64_t i = 0; i < drive->current_count; i++) {
    if (solver->cohort_of[drive->current_element[i]] != cohort - solver->cohorts) continue;
    const tw_packing p = packing_of(solver, cohort, geometry, drive->current_element[i]);
    tw_pack_currents(&p, drive->current + i * drive->current_signals * 3 * solver->plan.coefficients);
  }
}

tw_status tw_pack_elements(tw_solver *solver) {
  for (int i = 0; i < solver->cohort_count; i++) {
    tw_cohort *cohort = &solver->cohorts[i];
    const size_t bytes = cohort->blocks * cohort->arrays.rows.geometry * tw_row_bytes(solver, cohort);
    tw_mirror geometry;
    TW_TRY(tw_draft_allocate(solver->backend, bytes, &geometry));
    pack_cohort(solver, cohort, geometry.host);
    cohort->arrays.geometry = geometry.kernel;
    TW_TRY(tw_draft_publish(solver->backend, &geometry, bytes));
  }
  return TW_OK;
}
