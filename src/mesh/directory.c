#include "mesh/directory.h"

#include <inttypes.h>
#include <string.h>

tw_status tw_directory_fill(tw_directory *directory, void *records, int64_t count) {
  const size_t size = directory->size;
  tw_route route;
  TW_TRY(tw_route_out(directory->pool, TW_TO_OWNER, records, count, size, &route));
  directory->records = route.arrived.items;
  directory->index = (tw_map){.pool = directory->pool};
  TW_TRY(tw_map_expect(&directory->index, route.arrived.count));
  TW_NEW(directory->pool, directory->asked, route.arrived.count);
  int64_t least_twice = INT64_MAX;
  for (int64_t i = 0; i < route.arrived.count; i++) {
    const int64_t *number = (const int64_t *)(directory->records + i * size);
    const int64_t earlier = tw_map_get(&directory->index, *number);
    if (earlier >= 0 && *number < least_twice && memcmp(directory->records + earlier * size, number, size))
      least_twice = *number;
    TW_TRY(tw_map_set(&directory->index, *number, i));
  }
  TW_TRY(tw_min(directory->pool->context, &least_twice, 1));
  if (least_twice == INT64_MAX) return TW_OK;
  return TW_FAIL(directory->pool->context, TW_BAD_INPUT,
                 "%s: %s %" PRId64 " is defined twice; give each %s a number of its own", directory->file,
                 directory->noun, least_twice, directory->noun);
}

tw_status tw_directory_look_up(tw_directory *directory, void *records, int64_t count) {
  const size_t size = directory->size;
  tw_route route;
  TW_TRY(tw_route_out(directory->pool, TW_TO_OWNER, records, count, size, &route));
  for (int64_t i = 0; i < route.arrived.count; i++) {
    int64_t *number = (int64_t *)((char *)route.arrived.items + i * size);
    const int64_t found = tw_map_get(&directory->index, *number);
    if (found < 0) {
      *number = TW_UNDEFINED;
      continue;
    }
    memcpy(number, directory->records + found * size, size);
    directory->asked_count += !directory->asked[found];
    directory->asked[found] = true;
  }
  return tw_route_back(&route);
}
