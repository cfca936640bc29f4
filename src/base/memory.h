/* How much of the host's memory this process can still use. */
#ifndef TW_BASE_MEMORY_H
#define TW_BASE_MEMORY_H

#include "base/context.h"

#include <stddef.h>

/* Fails with TW_NO_MEMORY, saying that `what` needs `bytes`, unless they are available. */
tw_status tw_memory_require(tw_context *context, double bytes, const char *what);

/* Advice for a large fresh allocation: huge pages halve the cost of first touching it. */
void tw_memory_prefer_huge_pages(void *start, size_t bytes);

#endif
