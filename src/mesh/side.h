/* A face as one of its elements sees it: 4 * element + face, on this rank. */
#ifndef TW_MESH_SIDE_H
#define TW_MESH_SIDE_H

#include "mesh/curved.h"

static inline int64_t tw_side_key(const tw_mesh *mesh, int64_t side, int corner) {
  return mesh->key[mesh->corner[side / 4][tw_face_corner((int)(side % 4), corner)]];
}

/* Sets the region label of each element's neighbours, where it has any. Collective. */
tw_status tw_find_labels_beyond(tw_pool *pool, const tw_mesh *mesh, int32_t (*beyond)[4]);

/* The corners of a side, and the straight twin's tangents a and b as physics/drive.h has them. Returns 1 if a x b
 * points out of the element, and else -1. */
int tw_side_frame(const tw_mesh *mesh, int64_t side, double corners[3][3], double a[3], double b[3]);

/* Those two of a face, from its element's edges or tangents. */
static inline void tw_face_tangents(int dimension, int face, double edges[3][3], double tangent[2][3]) {
  for (int t = 0; t < 2; t++)
    for (int c = 0; c < 3; c++)
      tangent[t][c] = t < dimension - 1 ? edges[tw_face_corner(face, t + 1) - 1][c] - (face ? 0 : edges[0][c]) : c == 2;
}

/* For a point with these weights on the corners of that face of any element. */
void tw_find_face_shapes(const tw_mesh *mesh, int face, const double on_face[4], tw_node_shapes *shapes);
/* The point, and the true tangents a and b there. */
void tw_map_side_point(const tw_mesh *mesh, int64_t side, const tw_node_shapes *shapes, double position[3], double a[3],
                       double b[3]);

#endif
