/* The one file that calls MPI.
 *
 * Every collective call starts with the same vote, so a rank that has failed and skipped ahead to tw_agree meets the
 * others wherever they next communicate. It first sends them an alarm, which calls those waiting in an exchange to the
 * vote. A rank that frees its context votes too, until all do. MPI's own errors end the job. */
#include "base/comm_link.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

enum { ALARM_TAG = 0, GREATEST_TAG = 32767 };

typedef struct {
  tw_ranks ranks;
  MPI_Comm comm;
  bool finalizes;
  int tag; /* of exchanges; it changes at a failure, so that messages left over are never received */
  tw_exchange *under_way;
} world;

static world *world_of(const tw_context *context) { return (world *)tw_context_ranks(context); }

const void *tw_mpi_communicator(const tw_context *context) { return &world_of(context)->comm; }

static int piece(int64_t left, int64_t most) { return (int)(left < most ? left : most); }

static void reduce(tw_context *context, void *values, int64_t count, tw_reduction reduction) {
  enum { VALUE_BYTES = 8, MOST = TW_PIECE_BYTES / VALUE_BYTES };
  MPI_Datatype type = reduction == TW_SUM_INTEGERS || reduction == TW_MIN_INTEGERS ? MPI_INT64_T : MPI_DOUBLE;
  const MPI_Op operation[] = {[TW_SUM_INTEGERS] = MPI_SUM,
                              [TW_MIN_INTEGERS] = MPI_MIN,
                              [TW_SUM_REALS] = MPI_SUM,
                              [TW_MIN_REALS] = MPI_MIN,
                              [TW_MAX_REALS] = MPI_MAX};
  for (int64_t at = 0; at < count; at += MOST)
    MPI_Allreduce(MPI_IN_PLACE, (char *)values + at * VALUE_BYTES, piece(count - at, MOST), type, operation[reduction],
                  world_of(context)->comm);
}

static void broadcast(tw_context *context, void *data, size_t bytes, int root) {
  for (size_t at = 0; at < bytes; at += TW_PIECE_BYTES)
    MPI_Bcast((char *)data + at, piece((int64_t)(bytes - at), TW_PIECE_BYTES), MPI_BYTE, root, world_of(context)->comm);
}

static void swap_counts(tw_context *context, int64_t *counts) {
  MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT64_T, counts, 1, MPI_INT64_T, world_of(context)->comm);
}

/* The analyser does not know MPI_Request_free. NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */
static void raise_alarm(const world *self) {
  for (int rank = 0; rank < self->ranks.count; rank++) {
    MPI_Request request;
    MPI_Isend(NULL, 0, MPI_BYTE, rank, ALARM_TAG, self->comm, &request);
    MPI_Request_free(&request);
  }
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void clear_alarms(tw_context *context, bool raised_one) {
  int64_t alarms = raised_one;
  reduce(context, &alarms, 1, TW_SUM_INTEGERS);
  while (alarms--) MPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, ALARM_TAG, world_of(context)->comm, MPI_STATUS_IGNORE);
}

