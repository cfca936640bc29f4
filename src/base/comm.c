#include "base/comm_link.h"

#include <stdlib.h>
#include <string.h>

/* As Open MPI's and MPICH's launchers and Slurm's srun announce it. */
static long launched_ranks(void) {
  static const char *const variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    const char *value = getenv(variables[i]);
    if (value) return strtol(value, NULL, 10);
  }
  return 1;
}

tw_status tw_context_join_ranks(tw_context *context) {
  if (tw_context_ranks(context)) return TW_OK;
  const long launched = launched_ranks();
#ifdef TW_MPI
  return tw_join_mpi(context, launched);
#else
  if (launched <= 1) return TW_OK;
  return TW_FAIL(context, TW_BAD_INPUT,
                 "%ld ranks were started, but this tetwave was built without MPI. Run it without the launcher, or "
                 "install MPI and PT-Scotch and build with -DTETWAVE_MPI=ON",
                 launched);
#endif
}

static const tw_ranks *ranks_of(const tw_context *context) {
  static const tw_ranks alone = {.count = 1, .node_count = 1};
  const tw_ranks *ranks = tw_context_ranks(context);
  return ranks ? ranks : &alone;
}

int tw_rank(const tw_context *context) { return ranks_of(context)->rank; }
int tw_rank_count(const tw_context *context) { return ranks_of(context)->count; }
int tw_node_rank(const tw_context *context) { return ranks_of(context)->node_rank; }
int tw_node_rank_count(const tw_context *context) { return ranks_of(context)->node_count; }
bool tw_exchange_takes_device_memory(const tw_context *context) { return ranks_of(context)->takes_device_memory; }

tw_status tw_agree_on_first(tw_context *context, tw_status status, int64_t place) {
  const tw_ranks *ranks = ranks_of(context);
  if (!ranks->link) return status;
  if (status != TW_OK && ranks->shared_failure != TW_OK) return ranks->shared_failure;
  return ranks->link->agree(context, status, place);
}

tw_status tw_agree(tw_context *context, tw_status status) { return tw_agree_on_first(context, status, 0); }

static tw_status reduce(tw_context *context, void *values, int64_t count, tw_reduction reduction) {
  const tw_link *link = ranks_of(context)->link;
  TW_TRY(tw_agree(context, TW_OK));
  if (link) link->reduce(context, values, count, reduction);
  return TW_OK;
}

tw_status tw_sum(tw_context *context, int64_t *values, int64_t count) {
  return reduce(context, values, count, TW_SUM_INTEGERS);
}

tw_status tw_min(tw_context *context, int64_t *values, int64_t count) {
  return reduce(context, values, count, TW_MIN_INTEGERS);
}

tw_status tw_sum_reals(tw_context *context, double *values, int64_t count) {
  return reduce(context, values, count, TW_SUM_REALS);
}

tw_status tw_min_reals(tw_context *context, double *values, int64_t count) {
  return reduce(context, values, count, TW_MIN_REALS);
}

tw_status tw_max_reals(tw_context *context, double *values, int64_t count) {
  return reduce(context, values, count, TW_MAX_REALS);
}

tw_status tw_broadcast(tw_context *context, void *data, size_t bytes, int root) {
  const tw_link *link = ranks_of(context)->link;
  TW_TRY(tw_agree(context, TW_OK));
  if (link) link->broadcast(context, data, bytes, root);
  return TW_OK;
}

static int64_t piece_count(int64_t bytes) { return (bytes + TW_PIECE_BYTES - 1) / TW_PIECE_BYTES; }

/* Fills an exchange that has its pool. */
static tw_status plan(tw_exchange *exchange, const tw_peer *peers, int count) {
  const tw_link *link = ranks_of(exchange->pool.context)->link;
  int64_t pieces = 0;
  TW_NEW(&exchange->pool, exchange->peers, count);
  exchange->peer_count = count;
  for (int i = 0; i < count; i++) {
    exchange->peers[i] = peers[i];
    pieces += piece_count(peers[i].send_bytes) + piece_count(peers[i].receive_bytes);
  }
  if (link && !(exchange->requests = tw_pool_alloc(&exchange->pool, pieces, link->request_bytes))) return TW_NO_MEMORY;
  return tw_agree(exchange->pool.context, TW_OK);
}

