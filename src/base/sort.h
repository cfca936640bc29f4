/* Sorting in linear time. */
#ifndef TW_BASE_SORT_H
#define TW_BASE_SORT_H

#include "base/context.h"

typedef struct {
  uint64_t key;
  int64_t value;
} tw_keyed;

/* Sorts by key. Items with equal keys keep their order. */
tw_status tw_sort(tw_context *context, tw_keyed *items, int64_t count);

#endif
