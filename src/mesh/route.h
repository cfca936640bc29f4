/* Sending items to the ranks that deal with them, and back. */
#ifndef TW_MESH_ROUTE_H
#define TW_MESH_ROUTE_H

#include "base/comm.h"

/* Every item starts with an int64_t, which gives its destination in one of these ways. */
typedef enum {
  TW_TO_OWNER, /* it is a number, and equal numbers go to the same rank */
  TW_TO_RANK   /* it is the rank */
} tw_addressing;

typedef struct {
  tw_parcel arrived; /* by the sender's rank, then in the sender's order; on a lone rank, the items themselves */
  tw_pool *pool;
  char *items;
  size_t size;
  int64_t count;
  int64_t *share; /* how many go to each rank */
  int64_t *place; /* of each item among those sent */
} tw_route;

/* Collective. The pool owns what arrives. */
tw_status tw_route_out(tw_pool *pool, tw_addressing addressing, void *items, int64_t count, size_t size,
                       tw_route *route);
/* Overwrites the items that were sent with what their destinations have made of them, and releases those that
 * arrived. Collective. */
tw_status tw_route_back(const tw_route *route);
/* Sends other items the same way, one for each of the route's. Needs more than one rank. Collective. */
tw_status tw_route_along(const tw_route *route, const void *items, size_t size, tw_parcel *arrived);

#endif
