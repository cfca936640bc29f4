#include "base/comm.h"

#include <string.h>

int tw_rank(const tw_context *context) {
  (void)context;
  return 0;
}

int tw_rank_count(const tw_context *context) {
  (void)context;
  return 1;
}

tw_status tw_agree(tw_context *context, tw_status status) {
  (void)context;
  return status;
}

tw_status tw_sum(tw_context *context, int64_t *values, int64_t count) {
  (void)context, (void)values, (void)count;
  return TW_OK;
}

tw_status tw_all_gather(tw_pool *pool, const void *items, int64_t count, size_t size, tw_parcel *received) {
  TW_NEW(pool, received->share, 1);
  received->count = received->share[0] = count;
  received->items = tw_pool_alloc(pool, count, size);
  if (!received->items) return TW_NO_MEMORY;
  if (count) memcpy(received->items, items, (size_t)count * size);
  return TW_OK;
}

tw_status tw_all_to_all(tw_pool *pool, const tw_parcel *sent, size_t size, tw_parcel *received) {
  return tw_all_gather(pool, sent->items, sent->count, size, received);
}
