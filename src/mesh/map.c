#include "mesh/map.h"

tw_status tw_map_expect(tw_map *map, int64_t count) {
  map->direct_count = 2 * count;
  TW_NEW(map->pool, map->direct, map->direct_count);
  return TW_OK;
}

/* The key's slot, or the free one where it belongs. */
static tw_keyed *find_slot(tw_keyed *slot, int64_t count, uint64_t key) {
  for (uint64_t probe = tw_hash(key);; probe++) {
    tw_keyed *found = &slot[probe & (uint64_t)(count - 1)];
    if (!found->value || found->key == key) return found;
  }
}

static tw_status grow(tw_map *map) {
  const int64_t count = map->slot_count ? 2 * map->slot_count : 16;
  tw_keyed *slot;
  TW_NEW(map->pool, slot, count);
  for (int64_t i = 0; i < map->slot_count; i++)
    if (map->slot[i].value) *find_slot(slot, count, map->slot[i].key) = map->slot[i];
  tw_pool_release(map->pool, map->slot);
  map->slot = slot;
  map->slot_count = count;
  return TW_OK;
}

tw_status tw_map_set(tw_map *map, int64_t key, int64_t value) {
  if (key < map->direct_count) {
    map->direct[key] = value + 1;
    return TW_OK;
  }
  if (2 * map->hashed_count >= map->slot_count) TW_TRY(grow(map));
  tw_keyed *slot = find_slot(map->slot, map->slot_count, key);
  map->hashed_count += !slot->value;
  *slot = (tw_keyed){key, value + 1};
  return TW_OK;
}

int64_t tw_map_get(const tw_map *map, int64_t key) {
  if (key < map->direct_count) return map->direct[key] - 1;
  return map->slot_count ? find_slot(map->slot, map->slot_count, key)->value - 1 : -1;
}

void tw_map_clear(tw_map *map) {
  tw_pool_release(map->pool, map->direct);
  tw_pool_release(map->pool, map->slot);
  *map = (tw_map){.pool = map->pool};
}

tw_status tw_map_add_keys(tw_map *map, const int64_t *keys, int64_t count) {
  for (int64_t i = 0; i < count; i++) TW_TRY(tw_map_set(map, keys[i], 0));
  return TW_OK;
}
