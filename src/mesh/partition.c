#include "mesh/mesh.h"

/* For now each rank keeps the slice that it has read. */
tw_status tw_mesh_partition(tw_context *context, tw_mesh *mesh, const float *cost) {
  (void)context, (void)mesh, (void)cost;
  return TW_OK;
}
