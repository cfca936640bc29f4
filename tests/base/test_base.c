#include "base/file.h"
#include "base/joined.h"
#include "base/names.h"
#include "base/sort.h"

#include <stdlib.h>
#include <unistd.h>

static void sorting_keeps_the_order_of_equal_keys(void **state) {
  enum { COUNT = 5000 };
  tw_pool *pool = *state;
  tw_keyed *items = allocate(pool, COUNT, sizeof *items);
  unsigned short seed[3] = {1};
  for (int i = 0; i < COUNT; i++) items[i] = (tw_keyed){(uint64_t)(nrand48(seed) % 99) * 0x9e3779b97f4a7c15u, i};
  assert_ok(pool->context, tw_sort(pool->context, items, COUNT));
  for (int i = 1; i < COUNT; i++)
    assert_true(items[i - 1].key < items[i].key ||
                (items[i - 1].key == items[i].key && items[i - 1].value < items[i].value));
}

static void an_array_too_large_is_refused(void **state) {
  tw_pool *pool = *state;
  assert_null(tw_pool_alloc(pool, (INT64_C(1) << 61) + 1, 8));
  assert_non_null(strstr(tw_context_error(pool->context), "GB of memory"));
  assert_null(tw_pool_alloc(pool, -1, 1));
}

static void a_growing_array_keeps_its_items_and_its_neighbours(void **state) {
  tw_pool *pool = *state;
  char *before = tw_pool_printf(pool, "before"), *text = tw_pool_printf(pool, "%d", 42);
  const char *after = tw_pool_printf(pool, "after");
  text = tw_pool_resize(pool, text, 1 << 20, 1);
  tw_pool_release(pool, before);
  assert_string_equal(text, "42");
  assert_string_equal(after, "after");
}

static void only_a_near_name_is_suggested(void **state) {
  static const char *const known[] = {"air", "teflon"};
  assert_string_equal(tw_suggest(*state, "Teflon", "Its regions", known, 2),
                      "; did you mean \"teflon\"? Its regions: air, teflon.");
  assert_string_equal(tw_suggest(*state, "copper", "Its regions", known, 2), ". Its regions: air, teflon.");
}

static void a_file_appears_only_when_committed(void **state) {
  tw_context *context = context_of(state);
  char folder[] = "base-XXXXXX";
  tw_file kept, dropped;
  assert_non_null(mkdtemp(folder));
  assert_ok(context, tw_file_open(context, folder, "kept", &kept));
  assert_ok(context, tw_file_open(context, folder, "dropped", &dropped));
  tw_file_printf(&kept, "%g", 0.5);
  assert_int_equal(access(kept.path, F_OK), -1);
  assert_ok(context, tw_file_commit(&kept));
  tw_file_discard(&dropped);
  assert_int_equal(unlink(kept.path), 0);
  assert_int_equal(rmdir(folder), 0);
  assert_fails(context, tw_file_open(context, folder, "kept", &kept), TW_IO, "No such file");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sorting_keeps_the_order_of_equal_keys),
      cmocka_unit_test(an_array_too_large_is_refused),
      cmocka_unit_test(a_growing_array_keeps_its_items_and_its_neighbours),
      cmocka_unit_test(only_a_near_name_is_suggested),
      cmocka_unit_test(a_file_appears_only_when_committed),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
