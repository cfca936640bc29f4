#include "output/spectral/sides.h"

#include "mesh/geometry.h"
#include "mesh/route.h"
#include "physics/groups.h"

#include <string.h>

tw_status tw_sides_add(tw_pool *pool, tw_sides *sides, int64_t side, int sign) {
  TW_RESERVE(pool, sides->item, sides->capacity, sides->count + 1);
  sides->item[sides->count++] = (tw_signed_side){side, sign};
  return TW_OK;
}

static tw_status ask_other_ranks(tw_pool *pool, const tw_mesh *mesh, int32_t (*beyond)[4]) {
  struct question {
    int64_t rank, element, side, label;
  } *questions = NULL;
  int64_t count = 0, capacity = 0;
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++) {
      if (mesh->neighbour[element][face] == TW_NO_NEIGHBOUR) continue;
      const int64_t other = mesh->neighbour[element][face] / 4, own = other - mesh->first_element;
      if (own >= 0 && own < mesh->element_count) {
        beyond[element][face] = mesh->region_label[own];
        continue;
      }
      TW_RESERVE(pool, questions, capacity, count + 1);
      questions[count++] = (struct question){tw_element_rank(mesh, other), other, 4 * element + face, 0};
    }
  tw_route route;
  TW_TRY(tw_route_out(pool, TW_TO_RANK, questions, count, sizeof *questions, &route));
  struct question *asked = route.arrived.items;
  for (int64_t i = 0; i < route.arrived.count; i++)
    asked[i].label = mesh->region_label[asked[i].element - mesh->first_element];
  TW_TRY(tw_route_back(&route));
  for (int64_t i = 0; i < count; i++)
    beyond[questions[i].side / 4][questions[i].side % 4] = (int32_t)questions[i].label;
  tw_pool_release(pool, questions);
  return TW_OK;
}

tw_status tw_look_beyond(tw_pool *pool, tw_scene *scene) {
  if (scene->label_beyond) return TW_OK;
  TW_NEW(pool, scene->label_beyond, scene->mesh->element_count);
  return ask_other_ranks(pool, scene->mesh, scene->label_beyond);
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

int tw_side_frame(const tw_mesh *mesh, int64_t side, double corners[3][3], double a[3], double b[3]) {
  const int64_t *corner = mesh->corner[side / 4];
  const int face = (int)(side % 4);
  for (int i = 0; i < mesh->dimension; i++)
    memcpy(corners[i], mesh->position[corner[tw_face_corner(face, i)]], sizeof corners[i]);
  if (mesh->dimension == 2) memcpy(corners[2], corners[1], sizeof corners[2]);
  double inward[3], normal[3];
  for (int c = 0; c < 3; c++) {
    a[c] = corners[1][c] - corners[0][c];
    b[c] = mesh->dimension == 3 ? corners[2][c] - corners[0][c] : c == 2;
    inward[c] = mesh->position[corner[face]][c] - corners[0][c];
  }
  tw_cross(a, b, normal);
  return tw_dot(normal, inward) < 0 ? 1 : -1;
}
