#include "case/document.h"
#include "case/expression.h"
#include "case/fixture.h"

static void assert_over_limit(fixture *test, const char *key, const char *value, const char *words) {
  assert_refused(test, &(refusal){tw_pool_printf(&test->pool, MINIMAL "%s%s", key, value), words}, 1);
}

static void size_is_limited(void **state) {
  const int room = TW_CASE_MAX_BYTES - (int)strlen(MINIMAL);
  fixture *test = *state;
  const char *comment = repeated(test, "#", room);
  assert_true(read_case(test, tw_pool_printf(&test->pool, MINIMAL "%s", comment), NULL)->time.end == 2);
  assert_over_limit(test, "#", comment, "larger than 8 MiB");
}

static void nesting_is_limited(void **state) {
  assert_over_limit(*state, "order: ", repeated(*state, "[", 1000000), "c.yaml:3:39: lists and maps nest more than 32");
  assert_over_limit(*state, "order:\n", repeated(*state, "- ", 1000000), "nest more than 32");
  assert_over_limit(*state, "order: ", "&loop [*loop]", "inside its own anchor");
}

static void an_alias_counts_as_what_it_stands_for(void **state) {
  fixture *test = *state;
  const char *bomb = "a0: &a0 [1, 1]\n";
  for (int level = 1; level < 60; level++)
    bomb = tw_pool_printf(&test->pool, "%sa%d: &a%d [*a%d, *a%d]\n", bomb, level, level, level - 1, level - 1);
  assert_over_limit(test, "", bomb, "with its aliases expanded");

  const char *long_text = tw_pool_printf(&test->pool, "a: &a %s\nb: [", repeated(test, "x", 1 << 20));
  assert_over_limit(test, long_text, repeated(test, "*a, ", 8), "with its aliases expanded");
}

static void outputs_and_expressions_are_limited(void **state) {
  assert_over_limit(*state, "outputs:\n", repeated(*state, "- type: energy\n", 501), "501 outputs; give at most 500");
  assert_over_limit(*state, "initial:\n  ez: x", repeated(*state, "+x", TW_EXPRESSION_MAX_LENGTH / 2),
                    "longer than 4000 characters");
}

static void a_probe_takes_many_points(void **state) {
  fixture *test = *state;
  const char *text = tw_pool_printf(&test->pool, MINIMAL "outputs: [{type: probe, at: [%s[4, 5, 6]]}]",
                                    repeated(test, "[1, 2, 3], ", 99999));
  const tw_case_output *probe = read_case(test, text, NULL)->outputs;
  assert_int_equal(probe->point_count, 100000);
  assert_true(probe->at[99999][2] == 6);
}

static void what_is_no_case_file_is_refused(void **state) {
  static const char *const paths[][2] = {{"absent.yaml", "absent.yaml: cannot read the case"},
                                         {".", "cannot read the case"},
                                         {"/dev/zero", "larger than"}};
  const fixture *test = *state;
  tw_case *problem;
  for (int i = 0; i < COUNT_OF(paths); i++)
    assert_fails(test->context, tw_case_read(test->context, paths[i][0], NULL, 0, &problem), TW_BAD_INPUT, paths[i][1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(size_is_limited),
      cmocka_unit_test(nesting_is_limited),
      cmocka_unit_test(an_alias_counts_as_what_it_stands_for),
      cmocka_unit_test(outputs_and_expressions_are_limited),
      cmocka_unit_test(a_probe_takes_many_points),
      cmocka_unit_test(what_is_no_case_file_is_refused),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
