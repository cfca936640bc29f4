/* A cmocka group whose state is a pool, with a context that has joined the launcher's ranks, if there are any. */
#ifndef TW_TESTS_BASE_JOINED_H
#define TW_TESTS_BASE_JOINED_H

#include "base/comm.h"
#include "expect.h"

static inline int join_ranks(void **state) {
  static tw_pool pool;
  *state = &pool;
  pool.context = tw_context_create();
  return !pool.context || tw_context_join_ranks(pool.context) != TW_OK;
}

static inline int leave_ranks(void **state) {
  tw_pool *pool = *state;
  tw_pool_free(pool);
  tw_context_free(pool->context);
  return 0;
}

static inline tw_context *context_of(void **state) { return ((tw_pool *)*state)->context; }

static inline void *allocate(tw_pool *pool, int64_t count, size_t size) {
  void *items = tw_pool_alloc(pool, count, size);
  assert_ok(pool->context, items ? TW_OK : TW_NO_MEMORY);
  return items;
}

#endif
