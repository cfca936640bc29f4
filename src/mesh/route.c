#include "mesh/route.h"

#include "mesh/map.h"

#include <string.h>

static int destination(tw_addressing addressing, const char *item, int ranks) {
  int64_t address;
  memcpy(&address, item, sizeof address);
  return addressing == TW_TO_RANK ? (int)address : (int)(tw_hash(address) % ranks);
}

static tw_status pack(tw_route *route, tw_addressing addressing, int ranks, tw_parcel *sent) {
  const size_t size = route->size;
  int64_t *next;
  TW_NEW(route->pool, next, ranks);
  TW_NEW(route->pool, sent->share, ranks);
  TW_NEW(route->pool, route->place, sent->count);
  if (!(sent->items = tw_pool_alloc(route->pool, sent->count, size))) return TW_NO_MEMORY;
  for (int64_t i = 0; i < sent->count; i++) sent->share[destination(addressing, route->items + i * size, ranks)]++;
  for (int rank = 1; rank < ranks; rank++) next[rank] = next[rank - 1] + sent->share[rank - 1];
  for (int64_t i = 0; i < sent->count; i++) {
    route->place[i] = next[destination(addressing, route->items + i * size, ranks)]++;
    memcpy((char *)sent->items + route->place[i] * size, route->items + i * size, size);
  }
  return TW_OK;
}

tw_status tw_route_out(tw_pool *pool, tw_addressing addressing, void *items, int64_t count, size_t size,
                       tw_route *route) {
  *route = (tw_route){.arrived = {.items = items, .count = count}, .pool = pool, .items = items, .size = size};
  const int ranks = tw_rank_count(pool->context);
  if (ranks == 1) return TW_OK;
  tw_parcel sent = {.count = count};
  TW_TRY(pack(route, addressing, ranks, &sent));
  TW_TRY(tw_all_to_all(pool, &sent, size, &route->arrived));
  tw_pool_release(pool, sent.items);
  return TW_OK;
}

tw_status tw_route_back(const tw_route *route) {
  if (tw_rank_count(route->pool->context) == 1) return TW_OK;
  tw_parcel returned;
  TW_TRY(tw_all_to_all(route->pool, &route->arrived, route->size, &returned));
  for (int64_t i = 0; i < returned.count; i++)
    memcpy(route->items + i * route->size, (char *)returned.items + route->place[i] * route->size, route->size);
  tw_pool_release(route->pool, returned.items);
  return TW_OK;
}
