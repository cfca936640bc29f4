#include "relax/slab.h"

enum { SENT_UP, SENT_DOWN, FROM_ABOVE, FROM_BELOW, BLOCKS };

int tw_slab_ranks(const tw_slab *slab) { return slab->whole ? 1 : tw_rank_count(slab->backend->pool.context); }

size_t tw_slab_bytes(const tw_slab *slab, int64_t rows) { return (size_t)(rows * slab->pitch * slab->real_bytes); }

size_t tw_slab_array_bytes(const tw_slab *slab) { return tw_slab_bytes(slab, slab->end + slab->halo - slab->top); }

tw_status tw_slab_allocate(const tw_slab *slab, void **array) {
  return tw_backend_allocate(slab->backend, TW_KERNEL_MEMORY, tw_slab_array_bytes(slab), array);
}

void *tw_slab_row(const tw_slab *slab, void *array, int64_t row) {
  return (char *)array + tw_slab_bytes(slab, row - slab->top);
}

static int64_t block_start(const tw_slab *slab, int block) {
  return (int64_t[]){slab->first, slab->end - slab->halo, slab->top, slab->end}[block];
}

/* Finds in a block of the staging memory the rows that `owner` has and `holder` needs. */
static void locate_message(const tw_slab *slab, int owner, int holder, int block, int64_t *offset, int64_t *bytes) {
  const int64_t first = tw_greatest(slab->starts[owner], slab->starts[holder] - slab->halo);
  const int64_t end = tw_least(slab->starts[owner + 1], slab->starts[holder + 1] + slab->halo);
  if (first >= end) return;
  *offset = (int64_t)tw_slab_bytes(slab, block * slab->halo + first - block_start(slab, block));
  *bytes = (int64_t)tw_slab_bytes(slab, end - first);
}

static tw_status plan_exchange(tw_slab *slab) {
  tw_pool *pool = &slab->backend->pool;
  const int own = tw_rank(pool->context);
  tw_peer *peers;
  int count = 0;
  TW_NEW(pool, peers, tw_slab_ranks(slab));
  for (int rank = 0; rank < tw_slab_ranks(slab); rank++) {
    if (rank == own) continue;
    tw_peer peer = {.rank = rank};
    locate_message(slab, own, rank, rank < own ? SENT_UP : SENT_DOWN, &peer.send_offset, &peer.send_bytes);
    locate_message(slab, rank, own, rank < own ? FROM_ABOVE : FROM_BELOW, &peer.receive_offset, &peer.receive_bytes);
    if (peer.send_bytes || peer.receive_bytes) peers[count++] = peer;
  }
  void *staging;
  TW_TRY(tw_backend_allocate(slab->backend, TW_STAGING_MEMORY, tw_slab_bytes(slab, BLOCKS * slab->halo), &staging));
  slab->staging = staging;
  return tw_exchange_create(pool->context, peers, count, &slab->exchange);
}

tw_status tw_slab_open(tw_slab *slab) {
  const int ranks = tw_slab_ranks(slab), own = ranks > 1 ? tw_rank(slab->backend->pool.context) : 0;
  if (!slab->starts) {
    int64_t *starts;
    TW_NEW(&slab->backend->pool, starts, ranks + 1);
    for (int rank = 0; rank <= ranks; rank++) starts[rank] = slab->rows * rank / ranks;
    slab->starts = starts;
  }
  if (ranks == 1) slab->halo = 0;
  slab->first = slab->starts[own];
  slab->end = slab->starts[own + 1];
  slab->top = slab->first - slab->halo;
  slab->pitch = tw_rounds(slab->columns * slab->real_bytes, TW_ROW_ALIGNMENT) * TW_ROW_ALIGNMENT / slab->real_bytes;
  return ranks > 1 ? plan_exchange(slab) : TW_OK;
}

void tw_slab_close(tw_slab *slab) {
  tw_exchange_free(slab->exchange);
  slab->exchange = NULL;
}

static tw_status copy_block(tw_slab *slab, void *array, int block) {
  void *staged = slab->staging + tw_slab_bytes(slab, block * slab->halo);
  void *rows = tw_slab_row(slab, array, block_start(slab, block));
  const bool sent = block < FROM_ABOVE;
  return tw_backend_copy_at_mark(slab->backend, sent ? staged : rows, sent ? rows : staged,
                                 tw_slab_bytes(slab, slab->halo));
}

tw_status tw_halo_rows_begin(tw_slab *slab, void *array) {
  if (!slab->exchange) return TW_OK;
  TW_TRY(tw_backend_mark(slab->backend));
  TW_TRY(copy_block(slab, array, SENT_UP));
  TW_TRY(copy_block(slab, array, SENT_DOWN));
  tw_exchange_begin(slab->exchange, slab->staging, slab->staging);
  return TW_OK;
}

tw_status tw_halo_rows_end(tw_slab *slab, void *array) {
  if (!slab->exchange) return TW_OK;
  TW_TRY(tw_exchange_end(slab->exchange));
  TW_TRY(copy_block(slab, array, FROM_ABOVE));
  return copy_block(slab, array, FROM_BELOW);
}

tw_status tw_halo_rows_fill(tw_slab *slab, void *array) {
  TW_TRY(tw_halo_rows_begin(slab, array));
  return tw_halo_rows_end(slab, array);
}
