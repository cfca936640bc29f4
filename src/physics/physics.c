#include "physics/physics.h"

tw_status tw_bind_physics(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, int port, tw_physics *physics) {
  (void)port;
  *physics = (tw_physics){0};
  TW_TRY(tw_bind_media(pool, problem, mesh, &physics->media));
  return tw_bind_walls(pool, problem, mesh, &physics->walls);
}
