/* A port while it is bound. Its kind finds its mode and its wall. */
#ifndef TW_PHYSICS_PORT_SITE_H
#define TW_PHYSICS_PORT_SITE_H

#include "mesh/geometry.h"
#include "physics/face_rule.h"
#include "physics/sources.h"

typedef struct {
  const tw_binding *binding;
  const void **port_of_label; /* the case's port on each face label, or NULL */
  tw_face_rule rule;
  bool reports; /* warnings are given in the first turn only */
  const tw_case_port *request;
  tw_port *port; /* with its sides, and shapes of zero */
  tw_wall wall;
  double area;
} tw_port_site;

static inline bool tw_lies_on_port(const tw_port_site *site, int64_t side) {
  return site->port_of_label[site->binding->mesh->face_label[side / 4][side % 4]] == site->request;
}

/* A 2D problem counts as a metre deep, or as 1 in natural units. */
static inline double tw_depth(const tw_binding *binding) {
  return binding->mesh->dimension == 2 ? 1 / binding->problem->units.length : 1;
}

/* These set the rest of the port, the wall and the area. Collective. */
tw_status tw_shape_lumped_port(tw_port_site *site);
tw_status tw_shape_waveguide_port(tw_port_site *site);

/* Adds the mode's value at one point to the shape of the port's side `index`, whose face has so many sides. */
void tw_add_port_shape(const tw_port_site *site, int64_t index, const tw_face_point *points, int point,
                       const double e[3], int sides);

#endif
