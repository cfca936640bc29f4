#include "mesh/route.h"

#include "mesh/map.h"

#include <string.h>

static int destination(tw_addressing addressing, const char *item, int ranks) {
  int64_t address;
  memcpy(&address, item, sizeof address);
  return addressing == TW_TO_RANK ? (int)address : (int)(tw_hash(address) % ranks);
}

static tw_status find_places(tw_route *route, tw_addressing addressing, int ranks) {
  int64_t *next;
  TW_NEW(route->pool, next, ranks);
  TW_NEW(route->pool, route->share, ranks);
  TW_NEW(route->pool, route->place, route->count);
  for (int64_t i = 0; i < route->count; i++)
    route->share[route->place[i] = destination(addressing, route->items + i * route->size, ranks)]++;
  for (int rank = 1; rank < ranks; rank++) next[rank] = next[rank - 1] + route->share[rank - 1];
  for (int64_t i = 0; i < route->count; i++) route->place[i] = next[route->place[i]]++;
  return TW_OK;
}

tw_status tw_route_along(const tw_route *route, const void *items, size_t size, tw_parcel *arrived) {
  const tw_parcel sent = {tw_pool_alloc(route->pool, route->count, size), route->count, route->share};
  if (!sent.items) return TW_NO_MEMORY;
  for (int64_t i = 0; i < route->count; i++)
    memcpy((char *)sent.items + route->place[i] * size, (const char *)items + i * size, size);
  TW_TRY(tw_all_to_all(route->pool, &sent, size, arrived));
  tw_pool_release(route->pool, sent.items);
  return TW_OK;
}

tw_status tw_route_out(tw_pool *pool, tw_addressing addressing, void *items, int64_t count, size_t size,
                       tw_route *route) {
  *route = (tw_route){{items, count, NULL}, .pool = pool, .items = items, .size = size, .count = count};
  const int ranks = tw_rank_count(pool->context);
  if (ranks == 1) return TW_OK;
  TW_TRY(find_places(route, addressing, ranks));
  return tw_route_along(route, items, size, &route->arrived);
}

tw_status tw_route_back(const tw_route *route) {
  if (tw_rank_count(route->pool->context) == 1) return TW_OK;
  tw_parcel returned;
  TW_TRY(tw_all_to_all(route->pool, &route->arrived, route->size, &returned));
  for (int64_t i = 0; i < returned.count; i++)
    memcpy(route->items + i * route->size, (char *)returned.items + route->place[i] * route->size, route->size);
  tw_pool_release(route->pool, returned.items);
  tw_pool_release(route->pool, route->arrived.items);
  return TW_OK;
}
