/* All of this holds on any number of ranks, and on a lone one. */
#include "base/joined.h"

#include <stdio.h>

static void reductions_and_broadcasts_reach_every_rank(void **state) {
  tw_context *context = context_of(state);
  const int64_t rank = tw_rank(context), ranks = tw_rank_count(context), big = INT64_C(1) << 40;
  int64_t sum[2] = {big, rank}, least[2] = {big + rank, -rank}, word = rank;
  double real_sum = 0.5, real_min = 0.5 - (double)rank, real_max = 0.5 + (double)rank;
  assert_ok(context, tw_sum(context, sum, 2));
  assert_ok(context, tw_min(context, least, 2));
  assert_ok(context, tw_sum_reals(context, &real_sum, 1));
  assert_ok(context, tw_min_reals(context, &real_min, 1));
  assert_ok(context, tw_max_reals(context, &real_max, 1));
  assert_ok(context, tw_broadcast(context, &word, sizeof word, (int)ranks - 1));
  assert_true(sum[0] == big * ranks && sum[1] == ranks * (ranks - 1) / 2);
  assert_true(least[0] == big && least[1] == 1 - ranks && word == ranks - 1);
  assert_true(real_sum == 0.5 * ranks && real_min == 1.5 - ranks && real_max == ranks - 0.5);
}

static void each_node_has_one_first_rank(void **state) {
  tw_context *context = context_of(state);
  int64_t counted = tw_node_rank(context) == 0 ? tw_node_rank_count(context) : 0;
  assert_ok(context, tw_sum(context, &counted, 1));
  assert_int_equal(counted, tw_rank_count(context));
}

static int share_between(int from, int to) { return (2 * from + to + 1) % 3; }

static void parcels_arrive_in_the_order_of_ranks(void **state) {
  tw_pool *pool = *state;
  const int rank = tw_rank(pool->context), ranks = tw_rank_count(pool->context);
  int *items = allocate(pool, 2 * ranks, sizeof *items);
  tw_parcel sent = {items, 0, allocate(pool, ranks, sizeof *sent.share)}, received, gathered;
  for (int to = 0; to < ranks; to++)
    for (; sent.share[to] < share_between(rank, to); sent.share[to]++) items[sent.count++] = 100 * rank + to;
  assert_ok(pool->context, tw_all_to_all(pool, &sent, sizeof *items, &received));
  assert_ok(pool->context, tw_all_gather(pool, (int[]){rank, rank}, share_between(rank, 0), sizeof(int), &gathered));
  const int *item = received.items, *owner = gathered.items;
  for (int from = 0; from < ranks; from++) {
    assert_int_equal(received.share[from], share_between(from, rank));
    assert_int_equal(gathered.share[from], share_between(from, 0));
    for (int i = 0; i < received.share[from]; i++) assert_int_equal(*item++, 100 * from + rank);
    for (int i = 0; i < gathered.share[from]; i++) assert_int_equal(*owner++, from);
  }
  assert_int_equal(item - (int *)received.items, received.count);
}

/* Each rank sends to the next. The messages are too long for MPI to send before they are asked for. */
enum { RING_WORDS = 1 << 15 };
typedef struct {
  tw_exchange *exchange;
  int send[RING_WORDS], receive[RING_WORDS];
} ring;

static ring *make_ring(tw_pool *pool) {
  const int rank = tw_rank(pool->context), ranks = tw_rank_count(pool->context);
  ring *made = allocate(pool, 1, sizeof *made);
  const tw_peer peers[] = {{.rank = (rank + 1) % ranks, .send_bytes = sizeof made->send},
                           {.rank = (rank + ranks - 1) % ranks, .receive_bytes = sizeof made->receive}};
  assert_ok(pool->context, tw_exchange_create(pool->context, peers, 2, &made->exchange));
  return made;
}

static void begin_ring(const tw_context *context, ring *self, int stamp) {
  for (int i = 0; i < RING_WORDS; i++) self->send[i] = i + 100 * stamp + tw_rank(context);
  tw_exchange_begin(self->exchange, self->send, self->receive);
}

static tw_status end_ring(const tw_context *context, ring *self, int stamp) {
  const int before = (tw_rank(context) + tw_rank_count(context) - 1) % tw_rank_count(context);
  TW_TRY(tw_exchange_end(self->exchange));
  for (int i = 0; i < RING_WORDS; i++) assert_int_equal(self->receive[i], i + 100 * stamp + before);
  return TW_OK;
}

static void exchanges_repeat_and_overlap(void **state) {
  tw_pool *pool = *state;
  ring *first = make_ring(pool), *second = make_ring(pool);
  for (int step = 0; step < 5; step++) {
    begin_ring(pool->context, first, step);
    begin_ring(pool->context, second, -step);
    while (!tw_exchange_poll(second->exchange)) {
    }
    assert_ok(pool->context, end_ring(pool->context, second, -step));
    assert_ok(pool->context, end_ring(pool->context, first, step));
  }
  tw_exchange_free(first->exchange);
  tw_exchange_free(second->exchange);
}

