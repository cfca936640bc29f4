#include "solver/halo.h"

static int rank_beyond(const tw_mesh *mesh, int64_t side) {
  return tw_element_rank(mesh, mesh->neighbour[side / 4][side % 4] / 4);
}

/* By the other rank, and then by the side on the lower of the two. */
static tw_status list_sides(tw_pool *pool, tw_pool *scratch, const tw_mesh *mesh, tw_halo *halo) {
  tw_keyed *sides = NULL;
  int64_t capacity = 0;
  TW_RESERVE(scratch, sides, capacity, 1);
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

static tw_status list(tw_pool *pool, tw_pool *scratch, const tw_mesh *mesh, tw_halo *halo) {
  TW_TRY(list_sides(pool, scratch, mesh, halo));
  int32_t *labels;
  TW_NEW(scratch, labels, halo->count);
  TW_NEW(pool, halo->share, tw_rank_count(pool->context));
  TW_NEW(pool, halo->by_side, halo->count);
  TW_NEW(pool, halo->label_beyond, halo->count);
  TW_NEW(pool, halo->level_beyond, halo->count);
  TW_NEW(pool, halo->channel_of, halo->count);
  for (int64_t i = 0; i < halo->count; i++) {
    labels[i] = mesh->region_label[halo->side[i] / 4];
    halo->share[rank_beyond(mesh, halo->side[i])]++;
    halo->by_side[i] = (tw_keyed){(uint64_t)halo->side[i], i};
  }
  TW_TRY(tw_sort(pool->context, halo->by_side, halo->count));
  return tw_halo_share(pool->context, halo, labels, halo->label_beyond);
}

tw_status tw_halo_list(tw_pool *pool, const tw_mesh *mesh, tw_halo *halo) {
  *halo = (tw_halo){0};
  if (tw_rank_count(pool->context) == 1) return TW_OK;
  tw_pool scratch = {.context = pool->context};
  const tw_status status = list(pool, &scratch, mesh, halo);
  tw_pool_free(&scratch);
  return status;
}

tw_status tw_halo_share(tw_context *context, const tw_halo *halo, int32_t *own, int32_t *beyond) {
  if (tw_rank_count(context) == 1) return TW_OK;
  tw_pool scratch = {.context = context};
  tw_parcel received;
  const tw_status status = tw_all_to_all(&scratch, &(tw_parcel){own, halo->count, halo->share}, sizeof *own, &received);
  for (int64_t i = 0; status == TW_OK && i < halo->count; i++) beyond[i] = ((const int32_t *)received.items)[i];
  tw_pool_free(&scratch);
  return status;
}

/* After a pass of the finer side, in its phase. That side sends what it wrote and gets what it reads next. The coarser
 * side is its mirror image, with the first two slots exchanged. */
static int moved_slot(tw_role role, int phase, bool sent) {
  if (role != TW_COARSER) return tw_slot_in_phase(role, phase + !sent);
  const int slot = tw_slot_in_phase(TW_FINER, phase + sent);
  return slot == TW_MIDDLE_SLOT ? slot : 1 - slot;
}

static int64_t stretch_offset(const tw_halo *halo, int level, tw_role role, int phase, bool sent) {
  const tw_channel *channel = &halo->channel[level][role];
  return (channel->first_slot + moved_slot(role, phase, sent) * channel->count) * (int64_t)halo->slot_bytes;
}

/* `peers` has room for each role and rank. */
static tw_status plan_exchange(tw_context *context, tw_halo *halo, int level, int phase, tw_peer *peers) {
  int64_t done[TW_ROLES] = {0};
  int count = 0;
  for (int64_t rank = 0, i = 0; rank < tw_rank_count(context); rank++) {
    int64_t bytes[TW_ROLES] = {0};
    for (const int64_t end = i + halo->share[rank]; i < end; i++)
      if (halo->channel_of[i] >= 0 && halo->channel_of[i] / TW_ROLES == level)
        bytes[halo->channel_of[i] % TW_ROLES] += (int64_t)halo->slot_bytes;
    for (tw_role role = 0; role < TW_ROLES; role++) {
      const tw_role opposite = (TW_ROLES - role) % TW_ROLES;
      if (!bytes[role] && !bytes[opposite]) continue;
      peers[count++] = (tw_peer){(int)rank, stretch_offset(halo, level, role, phase, true) + done[role], bytes[role],
                                 stretch_offset(halo, level, opposite, phase, false) + done[opposite], bytes[opposite]};
    }
    for (tw_role role = 0; role < TW_ROLES; role++) done[role] += bytes[role];
  }
  return tw_exchange_create(context, peers, count, &halo->exchange[level][phase]);
}

static tw_channel *channel_of(const tw_halo *halo, int64_t index) {
  return (tw_channel *)&halo->channel[halo->channel_of[index] / TW_ROLES][halo->channel_of[index] % TW_ROLES];
}

tw_status tw_halo_connect(tw_pool *pool, tw_backend *backend, size_t slot_bytes, int levels, tw_halo *halo) {
  halo->backend = backend;
  halo->slot_bytes = slot_bytes;
  if (tw_rank_count(pool->context) == 1) return TW_OK;
  tw_peer *peers;
  TW_NEW(pool, peers, (int64_t)TW_ROLES * tw_rank_count(pool->context));
  TW_NEW(pool, halo->in_channel, halo->count);
  for (int64_t i = 0; i < halo->count; i++)
    if (halo->channel_of[i] >= 0) halo->in_channel[i] = channel_of(halo, i)->count++;
  for (int level = 0; level < levels; level++) {
    for (tw_role role = 0; role < TW_ROLES; role++) {
      halo->channel[level][role].first_slot = halo->slots;
      halo->slots += (role == TW_SAME_LEVEL ? 2 : 3) * halo->channel[level][role].count;
    }
    for (int phase = 0; phase < TW_PHASES; phase++) TW_TRY(plan_exchange(pool->context, halo, level, phase, peers));
  }
  if (!backend->gpu || tw_exchange_takes_device_memory(pool->context)) return TW_OK;
  return tw_backend_allocate(backend, TW_STAGING_MEMORY, halo->slots * slot_bytes, (void **)&halo->staging);
}

void tw_halo_free(tw_halo *halo) {
  for (int level = 0; level < TW_MAX_LEVELS; level++)
    for (int phase = 0; phase < TW_PHASES; phase++) tw_exchange_free(halo->exchange[level][phase]);
}

int64_t tw_halo_slot(const tw_halo *halo, int64_t index, int which) {
  const tw_channel *channel = channel_of(halo, index);
  return channel->first_slot + which * channel->count + halo->in_channel[index];
}

static int phase_of(uint32_t tick, int level) { return (int)((tick >> level) % TW_PHASES); }

static tw_status stage(const tw_halo *halo, uint32_t tick, int level, bool sent) {
  for (tw_role role = 0; halo->staging && role < TW_ROLES; role++) {
    const int64_t offset = stretch_offset(halo, level, role, phase_of(tick, level), sent);
    const size_t bytes = halo->channel[level][role].count * halo->slot_bytes;
    char *host = halo->staging + offset, *device = halo->mailboxes + offset;
    if (bytes) TW_TRY(tw_backend_copy_at_mark(halo->backend, sent ? host : device, sent ? device : host, bytes));
  }
  return TW_OK;
}

tw_status tw_halo_begin(tw_halo *halo, uint32_t tick, int due) {
  char *buffer = halo->staging ? halo->staging : halo->mailboxes;
  TW_TRY(tw_backend_wait_for_mark(halo->backend));
  for (int level = 0; level <= due; level++) {
    TW_TRY(stage(halo, tick, level, true));
    tw_exchange_begin(halo->exchange[level][phase_of(tick, level)], buffer, buffer);
  }
  return TW_OK;
}

void tw_halo_poll(tw_halo *halo, uint32_t tick, int due) {
  for (int level = 0; level <= due; level++) tw_exchange_poll(halo->exchange[level][phase_of(tick, level)]);
}

tw_status tw_halo_end(tw_halo *halo, uint32_t tick, int due) {
  for (int level = 0; level <= due; level++) {
    TW_TRY(tw_exchange_end(halo->exchange[level][phase_of(tick, level)]));
    TW_TRY(stage(halo, tick, level, false));
  }
  return TW_OK;
}
