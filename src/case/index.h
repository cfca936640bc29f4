/* Finding things by name, however many there are. */
#ifndef TW_CASE_INDEX_H
#define TW_CASE_INDEX_H

#include "base/pool.h"

/* An empty index is a NULL pointer. */
typedef struct tw_index tw_index;

/* Where the index keeps the thing of this name; the slot of a new name holds NULL. The name must outlive the index,
 * which the pool owns. Returns NULL when memory is exhausted. */
const void **tw_index_slot(tw_pool *pool, tw_index **index, const char *name);

#endif
