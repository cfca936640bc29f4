/* Fitting the mesh to the PML. */
#ifndef TW_PHYSICS_PML_MESH_H
#define TW_PHYSICS_PML_MESH_H

#include "case/case.h"
#include "mesh/mesh.h"

/* The layer is matched only if each axis's sigma changes on faces. So this cuts its elements along the planes that
 * bound its corners, and along the middle of a side that cannot do with one sigma. A side next to a dipole is first
 * drawn outward by its gap. Where a metal needs it, each zone of the layer gets region labels of its own. Call it
 * before the mesh is partitioned. After a failure the mesh can only be freed. Collective. */
tw_status tw_fit_mesh_to_pml(tw_context *context, const tw_case *problem, tw_mesh *mesh);

#endif
