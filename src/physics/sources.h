/* How each kind of source fills the drive. All are collective, and the pool owns what they make. */
#ifndef TW_PHYSICS_SOURCES_H
#define TW_PHYSICS_SOURCES_H

#include "physics/physics.h"

typedef struct {
  tw_pool *pool, *scratch; /* the second is freed when all is bound */
  const tw_case *problem;
  const tw_mesh *mesh;
  tw_physics *physics;  /* with its media, walls, PML and pulse */
  double least, most;   /* the band, in light units */
  int32_t (*beyond)[4]; /* the region labels of the neighbours */
} tw_binding;

/* Their signals are the first, and take the drive's delay once that is known. */
tw_status tw_bind_dipoles(const tw_binding *binding);
tw_status tw_bind_plane_wave(const tw_binding *binding);
/* Also makes the ports' walls, and suits the pulse to them. */
tw_status tw_bind_ports(const tw_binding *binding, int driven);

/* NULL if waves cross the side. */
const tw_wall *tw_wall_at(const tw_binding *binding, int64_t side);
/* NULL on the mesh's boundary. */
const tw_medium *tw_medium_beyond(const tw_binding *binding, int64_t side);

static inline bool tw_is_dielectric(const tw_medium *medium) {
  return medium->isotropic && !medium->conductor && tw_is_instantaneous(medium);
}

/* Appends `count` signals to the drive, and points at the first. */
tw_status tw_add_signals(const tw_binding *binding, int count, tw_signal **signals);
/* Fails unless a 2D problem has an electric field along this direction, which the case calls `key`. */
tw_status tw_check_electric_direction(const tw_binding *binding, tw_place place, const char *key,
                                      const double direction[3]);

#endif
