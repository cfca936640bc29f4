/* Changing a permittivity so that it keeps clear of some values, and stays all but the same in a band. All is in the
 * light units of filter.h. */
#ifndef TW_PHYSICS_DETOUR_H
#define TW_PHYSICS_DETOUR_H

#include "physics/media.h"
#include "physics/range.h"

/* Half an ellipse in the complex plane, which stands on the real axis. */
typedef struct {
  double left, right, height;
} tw_obstacle;

typedef struct {
  tw_obstacle (*at)(const void *data, double frequency);
  const void *data;
} tw_obstacles;

/* The medium stays passive. It gains some poles, which the pool owns, and may lose a part of its constant epsilon.
 * *change is the greatest in the band, relative to the permittivity or to 1; it is 0 if nothing was in the way. */
tw_status tw_take_detour(tw_pool *pool, tw_obstacles obstacles, tw_frequency_range band, tw_medium *medium,
                         double *change);

#endif
