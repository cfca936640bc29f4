/* Numbering a rank's elements and vertices. */
#ifndef TW_MESH_NUMBERING_H
#define TW_MESH_NUMBERING_H

#include "mesh/slice.h"

/* From the ranks' element counts, sets first_of_rank, first_element and the total. Collective. */
tw_status tw_number_elements(tw_mesh *mesh);

/* Replaces the numbers that mesh->corner holds with indices, in order of first use, and sets vertex_count, which is
 * about `expected`. The pool owns *vertices, which gives each index its number. */
tw_status tw_number_vertices(tw_pool *pool, tw_mesh *mesh, int64_t expected, tw_numbered_node **vertices);

#endif
