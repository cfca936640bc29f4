/* The least and greatest value of each field component, over every element's lattice points. */
#ifndef TW_OUTPUT_RANGES_H
#define TW_OUTPUT_RANGES_H

#include "output/scene.h"

typedef struct {
  double min, max;
} tw_range;

/* Collective. */
tw_status tw_field_ranges(const tw_scene *scene, tw_range ranges[TW_FIELD_COUNT]);

#endif
