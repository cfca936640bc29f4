/* Bringing data to rank 0, which alone writes files. */
#ifndef TW_OUTPUT_GATHER_H
#define TW_OUTPUT_GATHER_H

#include "base/comm.h"
#include "output/archive.h"

/* Is given one rank's items, at least one. */
typedef tw_status tw_receiver(void *user, int rank, const void *items, int64_t count);

/* Hands the items of each rank in turn to `receive` on rank 0. Collective. */
tw_status tw_gather(tw_context *context, void *items, int64_t count, size_t size, tw_receiver *receive, void *user);
/* Appends each rank's rows to an array of a checkpoint. Collective. */
tw_status tw_gather_rows(tw_context *context, tw_array *array, void *rows, int64_t count);

#endif
