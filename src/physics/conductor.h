/* Metal that waves enter only by a thin skin, and that a surface impedance can stand for. */
#ifndef TW_PHYSICS_CONDUCTOR_H
#define TW_PHYSICS_CONDUCTOR_H

#include "physics/media.h"
#include "physics/range.h"

/* Fits sqrt(mu / epsilon) of an isotropic medium over the range. */
tw_status tw_fit_surface(tw_pool *pool, const tw_medium *medium, tw_frequency_range range, tw_filter *surface,
                         double *error);

/* Makes a conductor of each region label that a surface impedance describes better than its elements can. Collective.
 */
tw_status tw_choose_conductors(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_frequency_range range,
                               tw_medium *media);

/* A note on each conductor, and a warning if its loss is in doubt. */
void tw_tell_of_conductors(tw_context *context, const tw_case *problem, const tw_mesh *mesh, const tw_medium *media);

#endif
