/* How well the mesh carries waves. */
#ifndef TW_OUTPUT_RESOLUTION_H
#define TW_OUTPUT_RESOLUTION_H

#include "output/scene.h"

/* Of each region label, without good conductors. The pool that made it owns the array. */
typedef struct {
  const tw_scene *scene;
  struct tw_region_sizes *of_label;
} tw_resolution;

/* Collective. */
tw_status tw_measure_resolution(tw_pool *pool, const tw_scene *scene, tw_resolution *resolution);
/* An estimate of 1 / (2 Q) for a smooth mode that loses energy only to the upwind flux, in the worst region outside
 * the PML. */
double tw_mesh_damping(const tw_resolution *resolution, double frequency);

/* Warns of each region that is too coarse for the case's band. Collective. */
tw_status tw_warn_of_coarse_regions(const tw_scene *scene);

#endif
