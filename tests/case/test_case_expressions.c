#include "case/fixture.h"
#include "case/formula.h"

static const double x = 0.3, y = 0.7, z = -1.1, t = 0.2;

static const char *as_setting(fixture *test, const char *expression) {
  return tw_pool_printf(&test->pool, "initial.ex=\"%s\"", expression);
}

static double value_in(fixture *test, const char *text, const char *expression) {
  tw_evaluator *evaluator;
  const tw_case *problem = read_case(test, text, as_setting(test, expression));
  assert_ok(test->context, tw_evaluator_create(test->context, &problem->initial, &evaluator));
  double values[TW_FIELD_COUNT];
  tw_evaluate(evaluator, (const double[][3]){{x, y, z}}, 1, t, values);
  tw_evaluator_free(evaluator);
  return values[0];
}

static void expressions_mean_what_they_do_on_paper(void **state) {
  const struct {
    const char *text;
    double value;
  } rows[] = {{"pi", M_PI},
              {"c0*z0*eps0*mu0", 1},
              {"t", t},
              {"x + 2*y - z/4", x + 2 * y - z / 4},
              {"1/2*x", x / 2},
              {"-x^2", -x * x},
              {"2^3^2", 512},
              {"2^-x*y", pow(2, -x) * y},
              {"z**3", z * z * z},
              {"e^x", exp(x)},
              {"1.5e-1 + .5 + 2.", 2.65},
              {"Cos (PI * X)", cos(M_PI * x)},
              {"log(y)", log(y)},
              {"atan2(y, z)", atan2(y, z)},
              {"max(x, min(y, 0.5))", 0.5},
              {"asinh(-1e9)", asinh(-1e9)},
              {"j1(hypot(x, y))", j1(hypot(x, y))},
              {"sign(z)*floor(z)", 2},
              {"0 < x && x <= 1 ? 5 : 6", 5},
              {"(x > 1 || y != y) + (z < 0)", 1},
              {"(x < y) == (z < 0)", 1}};
  for (int i = 0; i < COUNT_OF(rows); i++)
    assert_near(value_in(*state, MINIMAL, rows[i].text) / rows[i].value, 1, 1e-15);
}

static void constants_follow_the_unit_of_the_mesh(void **state) {
  const char *in_mm = "{mesh: m.msh, unit: mm, time: {end: 1 ns}}", *in_m = replaced(*state, in_mm, "mm", "m");
  assert_near(value_in(*state, in_mm, "c0"), 299792458e3, 1e-3);
  assert_near(value_in(*state, in_mm, "z0"), 376.730313668, 1e-12);
  assert_near(value_in(*state, in_mm, "c0*sqrt(eps0*mu0)"), 1, 1e-15);
  assert_near(value_in(*state, in_m, "eps0"), 8.8541878128e-12, 1e-21);
}

static void traps_and_slips_are_refused(void **state) {
  static const refusal rows[] = {{"1,5", "has a comma at character 2"},
                                 {"2*(1,5)", "commas"},
                                 {"sin(0,5)", "wrong number of arguments"},
                                 {"x=3", "assigns at character 2"},
                                 {"0 < x < 1", "chains comparisons at character 7"},
                                 {"0 < abs(x) < 1", "chains comparisons"},
                                 {"2x", "lacks an operator"},
                                 {"2 pi", "lacks an operator"},
                                 {"x(y + 1)", "lacks an operator"},
                                 {"sqr(x)", "did you mean \"sqrt\"?"},
                                 {"_pi", "did you mean \"pi\"?"},
                                 {"sin x", "without brackets"},
                                 {"sin(x", "leaves a bracket open"},
                                 {"x)", "not open"},
                                 {"x +", "ends too early"},
                                 {" ", "ends too early"},
                                 {"x\u00b2", "unknown sign"},
                                 {"x */ y", "cannot be read"},
                                 {"1/0", "is not finite"}};
  fixture *test = *state;
  for (int i = 0; i < COUNT_OF(rows); i++)
    assert_fails(test->context, try_case(test, MINIMAL, as_setting(test, rows[i].text)), TW_BAD_INPUT, rows[i].words);
  assert_refused(test, &(refusal){MINIMAL "initial:\n  hz: 2x", "c.yaml:4:7: the expression"}, 1);
}

enum { THREADS = 4, POINTS = 100, ROUNDS = 300 };

/* The largest error over many calls, on points that depend on `shift`. */
static double sweep(tw_evaluator *evaluator, double shift) {
  double points[POINTS][3], values[TW_FIELD_COUNT][POINTS], worst = 0;
  for (int i = 0; i < POINTS; i++)
    for (int axis = 0; axis < 3; axis++) points[i][axis] = shift + i + axis;
  for (int time = 0; time < ROUNDS; time++) {
    tw_evaluate(evaluator, (const double(*)[3])points, POINTS, time, *values);
    for (int i = 0; i < POINTS; i++) {
      const double expected[TW_FIELD_COUNT] = {0, points[i][0] * points[i][2] - time, 0, 2 * time, 0, points[i][1]};
      for (int field = 0; field < TW_FIELD_COUNT; field++)
        worst = fmax(worst, fabs(values[field][i] - expected[field]));
    }
  }
  return worst;
}

static void threads_evaluate_side_by_side(void **state) {
  const fixture *test = *state;
  const tw_field_formulas formulas = {.text = {[1] = "x*z - t", [3] = "2*t", [5] = "y"}};
  tw_evaluator *evaluators[THREADS];
  double errors[THREADS];
  for (int i = 0; i < THREADS; i++)
    assert_ok(test->context, tw_evaluator_create(test->context, &formulas, &evaluators[i]));
#pragma omp parallel for num_threads(THREADS)
  for (int i = 0; i < THREADS; i++) errors[i] = sweep(evaluators[i], 1000 * i);
  for (int i = 0; i < THREADS; i++) {
    assert_at_most(errors[i], 0);
    tw_evaluator_free(evaluators[i]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(expressions_mean_what_they_do_on_paper),
      cmocka_unit_test(constants_follow_the_unit_of_the_mesh),
      cmocka_unit_test(traps_and_slips_are_refused),
      cmocka_unit_test(threads_evaluate_side_by_side),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
