/* The map from barycentric coordinates to space, on elements that may be curved.
 *
 * A curved element is its straight twin, deformed. A is that deformation's gradient: it takes the twin's edges to the
 * tangents. */
#ifndef TW_MESH_CURVED_H
#define TW_MESH_CURVED_H

#include "basis/points.h"
#include "mesh/lattice.h"
#include "mesh/mesh.h"

/* Whether nodes lie off the straight twin's, by more than a file's digits explain. */
bool tw_element_is_curved(const tw_mesh *mesh, int64_t element);
bool tw_face_is_curved(const tw_mesh *mesh, int64_t element, int face);
/* Bounds how far, along any axis, a point lies from its place in the straight twin. */
double tw_element_bulge(const tw_mesh *mesh, int64_t element);

/* Each node's weight in the position at one point, and in the three tangents there. It serves all elements. */
typedef struct {
  int count;
  double of[TW_MAX_NODES][4];
} tw_node_shapes;

void tw_find_node_shapes(const tw_mesh *mesh, const double barycentric[4], tw_node_shapes *shapes);
/* The tangents are as tw_element_edges, which they equal on a straight element. */
void tw_map_point(const tw_mesh *mesh, int64_t element, const tw_node_shapes *shapes, double point[3],
                  double tangents[3][3]);
/* The position alone, for a point that is used once. */
void tw_true_point(const tw_mesh *mesh, int64_t element, const double barycentric[4], double point[3]);

/* The shapes at each of a set of points. The pool owns *shapes. */
tw_status tw_list_node_shapes(tw_pool *pool, const tw_mesh *mesh, const tw_points *points, tw_node_shapes **shapes);
/* Their positions in an element. For a quadrature, `measure` is each one's part of the volume; it may be NULL. */
void tw_map_points(const tw_mesh *mesh, int64_t element, const tw_points *points, const tw_node_shapes *shapes,
                   double (*positions)[3], double *measure);

#endif
