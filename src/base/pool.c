#include "base/pool.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* The header of each allocation. Two pointers keep malloc's alignment. */
typedef struct tw_allocation {
  struct tw_allocation *older, *newer;
} tw_allocation;

/* Linux grants more memory than it has and kills the process later, so large requests are checked first. */
enum { LARGE_BYTES = 32 << 20 };

static bool may_allocate(tw_pool *pool, int64_t count, size_t size) {
  const double bytes = (double)(uint64_t)count * (double)size;
  return bytes < LARGE_BYTES || tw_memory_require(pool->context, bytes, "an array") == TW_OK;
}

static void *link_allocation(tw_pool *pool, tw_allocation *allocation, size_t bytes) {
  if (!allocation) {
    tw_set_error(pool->context, "out of memory: could not allocate %zu bytes", bytes);
    return NULL;
  }
  if (allocation->older) allocation->older->newer = allocation;
  *(allocation->newer ? &allocation->newer->older : &pool->newest) = allocation;
  return allocation + 1;
}

void *tw_pool_alloc(tw_pool *pool, int64_t count, size_t size) {
  if (!may_allocate(pool, count, size)) return NULL;
  const size_t bytes = sizeof(tw_allocation) + (size_t)count * size;
  tw_allocation *allocation = calloc(1, bytes);
  if (allocation) {
    allocation->older = pool->newest;
    tw_memory_prefer_huge_pages(allocation, bytes);
  }
  return link_allocation(pool, allocation, bytes);
}

void *tw_pool_resize(tw_pool *pool, void *pointer, int64_t count, size_t size) {
  if (!pointer) return tw_pool_alloc(pool, count, size);
  if (!may_allocate(pool, count, size)) return NULL;
  const size_t bytes = sizeof(tw_allocation) + (size_t)count * size;
  return link_allocation(pool, realloc((tw_allocation *)pointer - 1, bytes), bytes);
}

char *tw_pool_printf(tw_pool *pool, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int64_t bytes = (int64_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = tw_pool_alloc(pool, bytes, 1);
  if (!text) return NULL;
  va_start(arguments, format);
  vsnprintf(text, (size_t)bytes, format, arguments);
  va_end(arguments);
  return text;
}

void tw_pool_release(tw_pool *pool, void *pointer) {
  if (!pointer) return;
  tw_allocation *allocation = (tw_allocation *)pointer - 1;
  if (allocation->older) allocation->older->newer = allocation->newer;
  *(allocation->newer ? &allocation->newer->older : &pool->newest) = allocation->older;
  free(allocation);
}

void tw_pool_free(tw_pool *pool) {
  tw_allocation *allocation = pool->newest;
  pool->newest = NULL;
  while (allocation) {
    tw_allocation *older = allocation->older;
    free(allocation);
    allocation = older;
  }
}
