/* A program that uses the library may have set any locale. CTest provides Turkish. */
#include "case/fixture.h"
#include "case/formula.h"

#include <locale.h>

static void the_locale_changes_nothing_and_is_kept(void **state) {
  fixture *test = *state;
  assert_non_null(setlocale(LC_ALL, "tr_TR"));
  const char *text = replaced(test, replaced(test, full_case, "unit", "UNIT"), "sin(pi", "SIN(PI");
  const tw_case *problem = read_case(test, text, NULL);
  assert_is_full_case(problem);

  tw_evaluator *evaluator;
  double values[TW_FIELD_COUNT];
  assert_ok(test->context, tw_evaluator_create(test->context, &problem->initial, &evaluator));
  tw_evaluate(evaluator, (const double[][3]){{0.5, 0, 0}}, 1, 0, values);
  tw_evaluator_free(evaluator);
  assert_near(values[2], 0.5, 1e-15);
  assert_string_equal(localeconv()->decimal_point, ",");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_locale_changes_nothing_and_is_kept),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
