/* Finding the element that holds a point. */
#ifndef TW_MESH_LOCATE_H
#define TW_MESH_LOCATE_H

#include "mesh/mesh.h"

typedef struct {
  int64_t element; /* -1 for a point outside the mesh */
  double barycentric[4];
} tw_location;

/* Locates points in near-linear time. A point on a face, edge or vertex, to rounding, belongs to the first element
 * that touches it. */
tw_status tw_mesh_locate(tw_context *context, const tw_mesh *mesh, const double (*points)[3], int64_t count,
                         tw_location *locations);

#endif
