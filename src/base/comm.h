/* Communication between ranks. This build has one rank.
 *
 * Every call that returns a status is collective, and also tells whether another rank has failed since the last one.
 * So a rank that fails by itself just returns, and the outermost collective function ends with tw_agree. */
#ifndef TW_BASE_COMM_H
#define TW_BASE_COMM_H

#include "base/pool.h"

int tw_rank(const tw_context *context);
int tw_rank_count(const tw_context *context);

/* Gives every rank the status and message of the first rank that failed, or TW_OK. */
tw_status tw_agree(tw_context *context, tw_status status);

/* Replaces each value with its sum over the ranks. */
tw_status tw_sum(tw_context *context, int64_t *values, int64_t count);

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

#endif
