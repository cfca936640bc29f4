/* Sorting and searching by whole numbers. */
#ifndef TW_BASE_SORT_H
#define TW_BASE_SORT_H

#include "base/context.h"

typedef struct {
  uint64_t key;
  int64_t value;
} tw_keyed;

/* Sorts by key, in linear time. Items with equal keys keep their order. */
tw_status tw_sort(tw_context *context, tw_keyed *items, int64_t count);

/* For qsort and bsearch over int64_t. */
static inline int tw_compare_integers(const void *one, const void *other) {
  const int64_t a = *(const int64_t *)one, b = *(const int64_t *)other;
  return (a > b) - (a < b);
}

/* The value that has this key among sorted items, or -1. */
static inline int64_t tw_find_key(const tw_keyed *items, int64_t count, uint64_t key) {
  int64_t low = 0;
  for (int64_t high = count; low < high;) {
    const int64_t middle = (low + high) / 2;
    if (items[middle].key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low < count && items[low].key == key ? items[low].value : -1;
}

#endif
