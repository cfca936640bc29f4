/* Messages longer than an int can count. */
#include "base/joined.h"
#include "base/memory.h"

static const int64_t words = (INT64_C(1) << 28) + 3;

static void assert_counts_up(const int64_t *values, int64_t step) {
  int64_t wrong = 0;
  for (int64_t i = 0; i < words; i++) wrong += values[i] != step * i;
  assert_int_equal(wrong, 0);
}

static void more_than_two_gigabytes_arrive_whole(void **state) {
  tw_pool *pool = *state;
  tw_context *context = pool->context;
  const int rank = tw_rank(context), last = tw_rank_count(context) - 1;
  if (tw_agree(context, tw_memory_require(context, 40.0 * (double)words, "this test")) != TW_OK) skip();
  int64_t *values = allocate(pool, words, sizeof *values);
  for (int64_t i = 0; i < words && rank == last; i++) values[i] = i;
  assert_ok(context, tw_broadcast(context, values, words * sizeof *values, last));
  assert_counts_up(values, 1);
  assert_ok(context, tw_sum(context, values, words));
  assert_counts_up(values, last + 1);

  tw_parcel sent = {values, rank == last ? words : 0, allocate(pool, last + 1, sizeof *sent.share)}, received;
  sent.share[0] = sent.count;
  assert_ok(context, tw_all_to_all(pool, &sent, sizeof *values, &received));
  assert_int_equal(received.count, rank == 0 ? words : 0);
  if (rank == 0) assert_counts_up(received.items, last + 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(more_than_two_gigabytes_arrive_whole)};
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
