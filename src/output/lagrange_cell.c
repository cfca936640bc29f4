/* VTK lists a simplex's corners, then the inside of each edge, then that of each face, then its own. The inside of a
 * face or of the cell is again a simplex, of a lower order, and is listed by the same rule. */
#include "output/lagrange_cell.h"

#include "basis/bernstein.h"

/* A triangle has the first three edges. */
static const int edge_corners[6][2] = {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}};
static const int face_corners[4][3] = {{0, 1, 3}, {2, 3, 1}, {0, 3, 2}, {0, 2, 1}};

/* The lattice points whose exponents are `base` plus `order` shared among some corners. */
typedef struct {
  int dimension; /* of the element */
  int corner_count, corner[4];
  int order, base[4];
} sublattice;

static sublattice inside_of(sublattice simplex) {
  for (int i = 0; i < simplex.corner_count; i++) simplex.base[simplex.corner[i]]++;
  simplex.order -= simplex.corner_count;
  return simplex;
}

static int point_on_edge(sublattice simplex, int from, int to, int distance) {
  simplex.base[simplex.corner[from]] += simplex.order - distance;
  simplex.base[simplex.corner[to]] += distance;
  return tw_coefficient_index(simplex.dimension, simplex.base);
}

/* These two return the end of what they listed. */
static int *list_corners_and_edges(sublattice simplex, int *points) {
  const int corner_count = simplex.order == 0 ? 1 : simplex.corner_count;
  for (int corner = 0; corner < corner_count; corner++) *points++ = point_on_edge(simplex, corner, corner, 0);
  for (int edge = 0; edge < corner_count * (corner_count - 1) / 2; edge++)
    for (int distance = 1; distance < simplex.order; distance++)
      *points++ = point_on_edge(simplex, edge_corners[edge][0], edge_corners[edge][1], distance);
  return points;
}

static int *list_inside_of_face(sublattice cell, int face, int *points) {
  sublattice triangle = cell;
  triangle.corner_count = 3;
  for (int i = 0; i < 3; i++) triangle.corner[i] = cell.corner[face_corners[face][i]];
  for (triangle = inside_of(triangle); triangle.order >= 0; triangle = inside_of(triangle))
    points = list_corners_and_edges(triangle, points);
  return points;
}

void tw_lagrange_cell_nodes(int dimension, int order, const int corners[4], int *lattice_points) {
  sublattice cell = {dimension, dimension + 1, {corners[0], corners[1], corners[2], corners[3]}, order, {0}};
  for (; cell.order >= 0; cell = inside_of(cell)) {
    lattice_points = list_corners_and_edges(cell, lattice_points);
    for (int face = 0; dimension == 3 && face < 4; face++)
      lattice_points = list_inside_of_face(cell, face, lattice_points);
  }
}
