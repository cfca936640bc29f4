/* A pool owns allocations and frees them together, so an error path is a plain return. An object keeps one for its
 * lifetime; a function with temporaries makes one, calls the function that does the work, and frees it. */
#ifndef TW_BASE_POOL_H
#define TW_BASE_POOL_H

#include "base/context.h"

#include <stddef.h>

/* Start with `tw_pool pool = {.context = context};`. A pool may be moved by assignment. It is not thread-safe. */
typedef struct {
  tw_context *context;
  struct tw_allocation *newest;
} tw_pool;

/* Points `pointer` at `count` zeroed items, or returns TW_NO_MEMORY from the calling function. */
#define TW_NEW(pool, pointer, count)                                                                                   \
  do {                                                                                                                 \
    (pointer) = (__typeof__(pointer))tw_pool_alloc(pool, count, sizeof *(pointer));                                    \
    if (!(pointer)) return TW_NO_MEMORY;                                                                               \
  } while (0)

/* Makes room for `count` items in an array with an int64_t `capacity`, doubling it, or returns TW_NO_MEMORY. The array
 * may start as NULL with capacity 0. New items are not zeroed. */
#define TW_RESERVE(pool, pointer, capacity, count)                                                                     \
  do {                                                                                                                 \
    if ((count) > (capacity)) {                                                                                        \
      (capacity) = (count) > 2 * (capacity) ? (count) : 2 * (capacity);                                                \
      (pointer) = (__typeof__(pointer))tw_pool_resize(pool, pointer, capacity, sizeof *(pointer));                     \
      if (!(pointer)) return TW_NO_MEMORY;                                                                             \
    }                                                                                                                  \
  } while (0)

/* These three return NULL, with the context's error set, when memory is exhausted. A count of 0 is fine. */
void *tw_pool_alloc(tw_pool *pool, int64_t count, size_t size);
void *tw_pool_resize(tw_pool *pool, void *pointer, int64_t count, size_t size);
char *tw_pool_printf(tw_pool *pool, const char *format, ...) TW_PRINTF(2);

/* Frees one allocation early. Accepts NULL. */
void tw_pool_release(tw_pool *pool, void *pointer);
/* Frees all allocations. The pool may itself lie in one of them. */
void tw_pool_free(tw_pool *pool);

#endif
