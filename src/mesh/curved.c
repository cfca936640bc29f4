#include "mesh/curved.h"

#include "base/vector.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"

#include <math.h>

static const double straightness = 1e-7; /* of the longest edge */

/* How far, along any axis, nodes lie from the straight twin's. Looks at those that have no weight on `corner`, or at
 * all if that is -1. */
static double displacement(const tw_mesh *mesh, int64_t element, int corner) {
  const int order = mesh->geometric_order, count = tw_coefficient_count(mesh->dimension, order);
  const double *origin = mesh->position[mesh->corner[element][0]], spacing = 1.0 / order;
  double edges[3][3], farthest = 0;
  tw_element_edges(mesh, element, edges);
  int weight[4] = {order};
  for (int node = 0; node < count; node++, tw_next_node(mesh->dimension, weight))
    for (int c = 0; c < 3 && (corner < 0 || !weight[corner]); c++) {
      const double straight = spacing * (weight[1] * edges[0][c] + weight[2] * edges[1][c] + weight[3] * edges[2][c]);
      farthest = tw_greater(farthest, fabs(mesh->node[element * count + node][c] - origin[c] - straight));
    }
  return farthest;
}

static bool has_displaced_node(const tw_mesh *mesh, int64_t element, int corner) {
  return mesh->node && displacement(mesh, element, corner) > straightness * tw_element_longest_edge(mesh, element) +
                                                                 16 * tw_element_rounding(mesh, element);
}

/* The Lebesgue constant of equally spaced nodes is under 5, up to order 4. */
double tw_element_bulge(const tw_mesh *mesh, int64_t element) {
  return mesh->node ? 5 * displacement(mesh, element, -1) : 0;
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
  shapes->count = tw_coefficient_count(mesh->dimension, order);
  int weight[4] = {order};
  for (int node = 0; node < shapes->count; node++, tw_next_node(mesh->dimension, weight)) {
    const double a = factor[0][weight[0]], b = factor[1][weight[1]], c = factor[2][weight[2]], d = factor[3][weight[3]];
    const double along_first = slope[0][weight[0]] * b * (c * d);
    shapes->of[node][0] = a * b * (c * d);
    shapes->of[node][1] = a * slope[1][weight[1]] * (c * d) - along_first;
    shapes->of[node][2] = a * b * slope[2][weight[2]] * d - along_first;
    shapes->of[node][3] = corners == 4 ? a * b * c * slope[3][weight[3]] - along_first : 0;
  }
}

/* sum[c][i] is that of the nodes' offsets from the first along axis c, times their shapes i. */
TW_WIDE static void weigh_nodes(double (*node)[3], const tw_node_shapes *shapes, double sum[restrict 3][4]) {
  for (int n = 1; n < shapes->count; n++)
    for (int c = 0; c < 3; c++)
#pragma omp simd
      for (int i = 0; i < 4; i++) sum[c][i] += shapes->of[n][i] * (node[n][c] - node[0][c]);
}

void tw_map_point(const tw_mesh *mesh, int64_t element, const tw_node_shapes *shapes, double point[3],
                  double tangents[3][3]) {
  if (!mesh->node) { /* the corners' shapes are the barycentric coordinates */
    const double last = mesh->dimension == 3 ? shapes->of[3][0] : 0;
    tw_element_point(mesh, element, (double[4]){shapes->of[0][0], shapes->of[1][0], shapes->of[2][0], last}, point);
    tw_element_edges(mesh, element, tangents);
    return;
  }
  double(*node)[3] = mesh->node + element * shapes->count, sum[3][4] = {{0}};
  weigh_nodes(node, shapes, sum);
  for (int c = 0; c < 3; c++) {
    point[c] = node[0][c] + sum[c][0];
    for (int i = 0; i < 3; i++) tangents[i][c] = sum[c][i + 1];
  }
  if (mesh->dimension == 2) tangents[2][2] = 1;
}

void tw_true_point(const tw_mesh *mesh, int64_t element, const double barycentric[4], double point[3]) {
  tw_node_shapes shapes;
  double tangents[3][3];
  tw_find_node_shapes(mesh, barycentric, &shapes);
  tw_map_point(mesh, element, &shapes, point, tangents);
}

tw_status tw_list_node_shapes(tw_pool *pool, const tw_mesh *mesh, const tw_points *points, tw_node_shapes **shapes) {
  TW_NEW(pool, *shapes, points->count);
  for (int i = 0; i < points->count; i++) tw_find_node_shapes(mesh, points->barycentric[i], &(*shapes)[i]);
  return TW_OK;
}

void tw_map_points(const tw_mesh *mesh, int64_t element, const tw_points *points, const tw_node_shapes *shapes,
                   double (*positions)[3], double *measure) {
  const bool curved = tw_element_is_curved(mesh, element);
  const double straight = measure ? tw_element_volume(mesh, element) : 0;
  if (!curved) tw_element_points(mesh, element, (const double(*)[4])points->barycentric, points->count, positions);
  for (int i = 0; i < points->count; i++) {
    double tangents[3][3];
    if (curved) tw_map_point(mesh, element, &shapes[i], positions[i], tangents);
    if (measure)
      measure[i] =
          points->weight[i] * (curved ? fabs(tw_determinant(tangents)) / (mesh->dimension == 3 ? 6 : 2) : straight);
  }
}
