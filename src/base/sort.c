#include "base/sort.h"

#include "base/pool.h"

#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const tw_keyed *from, tw_keyed *to, int64_t count, int shift) {
  int64_t next[DIGITS + 1] = {0};
  for (int64_t i = 0; i < count; i++) next[(from[i].key >> shift) % DIGITS + 1]++;
  for (int digit = 0; digit < DIGITS; digit++) next[digit + 1] += next[digit];
  for (int64_t i = 0; i < count; i++) to[next[(from[i].key >> shift) % DIGITS]++] = from[i];
}

/* A radix sort from the least digit up, which skips the bits in which no keys differ. */
tw_status tw_sort(tw_context *context, tw_keyed *items, int64_t count) {
  uint64_t differing = 0;
  bool sorted = true;
  for (int64_t i = 1; i < count; i++) {
    differing |= items[i].key ^ items[0].key;
    sorted &= items[i - 1].key <= items[i].key;
  }
  if (sorted) return TW_OK;

  tw_pool pool = {.context = context};
  tw_keyed *from = items, *to;
  TW_NEW(&pool, to, count);
  while (differing) {
    const int shift = __builtin_ctzll(differing);
    sort_by_digit(from, to, count, shift);
    differing &= ~((uint64_t)(DIGITS - 1) << shift);
    tw_keyed *spare = from;
    from = to;
    to = spare;
  }
  if (from != items) memcpy(items, from, (size_t)count * sizeof *items);
  tw_pool_free(&pool);
  return TW_OK;
}
