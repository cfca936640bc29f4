#include "physics/media.h"

#include "physics/groups.h"

#include <math.h>

static bool equal_materials(const void *value, const void *other) {
  const tw_case_material *a = value, *b = other;
  return a->epsilon[0][0] == b->epsilon[0][0] && a->mu[0][0] == b->mu[0][0];
}

tw_status tw_bind_media(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_medium **media) {
  static const tw_assignment_kind kind = {"region", "Its regions", "materials", equal_materials};
  static const tw_case_material vacuum = {.epsilon = {{1}}, .mu = {{1}}};
  tw_assignment *assignments;
  TW_NEW(pool, assignments, problem->material_count);
  for (int i = 0; i < problem->material_count; i++)
    assignments[i] = (tw_assignment){problem->materials[i].group, problem->materials[i].place, &problem->materials[i]};
  const void **given;
  TW_TRY(tw_assign_groups(pool, &mesh->regions, &kind, assignments, problem->material_count, &given));
  TW_NEW(pool, *media, mesh->regions.label_count);
  for (int label = 0; label < mesh->regions.label_count; label++) {
    const tw_case_material *material = given[label] ? given[label] : &vacuum;
    const double epsilon = material->epsilon[0][0], mu = material->mu[0][0];
    (*media)[label] = (tw_medium){.epsilon = {{epsilon}, {0, epsilon}, {0, 0, epsilon}},
                                  .mu = {{mu}, {0, mu}, {0, 0, mu}},
                                  .isotropic = true,
                                  .least_epsilon = epsilon,
                                  .least_mu = mu,
                                  .speed = 1 / sqrt(epsilon * mu),
                                  .impedance = sqrt(tw_is_dual(problem, mesh) ? epsilon / mu : mu / epsilon)};
  }
  return TW_OK;
}
