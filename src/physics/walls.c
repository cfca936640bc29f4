#include "physics/walls.h"

#include "physics/conductor.h"
#include "physics/groups.h"

static bool equal_walls(const void *value, const void *other) {
  const tw_case_boundary *a = value, *b = other;
  return a->kind == b->kind && a->resistance == b->resistance && a->conductivity == b->conductivity;
}

static tw_status fit_metal(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, const tw_case_boundary *boundary,
                           tw_filter *impedance) {
  const tw_medium metal = {.least_epsilon = 1,
                           .least_mu = 1,
                           .current.direct = tw_light_conductivity(&problem->units, boundary->conductivity)};
  tw_frequency_range range;
  TW_TRY(tw_find_frequency_range(pool->context, problem, mesh, &range));
  double error;
  TW_TRY(tw_fit_surface(pool, &metal, range, impedance, &error));
  if (error < 0.02 && isfinite(impedance->direct)) return TW_OK;
  return TW_FAIL(pool->context, TW_BAD_INPUT,
                 "%s: no filter fits this wall over the band; check its conductivity, or narrow the band",
                 boundary->place);
}

tw_status tw_bind_walls(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_wall **walls) {
  static const tw_assignment_kind kind = {"face group", "Its face groups", "walls", equal_walls};
  tw_assignment *assignments;
  TW_NEW(pool, assignments, problem->boundary_count);
  for (int i = 0; i < problem->boundary_count; i++)
    assignments[i] =
        (tw_assignment){problem->boundaries[i].group, problem->boundaries[i].place, &problem->boundaries[i]};
  const void **given;
  TW_TRY(tw_assign_groups(pool, &mesh->face_groups, &kind, assignments, problem->boundary_count, &given));
  TW_NEW(pool, *walls, mesh->face_groups.label_count);
  for (int label = 0; label < mesh->face_groups.label_count; label++) {
    const tw_case_boundary *boundary = given[label];
    (*walls)[label] = (tw_wall){.given = boundary,
                                .dual = tw_is_dual(problem, mesh),
                                .kind = boundary ? boundary->kind : TW_PEC,
                                .resistance = boundary ? boundary->resistance / problem->units.impedance : 0};
    if (boundary && boundary->kind == TW_CONDUCTING)
      TW_TRY(fit_metal(pool, problem, mesh, boundary, &(*walls)[label].impedance));
  }
  return TW_OK;
}

tw_face_kind tw_kind_of_face(const tw_wall *wall, bool inner) {
  if (inner && !wall->given) return TW_FACE_OPEN;
  return inner && wall->kind == TW_RESISTIVE ? TW_FACE_MIXED : TW_FACE_CLOSED;
}

double tw_face_coupling(const tw_wall *wall, tw_face_kind kind, double z, double z_beyond) {
  if (kind == TW_FACE_OPEN) return z / (z + z_beyond);
  if (kind == TW_FACE_MIXED || wall->kind == TW_ABSORBING) return 0.5;
  if (wall->kind == TW_PMC) return wall->dual ? 1 : 0;
  /* A perfect conductor has no resistance. The dual of a load is its inverse. */
  return wall->dual ? 1 - 1 / (1 + z * wall->resistance) : z / (z + wall->resistance);
}

/* A film is a resistor across two transmission lines, and its dual is one between them. */
void tw_face_weights(const tw_wall *wall, const double z[2], double weight[2][2]) {
  const double r = wall->resistance;
  for (int to = 0; to < 2; to++) {
    const double near = z[to], far = z[1 - to];
    const double total = r * (near + far) + (wall->dual ? 1 : near * far);
    const double passed = 2 * r * near / total;
    weight[1 - to][1 - to] = passed;
    weight[1 - to][to] = wall->dual ? 1 - passed : 2 * r * far / total - 1;
  }
}
