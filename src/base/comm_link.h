/* What comm.c asks of a message-passing library. A lone rank has no link. */
#ifndef TW_BASE_COMM_LINK_H
#define TW_BASE_COMM_LINK_H

#include "base/comm.h"

/* MPI counts in int, so longer data goes in pieces. */
enum { TW_PIECE_BYTES = 1 << 30 };

typedef enum { TW_SUM_INTEGERS, TW_MIN_INTEGERS, TW_SUM_REALS, TW_MIN_REALS, TW_MAX_REALS } tw_reduction;

struct tw_exchange {
  tw_pool pool;
  tw_peer *peers;
  int peer_count;
  void *requests;           /* one for each piece, the receives first */
  int receiving, under_way; /* counts of requests */
  tw_exchange *next;        /* among those under way */
};

/* Only `agree`, `wait` and `leave` notice a failure elsewhere. */
typedef struct {
  size_t request_bytes;
  tw_status (*agree)(tw_context *context, tw_status status, int64_t place);
  void (*reduce)(tw_context *context, void *values, int64_t count, tw_reduction reduction);
  void (*broadcast)(tw_context *context, void *data, size_t bytes, int root);
  /* Sends counts[r] to rank r, and puts in its place what that rank sends. */
  void (*swap_counts)(tw_context *context, int64_t *counts);
  void (*begin)(tw_exchange *exchange, const char *send, char *receive);
  bool (*poll)(tw_exchange *exchange);
  tw_status (*wait)(tw_exchange *exchange);
  void (*leave)(tw_context *context);
} tw_link;

typedef struct {
  const tw_link *link;
  int rank, count, node_rank, node_count;
  bool takes_device_memory;
  tw_status shared_failure; /* the status of the context's error, while all ranks know of it */
  bool failed_alone;        /* the context's error is newer than the last agreement */
} tw_ranks;

/* NULL for a lone rank. */
tw_ranks *tw_context_ranks(const tw_context *context);
void tw_context_set_ranks(tw_context *context, tw_ranks *ranks);

/* In a build with MPI: sets the context's ranks, unless MPI is not in use. `launched` is the launcher's count, or 1. */
tw_status tw_join_mpi(tw_context *context, long launched);
/* In such a build, and with ranks: the address of their MPI_Comm, for a library that communicates by itself. */
const void *tw_mpi_communicator(const tw_context *context);

#endif
