#include "mesh/geometry.h"

#include "mesh/extent.h"
#include "mesh/lattice.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void tw_element_edges(const tw_mesh *mesh, int64_t element, double edges[3][3]) {
  const int64_t *corner = mesh->corner[element];
  for (int i = 0; i < 3; i++)
    for (int c = 0; c < 3; c++)
      edges[i][c] = i < mesh->dimension ? mesh->position[corner[i + 1]][c] - mesh->position[corner[0]][c] : c == i;
}

void tw_element_points(const tw_mesh *mesh, int64_t element, const double (*barycentric)[4], int count,
                       double (*points)[3]) {
  double edges[3][3], origin[3];
  tw_element_edges(mesh, element, edges);
  memcpy(origin, mesh->position[mesh->corner[element][0]], sizeof origin);
  for (int i = 0; i < count; i++) {
    const double first = barycentric[i][1], second = barycentric[i][2];
    const double last = mesh->dimension == 3 ? barycentric[i][3] : 0;
    for (int c = 0; c < 3; c++)
      points[i][c] = origin[c] + (first * edges[0][c] + second * edges[1][c] + last * edges[2][c]);
  }
}

void tw_element_point(const tw_mesh *mesh, int64_t element, const double barycentric[4], double point[3]) {
  tw_element_points(mesh, element, (const double(*)[4])barycentric, 1, (double(*)[3])point);
}

void tw_element_centre(const tw_mesh *mesh, int64_t element, double centre[3]) {
  const double share = 1.0 / (mesh->dimension + 1);
  tw_element_point(mesh, element, (double[4]){share, share, share, share}, centre);
}

double tw_element_volume(const tw_mesh *mesh, int64_t element) {
  double edges[3][3];
  tw_element_edges(mesh, element, edges);
  return fabs(tw_determinant(edges)) / (mesh->dimension == 3 ? 6 : 2);
}

void tw_element_frame(const tw_mesh *mesh, int64_t element, tw_frame *frame) {
  double edges[3][3];
  tw_element_edges(mesh, element, edges);
  *frame = (tw_frame){.corners = mesh->dimension + 1};
  memcpy(frame->origin, mesh->position[mesh->corner[element][0]], sizeof frame->origin);
  const double scale = 1 / tw_determinant(edges);
  for (int i = 0; i < 3 && i < mesh->dimension; i++) {
    double *gradient = frame->gradient[i + 1];
    tw_cross(edges[(i + 1) % 3], edges[(i + 2) % 3], gradient);
    for (int c = 0; c < 3; c++) {
      gradient[c] *= scale;
      frame->gradient[0][c] -= gradient[c];
    }
  }
}

/* 1 / r is the sum of 1 / height over the faces. */
double tw_element_inradius(const tw_mesh *mesh, int64_t element) {
  tw_frame frame;
  tw_element_frame(mesh, element, &frame);
  double sum = 0;
  for (int f = 0; f < 4; f++) sum += sqrt(tw_dot(frame.gradient[f], frame.gradient[f]));
  return 1 / sum;
}

double tw_element_mean_edge(const tw_mesh *mesh, int64_t element) {
  double sum = 0;
  for (int i = 1; i <= mesh->dimension; i++)
    for (int j = 0; j < i; j++) {
      const double *a = mesh->position[mesh->corner[element][i]], *b = mesh->position[mesh->corner[element][j]];
      sum += hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
    }
  return sum / (mesh->dimension == 3 ? 6 : 3);
}

double tw_element_longest_edge(const tw_mesh *mesh, int64_t element) {
  double longest = 0;
  for (int i = 1; i <= mesh->dimension; i++)
    for (int j = 0; j < i; j++) {
      const double *a = mesh->position[mesh->corner[element][i]], *b = mesh->position[mesh->corner[element][j]];
      const double edge[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
      longest = tw_greater(longest, tw_dot(edge, edge));
    }
  return sqrt(longest);
}

double tw_element_rounding(const tw_mesh *mesh, int64_t element) {
  double farthest = 0;
  for (int i = 0; i <= mesh->dimension; i++)
    for (int c = 0; c < 3; c++) farthest = tw_greater(farthest, fabs(mesh->position[mesh->corner[element][i]][c]));
  return DBL_EPSILON * farthest;
}

tw_whereabouts tw_element_place(const tw_mesh *mesh, int64_t element) {
  double centre[3];
  tw_element_centre(mesh, element, centre);
  tw_whereabouts place;
  snprintf(place.text, sizeof place.text, "element %" PRId64 " near (%.7g, %.7g, %.7g)", mesh->element_number[element],
           centre[0], centre[1], centre[2]);
  return place;
}

void tw_mesh_bounds(const tw_mesh *mesh, double min[3], double max[3]) {
  tw_extent extent = tw_empty_extent();
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++) tw_extend(&extent, mesh->position[vertex]);
  const int64_t nodes =
      mesh->node ? mesh->element_count * tw_coefficient_count(mesh->dimension, mesh->geometric_order) : 0;
  for (int64_t node = 0; node < nodes; node++) tw_extend(&extent, mesh->node[node]);
  memcpy(min, extent.min, sizeof extent.min);
  memcpy(max, extent.max, sizeof extent.max);
}

double tw_mesh_volume(const tw_mesh *mesh) {
  long double volume = 0;
  for (int64_t element = 0; element < mesh->element_count; element++) volume += tw_element_volume(mesh, element);
  return (double)volume;
}
