#include "output/losses.h"

#include "base/comm.h"

static bool medium_absorbs(const tw_medium *medium) {
  bool absorbs = medium->conductor || medium->current.direct > 0;
  for (int i = 0; i < medium->current.count; i++) absorbs |= medium->current.variable[i].decay > 0;
  return absorbs;
}

static bool wall_absorbs(const tw_wall *wall) { return wall->given && wall->kind != TW_PEC && wall->kind != TW_PMC; }

tw_status tw_find_losses(const tw_scene *scene, bool *has_losses) {
  const tw_mesh *mesh = scene->mesh;
  const tw_physics *physics = tw_solver_physics(scene->solver);
  bool absorbs = scene->problem->pml.region || scene->problem->port_count;
  for (int64_t element = 0; element < mesh->element_count && !absorbs; element++) {
    absorbs = medium_absorbs(&physics->media[mesh->region_label[element]]);
    for (int face = 0; face <= mesh->dimension; face++)
      absorbs |= wall_absorbs(&physics->walls[mesh->face_label[element][face]]);
  }
  int64_t ranks = absorbs;
  TW_TRY(tw_sum(scene->context, &ranks, 1));
  *has_losses = ranks > 0;
  return TW_OK;
}
