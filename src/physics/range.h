/* The frequencies at which a run's materials and walls must be right, in the light units of filter.h. */
#ifndef TW_PHYSICS_RANGE_H
#define TW_PHYSICS_RANGE_H

#include "case/case.h"
#include "mesh/mesh.h"

typedef struct {
  double least, most;
} tw_frequency_range;

/* The band. Without one, from below the structure's lowest mode to the highest that typical elements hold.
 * Collective. */
tw_status tw_find_frequency_range(tw_context *context, const tw_case *problem, const tw_mesh *mesh,
                                  tw_frequency_range *range);

#endif
