/* The closed surface around a structure, and the open space beyond it. */
#ifndef TW_OUTPUT_SPECTRAL_ENCLOSURE_H
#define TW_OUTPUT_SPECTRAL_ENCLOSURE_H

#include "output/spectral/mirrors.h"
#include "output/spectral/surface.h"

typedef struct {
  tw_surface surface;      /* its normal points outward */
  tw_mirror_walls mirrors; /* they close it */
  double speed, impedance; /* of the surrounding medium, in light units */
  int copies;              /* of the mesh in the whole structure: 2 for each symmetry wall */
} tw_enclosure;

/* Where waves leave the structure: the PML's inner faces and the absorbing walls, seen from inside. Collective. */
tw_status tw_outer_sides(tw_pool *pool, tw_scene *scene, tw_sides *sides);

/* Takes the output's `through`, or else the outer sides. Refuses surroundings that are not one lossless medium with at
 * most a mirror across each axis. Collective. */
tw_status tw_enclosure_create(tw_output *output, tw_enclosure *enclosure);

#endif
