/* Telling one mesh from another, whatever its file's name and however it is dealt out to ranks. */
#ifndef TW_SIMULATION_FINGERPRINT_H
#define TW_SIMULATION_FINGERPRINT_H

#include "mesh/mesh.h"

/* A hash of the elements' order, positions and groups. Checkpoints store it, so it is part of their format. Collective.
 */
tw_status tw_mesh_fingerprint(tw_context *context, const tw_mesh *mesh, int64_t *fingerprint);

#endif
