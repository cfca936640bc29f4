/* Making room in curved elements. */
#ifndef TW_MESH_EASE_H
#define TW_MESH_EASE_H

#include "mesh/mesh.h"

/* Where a wall bulges into an element and leaves it little room, bends the edges behind the wall along with it. Walls,
 * tagged faces, faces between regions and all vertices stay. The ranks must hold the elements in the file's order; the
 * result does not depend on their number. Collective. */
tw_status tw_ease_elements(tw_mesh *mesh);

#endif
