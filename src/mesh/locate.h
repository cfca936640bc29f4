/* Finding the element that holds a point. */
#ifndef TW_MESH_LOCATE_H
#define TW_MESH_LOCATE_H

#include "mesh/mesh.h"

typedef struct {
  int64_t element; /* -1 for a point outside the mesh */
  double barycentric[4];
} tw_location;

/* Locates points in this rank's part, in near-linear time. A point on a face, edge or vertex, to rounding, belongs to
 * the first element that touches it, which is the one with the least origin. */
tw_status tw_mesh_locate(tw_context *context, const tw_mesh *mesh, const double (*points)[3], int64_t count,
                         tw_location *locations);

enum { TW_ON_ANOTHER_RANK = -2 }; /* in place of an element */

/* The same in the whole mesh, for points that all ranks give alike. Each goes to one rank: that of the touching element
 * with the least origin, so that the choice does not depend on the ranks. Collective. */
tw_status tw_mesh_locate_on_ranks(tw_context *context, const tw_mesh *mesh, const double (*points)[3], int64_t count,
                                  tw_location *locations);

#endif