static tw_status step_until_failure(tw_context *context, ring *self, int failing_rank, bool in_flight) {
  for (int step = 0; step < 30; step++) {
    const bool fails = step == 2 && tw_rank(context) == failing_rank;
    if (!fails || in_flight) begin_ring(context, self, step);
    if (fails) return TW_FAIL(context, TW_DEVICE, "the GPU fell out");
    TW_TRY(end_ring(context, self, step));
  }
  return TW_OK;
}

static void a_failure_ends_exchanges_which_then_work_again(void **state) {
  tw_pool *pool = *state;
  tw_context *context = pool->context;
  for (int way = 0; way < 4; way++) {
    ring *self = make_ring(pool);
    const tw_status status = step_until_failure(context, self, way % tw_rank_count(context), way % 2);
    if (way >= 2) tw_exchange_free(self->exchange);
    assert_fails(context, tw_agree(context, status), TW_DEVICE, "the GPU fell out");
    if (way >= 2) continue;
    begin_ring(context, self, 77);
    assert_ok(context, end_ring(context, self, 77));
    tw_exchange_free(self->exchange);
  }
}

static tw_status inner(tw_context *context, int failing_rank) {
  int64_t value = 0;
  const tw_status status =
      tw_rank(context) == failing_rank ? TW_FAIL(context, TW_IO, "the disk is full") : tw_sum(context, &value, 1);
  return tw_agree(context, status);
}

static tw_status outer(tw_context *context, int failing_rank) {
  const tw_status status = inner(context, failing_rank);
  if (status != TW_OK && tw_rank(context) == 0) tw_set_error(context, "run: %s", tw_context_error(context));
  return tw_agree(context, status);
}

static void each_failure_passes_through_nested_agreements(void **state) {
  tw_context *context = context_of(state);
  for (int rank = tw_rank_count(context) - 1; rank >= 0; rank--) {
    assert_fails(context, inner(context, rank), TW_IO, "the disk is full");
    assert_fails(context, outer(context, rank), TW_IO, "the disk is full");
    assert_string_equal(tw_context_error(context), tw_rank(context) ? "the disk is full" : "run: the disk is full");
  }
  assert_ok(context, outer(context, -1));
}

static void the_first_failure_speaks_for_all(void **state) {
  tw_context *context = context_of(state);
  const int rank = tw_rank(context), ranks = tw_rank_count(context);
  char last[32];
  snprintf(last, sizeof last, "from %d.", ranks - 1);
  assert_fails(context, tw_agree(context, TW_FAIL(context, rank ? TW_IO : TW_DIVERGED, "from %d.", rank)), TW_DIVERGED,
               "from 0.");
  assert_fails(context, tw_agree_on_first(context, TW_FAIL(context, TW_IO, "from %d.", rank), ranks - rank), TW_IO,
               last);
}

static void a_rank_that_leaves_early_hangs_no_other(void **state) {
  (void)state;
  for (int with_error = 0; with_error < 2; with_error++) {
    tw_context *context = tw_context_create();
    assert_ok(context, tw_context_join_ranks(context));
    int64_t value = 0;
    if (tw_rank(context) < tw_rank_count(context) - 1)
      assert_fails(context, tw_sum(context, &value, 1), TW_IO, with_error ? "no such file" : "ended while others");
    else if (with_error)
      tw_set_error(context, "no such file");
    tw_context_free(context);
  }
}

static void an_error_leaves_nothing_behind_for_the_next_context(void **state) {
  (void)state;
  for (int turn = 0; turn < 3; turn++) {
    tw_pool pool = {.context = tw_context_create()};
    assert_ok(pool.context, tw_context_join_ranks(pool.context));
    ring *self = make_ring(&pool);
    assert_ok(pool.context, tw_agree(pool.context, step_until_failure(pool.context, self, -1, false)));
    tw_exchange_free(self->exchange);
    tw_set_error(pool.context, "every rank finds the same mistake in its case");
    tw_pool_free(&pool);
    tw_context_free(pool.context);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reductions_and_broadcasts_reach_every_rank),
      cmocka_unit_test(each_node_has_one_first_rank),
      cmocka_unit_test(parcels_arrive_in_the_order_of_ranks),
      cmocka_unit_test(exchanges_repeat_and_overlap),
      cmocka_unit_test(a_failure_ends_exchanges_which_then_work_again),
      cmocka_unit_test(each_failure_passes_through_nested_agreements),
      cmocka_unit_test(the_first_failure_speaks_for_all),
      cmocka_unit_test(a_rank_that_leaves_early_hangs_no_other),
      cmocka_unit_test(an_error_leaves_nothing_behind_for_the_next_context),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