tw_status tw_exchange_create(tw_context *context, const tw_peer *peers, int count, tw_exchange **exchange) {
  tw_pool pool = {.context = context};
  TW_NEW(&pool, *exchange, 1);
  (*exchange)->pool = pool;
  const tw_status status = plan(*exchange, peers, count);
  if (status != TW_OK) {
    tw_pool_free(&(*exchange)->pool);
    *exchange = NULL;
  }
  return status;
}

void tw_exchange_free(tw_exchange *exchange) {
  if (!exchange) return;
  tw_exchange_end(exchange);
  tw_pool_free(&exchange->pool);
}

static void send_to_self(tw_exchange *exchange, const char *send, char *receive) {
  const tw_peer *to = exchange->peers;
  for (const tw_peer *from = exchange->peers; from < exchange->peers + exchange->peer_count; from++) {
    if (!from->send_bytes) continue;
    while (!to->receive_bytes) to++;
    memcpy(receive + to++->receive_offset, send + from->send_offset, (size_t)from->send_bytes);
  }
}

void tw_exchange_begin(tw_exchange *exchange, const void *send, void *receive) {
  const tw_link *link = ranks_of(exchange->pool.context)->link;
  (link ? link->begin : send_to_self)(exchange, send, receive);
}

bool tw_exchange_poll(tw_exchange *exchange) {
  const tw_link *link = ranks_of(exchange->pool.context)->link;
  return !link || !exchange->under_way || link->poll(exchange);
}

tw_status tw_exchange_end(tw_exchange *exchange) {
  const tw_link *link = ranks_of(exchange->pool.context)->link;
  return link && exchange->under_way ? link->wait(exchange) : TW_OK;
}

/* `peers` says what to send to each rank. The exchange runs to its end whatever fails meanwhile, so that which failure
 * is reported does not depend on timing. */
static tw_status deliver(tw_pool *pool, tw_peer *peers, const void *items, size_t size, tw_parcel *received) {
  tw_context *context = pool->context;
  const tw_ranks *ranks = ranks_of(context);
  TW_NEW(pool, received->share, ranks->count);
  for (int rank = 0; rank < ranks->count; rank++) received->share[rank] = peers[rank].send_bytes / (int64_t)size;
  TW_TRY(tw_agree(context, TW_OK));
  if (ranks->link) ranks->link->swap_counts(context, received->share);
  received->count = 0;
  for (int rank = 0; rank < ranks->count; received->count += received->share[rank++]) {
    peers[rank].rank = rank;
    peers[rank].receive_offset = received->count * (int64_t)size;
    peers[rank].receive_bytes = received->share[rank] * (int64_t)size;
  }
  if (!(received->items = tw_pool_alloc(pool, received->count, size))) return TW_NO_MEMORY;
  tw_exchange *exchange;
  TW_TRY(tw_exchange_create(context, peers, ranks->count, &exchange));
  tw_exchange_begin(exchange, items, received->items);
  while (!tw_exchange_poll(exchange)) {
  }
  tw_exchange_free(exchange);
  return TW_OK;
}

tw_status tw_all_gather(tw_pool *pool, const void *items, int64_t count, size_t size, tw_parcel *received) {
  tw_peer *peers;
  TW_NEW(pool, peers, tw_rank_count(pool->context));
  for (int rank = 0; rank < tw_rank_count(pool->context); rank++) peers[rank].send_bytes = count * (int64_t)size;
  const tw_status status = deliver(pool, peers, items, size, received);
  tw_pool_release(pool, peers);
  return status;
}

tw_status tw_all_to_all(tw_pool *pool, const tw_parcel *sent, size_t size, tw_parcel *received) {
  tw_peer *peers;
  TW_NEW(pool, peers, tw_rank_count(pool->context));
  int64_t offset = 0;
  for (int rank = 0; rank < tw_rank_count(pool->context); offset += peers[rank++].send_bytes)
    peers[rank] = (tw_peer){.send_offset = offset, .send_bytes = sent->share[rank] * (int64_t)size};
  const tw_status status = deliver(pool, peers, sent->items, size, received);
  tw_pool_release(pool, peers);
  return status;
}
