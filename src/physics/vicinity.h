/* The elements around a point in which the fields are smooth: those that it sees within a radius, up to the next region
 * or face group. */
#ifndef TW_PHYSICS_VICINITY_H
#define TW_PHYSICS_VICINITY_H

#include "mesh/geometry.h"

/* In a periodic cell, an element may be listed with several images of the point. */
typedef struct {
  int64_t element;
  double centre[3];
} tw_vicinity_member;

/* The pool that made it owns the array. */
typedef struct {
  int64_t count;
  tw_vicinity_member *member; /* of this rank */
} tw_vicinity;

/* To the face of the element's straight twin. */
double tw_distance_to_face(const tw_mesh *mesh, int64_t element, const tw_frame *frame, int face,
                           const double point[3]);

/* `element` holds the point, and is negative on the other ranks. Collective. */
tw_status tw_find_vicinity(tw_pool *pool, const tw_mesh *mesh, int64_t element, int region_label,
                           const double centre[3], double radius, tw_vicinity *vicinity);

#endif
