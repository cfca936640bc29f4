/* Finding the elements that lie near each of many small things. */
#ifndef TW_MESH_SEARCH_H
#define TW_MESH_SEARCH_H

#include "mesh/extent.h"
#include "mesh/geometry.h"

typedef tw_status tw_visitor(void *user, int64_t element, const tw_frame *frame, int64_t target);

/* Visits each pair of an element and a target whose extents meet, in the order of the elements. An element's extent is
 * first widened by `margin` times its size, by rounding and by its bulge. It takes a tree of the targets and one pass
 * over the mesh. Targets that are empty or not finite meet nothing. */
tw_status tw_search(tw_context *context, const tw_mesh *mesh, double margin, const tw_extent *targets, int64_t count,
                    tw_visitor *visit, void *user);

#endif
