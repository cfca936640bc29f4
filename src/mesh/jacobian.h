/* The Jacobian of curved elements, as a share of their straight twins'. */
#ifndef TW_MESH_JACOBIAN_H
#define TW_MESH_JACOBIAN_H

#include "mesh/mesh.h"

/* Refuses an element whose Jacobian vanishes or changes sign anywhere. Collective. */
tw_status tw_check_jacobians(const tw_mesh *mesh);

#endif
