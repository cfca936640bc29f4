/* The fields at fixed points. */
#ifndef TW_OUTPUT_SAMPLER_H
#define TW_OUTPUT_SAMPLER_H

#include "mesh/locate.h"
#include "output/scene.h"

/* The pool that made it owns the arrays. */
typedef struct {
  const tw_scene *scene;
  int64_t count;
  tw_location *locations;
  int64_t own_count, *own_point, *own_element; /* the points that this rank evaluates */
  double *coefficients;                        /* of one batch */
  const double *weights; /* of the coefficients; NULL, as it is made, stands for the basis at the point */
} tw_sampler;

/* Refuses a point outside the mesh. `places` says where each point was given, and may be NULL. All ranks give the
 * same points. Collective. */
tw_status tw_sampler_create(tw_pool *pool, const tw_scene *scene, const double (*points)[3], const tw_place *places,
                            int64_t count, tw_sampler *sampler);
/* Sets fields[point][6] at `delay` after the current step. Collective. */
tw_status tw_sampler_read(const tw_sampler *sampler, double delay, double *fields);

/* E^2 + (Z0 H)^2 of one point's six fields. */
double tw_squared_field(const tw_scene *scene, const double *fields);

#endif