/* Past the barrier no receive is open, so MPI will not touch the buffers of the sends that are left. */
static void abandon_exchanges(world *self) {
  for (tw_exchange *exchange = self->under_way; exchange; exchange = exchange->next) {
    MPI_Request *requests = exchange->requests;
    for (int i = 0; i < exchange->receiving; i++)
      if (requests[i] != MPI_REQUEST_NULL) MPI_Cancel(&requests[i]);
    MPI_Waitall(exchange->receiving, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Barrier(self->comm);
  for (; self->under_way; self->under_way = self->under_way->next) {
    MPI_Request *requests = self->under_way->requests;
    for (int i = self->under_way->receiving; i < self->under_way->under_way; i++)
      if (requests[i] != MPI_REQUEST_NULL) MPI_Request_free(&requests[i]);
    self->under_way->under_way = 0;
  }
  self->tag = self->tag % GREATEST_TAG + 1;
}

/* Returns the status of the rank that speaks for all. */
static tw_status share_failure(tw_context *context, tw_status status, bool speaks) {
  world *self = world_of(context);
  int64_t speaker = speaks ? self->ranks.rank : INT64_MAX;
  reduce(context, &speaker, 1, TW_MIN_INTEGERS);
  abandon_exchanges(self);

  struct {
    tw_status status;
    char message[TW_MESSAGE_BYTES];
  } failure = {status, ""};
  snprintf(failure.message, sizeof failure.message, "%s", tw_context_error(context));
  broadcast(context, &failure, sizeof failure, (int)speaker);
  tw_set_error(context, "%s", failure.message);
  self->ranks.failed_alone = false;
  return self->ranks.shared_failure = failure.status;
}

/* Beyond the places of failures. */
static const int64_t leaving = INT64_MAX - 1, working = INT64_MAX;

/* TW_OK if all are working, or all are leaving. */
static tw_status vote(tw_context *context, tw_status status, int64_t place, bool stays) {
  world *self = world_of(context);
  if (place < leaving) raise_alarm(self);
  int64_t least[2] = {place, !stays};
  reduce(context, least, 2, TW_MIN_INTEGERS);
  if (least[0] < leaving) clear_alarms(context, place < leaving);
  if (least[0] == working || least[1]) {
    self->ranks.shared_failure = TW_OK;
    self->ranks.failed_alone = false;
    return TW_OK;
  }
  if (place == leaving) tw_set_error(context, "rank %d ended while others were at work", self->ranks.rank);
  return share_failure(context, status, place == least[0]);
}

static tw_status agree(tw_context *context, tw_status status, int64_t place) {
  return vote(context, status, status == TW_OK ? working : place < leaving ? place : leaving - 1, true);
}

static void begin(tw_exchange *exchange, const char *send, char *receive) {
  world *self = world_of(exchange->pool.context);
  const tw_peer *end = exchange->peers + exchange->peer_count;
  MPI_Request *requests = exchange->requests;
  int count = 0;
  for (const tw_peer *peer = exchange->peers; peer < end; peer++)
    for (int64_t at = 0; at < peer->receive_bytes; at += TW_PIECE_BYTES)
      MPI_Irecv(receive + peer->receive_offset + at, piece(peer->receive_bytes - at, TW_PIECE_BYTES), MPI_BYTE,
                peer->rank, self->tag, self->comm, &requests[count++]);
  exchange->receiving = count;
  for (const tw_peer *peer = exchange->peers; peer < end; peer++)
    for (int64_t at = 0; at < peer->send_bytes; at += TW_PIECE_BYTES)
      MPI_Isend(send + peer->send_offset + at, piece(peer->send_bytes - at, TW_PIECE_BYTES), MPI_BYTE, peer->rank,
                self->tag, self->comm, &requests[count++]);
  if (!(exchange->under_way = count)) return;
  exchange->next = self->under_way;
  self->under_way = exchange;
}

static bool poll_exchange(tw_exchange *exchange) {
  int done;
  MPI_Testall(exchange->under_way, exchange->requests, &done, MPI_STATUSES_IGNORE);
  if (!done) return false;
  tw_exchange **at = &world_of(exchange->pool.context)->under_way;
  while (*at != exchange) at = &(*at)->next;
  *at = exchange->next;
  exchange->under_way = 0;
  return true;
}

static tw_status await_exchange(tw_exchange *exchange) {
  tw_context *context = exchange->pool.context;
  while (!poll_exchange(exchange)) {
    int alarmed;
    MPI_Iprobe(MPI_ANY_SOURCE, ALARM_TAG, world_of(context)->comm, &alarmed, MPI_STATUS_IGNORE);
    if (alarmed) return agree(context, TW_OK, 0);
  }
  return TW_OK;
}

static void leave(tw_context *context) {
  world *self = world_of(context);
  int finalized;
  MPI_Finalized(&finalized);
  if (!finalized) {
    while (vote(context, TW_IO, self->ranks.failed_alone ? leaving - 1 : leaving, false) != TW_OK) {
    }
    MPI_Comm_free(&self->comm);
    if (self->finalizes) MPI_Finalize();
  }
  free(self);
}

static bool takes_device_memory(void) {
#ifdef OMPI_HAVE_MPI_EXT_CUDA
  return MPIX_Query_cuda_support();
#else
  return false;
#endif
}

static void find_places(world *self) {
  MPI_Comm node;
  MPI_Comm_rank(self->comm, &self->ranks.rank);
  MPI_Comm_size(self->comm, &self->ranks.count);
  MPI_Comm_split_type(self->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &self->ranks.node_rank);
  MPI_Comm_size(node, &self->ranks.node_count);
  MPI_Comm_free(&node);
}

tw_status tw_join_mpi(tw_context *context, long launched) {
  static const tw_link link = {sizeof(MPI_Request), agree,          reduce, broadcast, swap_counts, begin,
                               poll_exchange,       await_exchange, leave};
  int initialized, finalized, thread_support;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  if (finalized)
    return TW_FAIL(context, TW_BAD_INPUT,
                   "MPI has been finalized. Keep the first context until the end, or call MPI_Init in the program");
  if (!initialized && launched <= 1) return TW_OK;
  world *self = calloc(1, sizeof *self);
  if (!self) return TW_FAIL(context, TW_NO_MEMORY, "out of memory");
  if (!initialized) MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &thread_support);
  *self = (world){{.link = &link, .takes_device_memory = takes_device_memory()}, .finalizes = !initialized, .tag = 1};
  MPI_Comm_dup(MPI_COMM_WORLD, &self->comm);
  MPI_Comm_set_errhandler(self->comm, MPI_ERRORS_ARE_FATAL);
  find_places(self);
  tw_context_set_ranks(context, &self->ranks);
  if (initialized || self->ranks.count > 1) return TW_OK;
  return tw_agree(context, TW_FAIL(context, TW_BAD_INPUT,
                                   "%ld ranks were started, but MPI finds each alone. Use the launcher of the MPI that "
                                   "tetwave was built with",
                                   launched));
}
