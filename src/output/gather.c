#include "output/gather.h"

static tw_status gather(tw_pool *pool, tw_parcel sent, size_t size, tw_receiver *receive, void *user) {
  const int ranks = tw_rank_count(pool->context);
  TW_NEW(pool, sent.share, ranks);
  sent.share[0] = sent.count;
  tw_parcel received = sent;
  if (ranks > 1) TW_TRY(tw_all_to_all(pool, &sent, size, &received));
  const char *items = received.items;
  for (int rank = 0; rank < ranks; items += (size_t)received.share[rank++] * size)
    if (received.share[rank]) TW_TRY(receive(user, rank, items, received.share[rank]));
  return TW_OK;
}

tw_status tw_gather(tw_context *context, void *items, int64_t count, size_t size, tw_receiver *receive, void *user) {
  tw_pool pool = {.context = context};
  const tw_status status = gather(&pool, (tw_parcel){.items = items, .count = count}, size, receive, user);
  tw_pool_free(&pool);
  return status;
}

static tw_status append(void *array, int rank, const void *rows, int64_t count) {
  (void)rank;
  return tw_array_write(array, count, rows);
}

tw_status tw_gather_rows(tw_context *context, tw_array *array, void *rows, int64_t count) {
  return tw_gather(context, rows, count, tw_array_row_bytes(array), append, array);
}
