#include "output/spectral/sides.h"

#include "mesh/geometry.h"
#include "physics/groups.h"

tw_status tw_sides_add(tw_pool *pool, tw_sides *sides, int64_t side, int sign) {
  TW_RESERVE(pool, sides->item, sides->capacity, sides->count + 1);
  sides->item[sides->count++] = (tw_signed_side){side, sign};
  return TW_OK;
}

tw_flat_side tw_flatten_side(const tw_mesh *mesh, int64_t side) {
  tw_flat_side flat;
  double a[3], b[3];
  flat.handedness = tw_side_frame(mesh, side, flat.corner, a, b);
  tw_cross(a, b, flat.outward);
  for (int c = 0; c < 3; c++) flat.outward[c] *= flat.handedness;
  return flat;
}

tw_status tw_look_beyond(tw_pool *pool, tw_scene *scene) {
  if (scene->label_beyond) return TW_OK;
  TW_NEW(pool, scene->label_beyond, scene->mesh->element_count);
  return tw_find_labels_beyond(pool, scene->mesh, scene->label_beyond);
}

tw_side_view tw_view_side(const tw_scene *scene, int64_t side) {
  const tw_mesh *mesh = scene->mesh;
  const tw_physics *physics = tw_solver_physics(scene->solver);
  const int64_t element = side / 4, face = side % 4;
  const bool inner = mesh->neighbour[element][face] != TW_NO_NEIGHBOUR;
  const int beyond = scene->label_beyond[element][face];
  const tw_wall *wall = &physics->walls[mesh->face_label[element][face]];
  return (tw_side_view){&physics->media[mesh->region_label[element]], inner ? &physics->media[beyond] : NULL,
                        tw_in_pml(&physics->pml, mesh, element),
                        inner && physics->pml.holds && physics->pml.holds[beyond],
                        tw_kind_of_face(wall, inner) == TW_FACE_OPEN ? NULL : wall};
}

static bool always_equal(const void *value, const void *other) { return value == other; }

tw_status tw_labels_of_group(tw_pool *pool, const tw_mesh *mesh, const char *group, tw_place place, bool **holds) {
  static const tw_assignment_kind kind = {"face group", "Its face groups", "outputs", always_equal};
  const void **given;
  TW_TRY(tw_assign_groups(pool, &mesh->face_groups, &kind, &(tw_assignment){group, place, group}, 1, &given));
  TW_NEW(pool, *holds, mesh->face_groups.label_count);
  for (int label = 0; label < mesh->face_groups.label_count; label++) (*holds)[label] = given[label];
  return TW_OK;
}

tw_status tw_sides_of_group(tw_pool *pool, tw_scene *scene, const char *group, tw_place place, tw_sides *sides) {
  const tw_mesh *mesh = scene->mesh;
  bool *holds;
  TW_TRY(tw_look_beyond(pool, scene));
  TW_TRY(tw_labels_of_group(pool, mesh, group, place, &holds));
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++)
      if (holds[mesh->face_label[element][face]] && !tw_view_side(scene, 4 * element + face).medium->conductor)
        TW_TRY(tw_sides_add(pool, sides, 4 * element + face, -1));
  return TW_OK;
}
