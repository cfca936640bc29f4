/* The two halves of tw_mesh_partition. Both need more than one rank, are collective, and leave temporaries in the
 * pool. */
#ifndef TW_MESH_PARTITION_H
#define TW_MESH_PARTITION_H

#include "mesh/mesh.h"

/* In a build with MPI: picks a rank for each of this rank's elements. */
tw_status tw_scotch_ranks(tw_pool *pool, const tw_mesh *mesh, const float *cost, int *rank);

/* Moves each element to its rank, and numbers all anew. */
tw_status tw_migrate(tw_pool *pool, tw_mesh *mesh, const int *rank);

#endif
