/* A case's physics, bound to a mesh. */
#ifndef TW_PHYSICS_PHYSICS_H
#define TW_PHYSICS_PHYSICS_H

#include "physics/drive.h"
#include "physics/incident.h"
#include "physics/media.h"
#include "physics/pml.h"
#include "physics/port.h"
#include "physics/walls.h"

typedef struct {
  tw_medium *media; /* of each region label */
  tw_wall *walls;   /* of each face label */
  tw_pml pml;
  double plasmon_reflection; /* of the PML, as plasmons.h estimates it */
  tw_incident incident;
  tw_port *ports;             /* those of the case */
  const tw_port *driven_port; /* NULL if it has none */
  tw_drive drive;
} tw_physics;

/* `port` is the index of the one that is driven, if the case has any. The pool owns all. Collective. */
tw_status tw_bind_physics(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, int port, tw_physics *physics);

/* The same for the media, the PML and the walls alone. */
tw_status tw_bind_matter(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_physics *physics);

/* What to divide a transform by, for an ordinary frequency and an integral over time in the case's units. The result is
 * the phasor for plane waves whose E is 1 at the origin, dipoles with their `moment`, or a port that is offered 1 W. */
double complex tw_source_spectrum(const tw_case *problem, const tw_physics *physics, double frequency);

#endif
