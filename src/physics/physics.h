/* A case's physics, bound to a mesh. */
#ifndef TW_PHYSICS_PHYSICS_H
#define TW_PHYSICS_PHYSICS_H

#include "physics/drive.h"
#include "physics/media.h"
#include "physics/pml.h"
#include "physics/walls.h"

typedef struct {
  tw_medium *media; /* of each region label */
  tw_wall *walls;   /* of each face label */
  tw_pml pml;
  tw_drive drive;
} tw_physics;

/* `port` is the index of the one that is driven, if the case has any. The pool owns all. Collective. */
tw_status tw_bind_physics(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, int port, tw_physics *physics);

#endif
