/* Meshing a .geo file with the gmsh program. */
#ifndef TW_MESH_GEO_H
#define TW_MESH_GEO_H

#include "mesh/slice.h"

/* Rank 0 runs Gmsh in a folder under $TMPDIR, from which all ranks read their slices. Collective. */
tw_status tw_read_geo(const char *path, tw_slice *slice);

#endif
