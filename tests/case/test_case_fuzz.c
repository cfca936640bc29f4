/* Seeded damage to a good case: each result is a sound case, or a refusal with a place. */
#include "case/fixture.h"
#include "case/formula.h"

#include <regex.h>

enum { ROUNDS = 5000 };

static bool is_positive(double value) { return value > 0 && isfinite(value); }

static void assert_compiles(tw_context *context, const tw_field_formulas *formulas) {
  tw_evaluator *evaluator;
  assert_ok(context, tw_evaluator_create(context, formulas, &evaluator));
  tw_evaluator_free(evaluator);
}

static void assert_sound(tw_context *context, const tw_case *problem) {
  assert_in_range(problem->order, 1, TW_MAX_ORDER);
  assert_true(is_positive(problem->time.end) || is_positive(problem->time.decay));
  for (int i = 0; i < problem->band.count; i++) assert_true(is_positive(problem->band.frequency[i]));
  for (int i = 0; i < problem->source_count; i++) {
    const double *direction = problem->sources[i].direction;
    assert_near(hypot(hypot(direction[0], direction[1]), direction[2]), 1, 1e-12);
  }
  for (int i = 0; i < problem->material_count; i++)
    assert_true(is_positive(problem->materials[i].epsilon[0][0]) && is_positive(problem->materials[i].mu[0][0]));
  assert_compiles(context, &problem->initial);
  for (int i = 0; i < problem->output_count; i++) {
    const tw_case_output *output = &problem->outputs[i];
    assert_null(strchr(output->name, '/'));
    assert_int_equal(output->point_count > 0, output->type == TW_PROBE || output->type == TW_RESONANCES);
    assert_compiles(context, &output->exact);
  }
}

/* Damages the setting, or the case if that is NULL. */
static void fuzz(fixture *test, const char *good, const char *setting) {
  regex_t placed;
  assert_int_equal(regcomp(&placed, "^(c\\.yaml:[1-9][0-9]*:[1-9][0-9]*|--set .*): .", REG_EXTENDED | REG_NOSUB), 0);
  unsigned short seed[3] = {1, 2, 3};
  int accepted = 0;
  for (int i = 0; i < ROUNDS; i++) {
    char text[DAMAGED_BYTES];
    damage(setting ? setting : good, seed, text);
    const tw_status status = setting ? try_case(test, good, text) : try_case(test, text, NULL);
    const char *message = tw_context_error(test->context);
    accepted += status == TW_OK;
    if (status == TW_OK)
      assert_sound(test->context, test->problem);
    else if (status != TW_BAD_INPUT || regexec(&placed, message, 0, NULL, 0) != 0)
      fail_msg("status %d and \"%s\" from:\n%s", status, message, text);
  }
  regfree(&placed);
  assert_in_range(accepted, ROUNDS / 200, ROUNDS / 2);
}

static void damaged_files_are_read_or_refused(void **state) {
  fuzz(*state, full_case, NULL);
  fuzz(*state, driven_case, NULL);
}

static void damaged_settings_are_read_or_refused(void **state) {
  fuzz(*state, full_case, "outputs.0.at.1=[10, 2.5, 300 nm]");
}

static void damaged_expressions_are_read_or_refused(void **state) {
  fuzz(*state, full_case, "initial.ex='x < 1 ? max(y, -2.5e1)^2 : sin(pi*z)/t'");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(damaged_files_are_read_or_refused),
      cmocka_unit_test(damaged_settings_are_read_or_refused),
      cmocka_unit_test(damaged_expressions_are_read_or_refused),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
