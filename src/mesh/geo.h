/* Meshing a .geo file with the gmsh program. */
#ifndef TW_MESH_GEO_H
#define TW_MESH_GEO_H

#include "mesh/mesh.h"

/* As tw_mesh_read_cell, but expects the C locale, and *mesh to be NULL. Rank 0 runs Gmsh in a folder under $TMPDIR,
 * from which all ranks read their slices. Collective. */
tw_status tw_mesh_geo(tw_context *context, const char *path, const bool periodic[3], tw_mesh **mesh);

#endif
