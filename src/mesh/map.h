/* A map from numbers to indices. */
#ifndef TW_MESH_MAP_H
#define TW_MESH_MAP_H

#include "base/pool.h"
#include "base/sort.h"

/* Start with `tw_map map = {.pool = pool};`. Keys and values are not negative. */
typedef struct {
  tw_pool *pool;
  int64_t *direct; /* 1 + the value of each key below direct_count, or 0 */
  tw_keyed *slot;  /* the other keys, hashed, with 1 + their values */
  int64_t direct_count, slot_count, hashed_count;
} tw_map;

static inline uint64_t tw_hash(uint64_t key) {
  key = (key ^ key >> 31) * 0x9e3779b97f4a7c15u;
  key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9u;
  return key ^ key >> 32;
}

/* Readies an empty map for about `count` keys. Most files number from 1 with few gaps, which then needs no hashing. */
tw_status tw_map_expect(tw_map *map, int64_t count);
tw_status tw_map_set(tw_map *map, int64_t key, int64_t value);
/* For a map that serves as a set. */
tw_status tw_map_add_keys(tw_map *map, const int64_t *keys, int64_t count);
/* -1 if the key is absent. */
int64_t tw_map_get(const tw_map *map, int64_t key);
/* Leaves the map empty, and releases its memory. */
void tw_map_clear(tw_map *map);

#endif
