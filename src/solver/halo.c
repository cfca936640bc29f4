#include "solver/halo.h"

#include "base/sort.h"

static int rank_beyond(const tw_mesh *mesh, int64_t side) {
  return tw_element_rank(mesh, mesh->neighbour[side / 4][side % 4] / 4);
}

/* By the other rank, and then by the side on the lower of the two. */
static tw_status list_sides(tw_pool *pool, tw_pool *scratch, const tw_mesh *mesh, tw_halo *halo) {
  tw_keyed *sides = NULL;
  int64_t capacity = 0;
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++) {
      if (!tw_is_halo_face(mesh, element, face)) continue;
      const int64_t side = 4 * element + face, own = side + 4 * mesh->first_element;
      const int64_t other = mesh->neighbour[element][face];
      TW_RESERVE(scratch, sides, capacity, halo->count + 1);
      sides[halo->count++] = (tw_keyed){(uint64_t)(own < other ? own : other), side};
    }
  TW_TRY(tw_sort(pool->context, sides, halo->count));
  for (int64_t i = 0; i < halo->count; i++) sides[i].key = (uint64_t)rank_beyond(mesh, sides[i].value);
  TW_TRY(tw_sort(pool->context, sides, halo->count));
  TW_NEW(pool, halo->side, halo->count);
  for (int64_t i = 0; i < halo->count; i++) halo->side[i] = sides[i].value;
  return TW_OK;
}

static tw_status connect_ranks(tw_pool *pool, tw_pool *scratch, const tw_mesh *mesh, size_t slot_bytes, tw_halo *halo) {
  const int ranks = tw_rank_count(pool->context);
  TW_TRY(list_sides(pool, scratch, mesh, halo));
  int32_t *labels;
  int64_t *share;
  TW_NEW(scratch, labels, halo->count);
  TW_NEW(scratch, share, ranks);
  for (int64_t i = 0; i < halo->count; i++) {
    labels[i] = mesh->region_label[halo->side[i] / 4];
    share[rank_beyond(mesh, halo->side[i])]++;
  }
  tw_parcel received;
  TW_TRY(tw_all_to_all(pool, &(tw_parcel){labels, halo->count, share}, sizeof *labels, &received));
  halo->label_beyond = received.items;

  tw_peer *peers;
  TW_NEW(scratch, peers, ranks);
  int count = 0;
  for (int rank = 0; rank < ranks; rank++) {
    const int64_t offset = (int64_t)halo->bytes, bytes = share[rank] * (int64_t)slot_bytes;
    if (bytes) peers[count++] = (tw_peer){rank, offset, bytes, offset, bytes};
    halo->bytes += (size_t)bytes;
  }
  return tw_exchange_create(pool->context, peers, count, &halo->exchange);
}

tw_status tw_halo_create(tw_pool *pool, tw_backend *backend, const tw_mesh *mesh, size_t slot_bytes, tw_halo *halo) {
  *halo = (tw_halo){.backend = backend};
  if (tw_rank_count(pool->context) == 1) return TW_OK;
  tw_pool scratch = {.context = pool->context};
  const tw_status status = connect_ranks(pool, &scratch, mesh, slot_bytes, halo);
  tw_pool_free(&scratch);
  TW_TRY(status);
  if (!backend->gpu || tw_exchange_takes_device_memory(pool->context)) return TW_OK;
  for (int i = 0; i < 2; i++) TW_TRY(tw_backend_allocate(backend, TW_STAGING_MEMORY, halo->bytes, &halo->staging[i]));
  return TW_OK;
}

void tw_halo_free(tw_halo *halo) { tw_exchange_free(halo->exchange); }

tw_status tw_halo_begin(tw_halo *halo, int parity) {
  if (!halo->count) return TW_OK;
  const char *outgoing = halo->stretches + parity * halo->bytes;
  halo->incoming = halo->stretches + (1 - parity) * halo->bytes;
  if (halo->staging[0]) {
    TW_TRY(tw_backend_copy_at_mark(halo->backend, halo->staging[0], outgoing, halo->bytes));
    tw_exchange_begin(halo->exchange, halo->staging[0], halo->staging[1]);
  } else {
    TW_TRY(tw_backend_wait_for_mark(halo->backend));
    tw_exchange_begin(halo->exchange, outgoing, halo->incoming);
  }
  return TW_OK;
}

void tw_halo_poll(tw_halo *halo) {
  if (halo->count) tw_exchange_poll(halo->exchange);
}

tw_status tw_halo_end(tw_halo *halo) {
  if (!halo->count) return TW_OK;
  TW_TRY(tw_exchange_end(halo->exchange));
  if (!halo->staging[1]) return TW_OK;
  return tw_backend_copy_at_mark(halo->backend, halo->incoming, halo->staging[1], halo->bytes);
}
