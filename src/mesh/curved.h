/* The map from barycentric coordinates to space, on elements that may be curved.
 *
 * A curved element is its straight twin, deformed. A is that deformation's gradient: it takes the twin's edges to the
 * tangents. */
#ifndef TW_MESH_CURVED_H
#define TW_MESH_CURVED_H

#include "mesh/lattice.h"
#include "mesh/mesh.h"

/* Whether nodes lie off the straight twin's, by more than a file's digits explain. */
bool tw_element_is_curved(const tw_mesh *mesh, int64_t element);
bool tw_face_is_curved(const tw_mesh *mesh, int64_t element, int face);

/* Each node's weight in the position at one point, and in the three tangents there. It serves all elements. */
typedef struct {
  int count;
  double of[TW_MAX_NODES][4];
} tw_node_shapes;

void tw_find_node_shapes(const tw_mesh *mesh, const double barycentric[4], tw_node_shapes *shapes);
/* The tangents are as tw_element_edges, which they equal on a straight element. */
void tw_map_point(const tw_mesh *mesh, int64_t element, const tw_node_shapes *shapes, double point[3],
                  double tangents[3][3]);

#endif
