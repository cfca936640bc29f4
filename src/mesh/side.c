#include "mesh/side.h"

#include "mesh/geometry.h"
#include "mesh/route.h"

#include <string.h>

tw_status tw_find_labels_beyond(tw_pool *pool, const tw_mesh *mesh, int32_t (*beyond)[4]) {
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

void tw_find_face_shapes(const tw_mesh *mesh, int face, const double on_face[4], tw_node_shapes *shapes) {
  double barycentric[4] = {0};
  for (int i = 0; i < mesh->dimension; i++) barycentric[tw_face_corner(face, i)] = on_face[i];
  tw_find_node_shapes(mesh, barycentric, shapes);
}

void tw_map_side_point(const tw_mesh *mesh, int64_t side, const tw_node_shapes *shapes, double position[3], double a[3],
                       double b[3]) {
  double edges[3][3], tangent[2][3];
  tw_map_point(mesh, side / 4, shapes, position, edges);
  tw_face_tangents(mesh->dimension, (int)(side % 4), edges, tangent);
  memcpy(a, tangent[0], sizeof *tangent);
  memcpy(b, tangent[1], sizeof *tangent);
}
