#include "mesh/curved.h"

#include "mesh/geometry.h"

#include <math.h>

static const double straightness = 1e-7; /* of the longest edge */

static const double *node_of(const tw_mesh *mesh, int64_t element, int count, int node) {
  return mesh->node ? mesh->node[element * count + node] : mesh->position[mesh->corner[element][node]];
}

/* Looks at the nodes that have no weight on `corner`, or at all if that is -1. */
static bool has_displaced_node(const tw_mesh *mesh, int64_t element, int corner) {
  if (!mesh->node) return false;
  const int order = mesh->geometric_order, count = tw_node_count(mesh->dimension, order);
  const double allowed =
      straightness * tw_element_longest_edge(mesh, element) + 16 * tw_element_rounding(mesh, element);
  for (int node = 0; node < count; node++) {
    int weight[4];
    tw_node_weights(mesh->dimension, order, node, weight);
    if (corner >= 0 && weight[corner]) continue;
    double barycentric[4] = {0}, straight[3];
    for (int i = 0; i <= mesh->dimension; i++) barycentric[i] = (double)weight[i] / order;
    tw_element_point(mesh, element, barycentric, straight);
    for (int c = 0; c < 3; c++)
      if (fabs(node_of(mesh, element, count, node)[c] - straight[c]) > allowed) return true;
  }
  return false;
}

bool tw_element_is_curved(const tw_mesh *mesh, int64_t element) { return has_displaced_node(mesh, element, -1); }
bool tw_face_is_curved(const tw_mesh *mesh, int64_t element, int face) {
  return has_displaced_node(mesh, element, face);
}

/* A node's Lagrange polynomial is a product of one factor for each corner, which has roots at the lesser weights. */
void tw_find_node_shapes(const tw_mesh *mesh, const double barycentric[4], tw_node_shapes *shapes) {
  const int order = mesh->geometric_order, corners = mesh->dimension + 1;
  double factor[4][TW_MAX_GEOMETRIC_ORDER + 1] = {{1}, {1}, {1}, {1}}, slope[4][TW_MAX_GEOMETRIC_ORDER + 1] = {{0}};
  for (int i = 0; i < corners; i++)
    for (int w = 1; w <= order; w++) {
      const double root = (order * barycentric[i] - (w - 1)) / w;
      factor[i][w] = factor[i][w - 1] * root;
      slope[i][w] = slope[i][w - 1] * root + factor[i][w - 1] * order / w;
    }
  shapes->count = tw_node_count(mesh->dimension, order);
  for (int node = 0; node < shapes->count; node++) {
    int weight[4];
    tw_node_weights(mesh->dimension, order, node, weight);
    double value = 1, partial[4] = {1, 1, 1, 1};
    for (int i = 0; i < corners; i++) {
      value *= factor[i][weight[i]];
      for (int j = 0; j < corners; j++) partial[j] *= (i == j ? slope : factor)[i][weight[i]];
    }
    shapes->of[node][0] = value;
    for (int i = 1; i < 4; i++) shapes->of[node][i] = i < corners ? partial[i] - partial[0] : 0;
  }
}

void tw_map_point(const tw_mesh *mesh, int64_t element, const tw_node_shapes *shapes, double point[3],
                  double tangents[3][3]) {
  const double *origin = node_of(mesh, element, shapes->count, 0);
  double sum[3][4] = {{0}};
  for (int node = 1; node < shapes->count; node++) {
    const double *position = node_of(mesh, element, shapes->count, node);
    for (int c = 0; c < 3; c++)
      for (int i = 0; i < 4; i++) sum[c][i] += shapes->of[node][i] * (position[c] - origin[c]);
  }
  for (int c = 0; c < 3; c++) {
    point[c] = origin[c] + sum[c][0];
    for (int i = 0; i < 3; i++) tangents[i][c] = sum[c][i + 1];
  }
  if (mesh->dimension == 2) tangents[2][2] = 1;
}
