/* Points in general position: on no plane of symmetry, and spread over the mesh as its elements are. They do not depend
 * on the ranks. */
#ifndef TW_PHYSICS_SPOTS_H
#define TW_PHYSICS_SPOTS_H

#include "physics/physics.h"

/* Each series has other points. */
typedef enum { TW_SPOTS_TO_LISTEN, TW_SPOTS_TO_DRIVE } tw_spot_series;

/* Finds up to *count points outside the PML and good conductors, and sets *count. The pool owns *points. Collective. */
tw_status tw_find_spots(tw_pool *pool, const tw_mesh *mesh, const tw_physics *physics, tw_spot_series series,
                        int64_t *count, double (**points)[3]);

#endif
