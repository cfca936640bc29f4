/* Communication between ranks. tetwave.h has tw_rank and tw_rank_count.
 *
 * Every call that returns a status is collective, and also tells whether another rank has failed since the last one.
 * So a rank that fails by itself just returns, and the outermost collective function ends with tw_agree. Functions
 * that end so may nest: a failure that all ranks know passes through. On the way out, add to its message if need be,
 * but do not replace it or communicate, since the ranks may have met it in different places. */
#ifndef TW_BASE_COMM_H
#define TW_BASE_COMM_H

#include "base/pool.h"

/* Among the ranks that share this one's memory. */
int tw_node_rank(const tw_context *context);
int tw_node_rank_count(const tw_context *context);
/* Whether an exchange's buffers may be CUDA device memory. */
bool tw_exchange_takes_device_memory(const tw_context *context);

/* Gives every rank the status and message of the first rank that failed, or TW_OK. */
tw_status tw_agree(tw_context *context, tw_status status);
/* The same for the failure with the least `place`, such as a position in a file, which is not negative. */
tw_status tw_agree_on_first(tw_context *context, tw_status status, int64_t place);

/* Each replaces every value with its sum, least or greatest over the ranks. A NaN may be lost in the last two. */
tw_status tw_sum(tw_context *context, int64_t *values, int64_t count);
tw_status tw_min(tw_context *context, int64_t *values, int64_t count);
tw_status tw_sum_reals(tw_context *context, double *values, int64_t count);
tw_status tw_min_reals(tw_context *context, double *values, int64_t count);
tw_status tw_max_reals(tw_context *context, double *values, int64_t count);

/* Gives every rank the bytes of rank `root`. */
tw_status tw_broadcast(tw_context *context, void *data, size_t bytes, int root);

/* Items in the order of the ranks that they come from or go to. */
typedef struct {
  void *items;
  int64_t count;
  int64_t *share; /* how many are each rank's */
} tw_parcel;

/* Gives every rank the items of all ranks. The pool owns what is received. */
tw_status tw_all_gather(tw_pool *pool, const void *items, int64_t count, size_t size, tw_parcel *received);
/* Gives each rank its share of `sent`. The pool owns what is received. */
tw_status tw_all_to_all(tw_pool *pool, const tw_parcel *sent, size_t size, tw_parcel *received);

/* ---- Exchanges between neighbours: planned once, and run many times without allocating ---- */

/* What goes to a rank and comes from it, in bytes. Its plan must have the same sizes the other way round; either may
 * be 0. A rank may be its own peer, and may be listed again: the n-th message sent to it is the n-th it receives. */
typedef struct {
  int rank;
  int64_t send_offset, send_bytes, receive_offset, receive_bytes;
} tw_peer;

typedef struct tw_exchange tw_exchange;

/* Copies the list, which may be empty. Collective. The caller owns *exchange. */
tw_status tw_exchange_create(tw_context *context, const tw_peer *peers, int count, tw_exchange **exchange);
/* Ends the exchange if it is under way, so free it before its buffers. Accepts NULL. */
void tw_exchange_free(tw_exchange *exchange);

/* These involve only the peers. Several exchanges may be under way, if peers begin them in the same order. Leave the
 * listed parts of both buffers alone from begin to end. */
void tw_exchange_begin(tw_exchange *exchange, const void *send, void *receive);
/* Moves the messages along, and says whether all are done. */
bool tw_exchange_poll(tw_exchange *exchange);
/* Waits for the messages, or fails if meanwhile any rank brings a failure to tw_agree. Does nothing unless begun. */
tw_status tw_exchange_end(tw_exchange *exchange);

#endif
