#include "case/index.h"

#include <string.h>

/* A tree in which each two bits of a name's hash pick the next branch, so that it needs no balancing. */
struct tw_index {
  tw_index *branches[4];
  const char *name;
  const void *thing;
};

/* Each product carries the bytes so far into the high bits, which are used first. */
static uint64_t hash_of(const char *name) {
  uint64_t hash = 1;
  for (; *name; name++) hash = (hash ^ (unsigned char)*name) * UINT64_C(0x9e3779b97f4a7c15);
  return hash;
}

const void **tw_index_slot(tw_pool *pool, tw_index **index, const char *name) {
  for (uint64_t hash = hash_of(name); *index; hash <<= 2) {
    if (strcmp((*index)->name, name) == 0) return &(*index)->thing;
    index = &(*index)->branches[hash >> 62];
  }
  *index = tw_pool_alloc(pool, 1, sizeof **index);
  if (!*index) return NULL;
  (*index)->name = name;
  return &(*index)->thing;
}
