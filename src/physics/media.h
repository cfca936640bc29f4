/* What fills the elements. */
#ifndef TW_PHYSICS_MEDIA_H
#define TW_PHYSICS_MEDIA_H

#include "case/case.h"
#include "mesh/mesh.h"

/* All are relative to vacuum. In a dual problem, the impedance is that of the dual medium. */
typedef struct {
  double epsilon, mu, speed, impedance;
} tw_medium;

/* With Hz out of the plane, the solver works on the dual problem: Z0 H for E, -E / Z0 for H, and mu for epsilon. */
static inline bool tw_is_dual(const tw_case *problem, const tw_mesh *mesh) {
  return mesh->dimension == 2 && problem->polarization == TW_HZ;
}

/* The medium of each region label. The pool owns *media. */
tw_status tw_bind_media(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_medium **media);

#endif
