/* Leading a flux surface around the dipoles that are close to it.
 *
 * Elements damp the part of a near field that they cannot resolve, and beyond the surface that would count as power.
 * The true flux is the same through any surface that differs by a lossless volume without sources. */
#ifndef TW_OUTPUT_SPECTRAL_DETOUR_H
#define TW_OUTPUT_SPECTRAL_DETOUR_H

#include "output/spectral/sides.h"

/* Replaces the sides of an output's `through`. Refuses a surface that cannot keep its distance. Collective. */
tw_status tw_avoid_dipoles(tw_pool *pool, const tw_scene *scene, const tw_case_output *request, tw_sides *sides);

#endif
