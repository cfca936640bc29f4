#include "case/fixture.h"

#define IN_MM "mesh: m.msh\nunit: mm\n"

typedef struct {
  const char *text;
  double value;
} quantity;

static void times_are_in_seconds(void **state) {
  static const quantity times[] = {{"3 s", 3},         {"3 ms", 3e-3},  {"3 us", 3e-6},      {"3 \u00b5s", 3e-6},
                                   {"3\u03bcs", 3e-6}, {"3ns", 3e-9},   {"3 NS", 3e-9},      {"3e3 ps", 3e-9},
                                   {"+.5 fs", 5e-16},  {"3 as", 3e-18}, {"3\u00a0ns", 3e-9}, {"3\u202fns", 3e-9}};
  fixture *test = *state;
  for (int i = 0; i < COUNT_OF(times); i++) {
    const tw_case *problem = read_case(test, IN_MM, tw_pool_printf(&test->pool, "time.end=%s", times[i].text));
    assert_near(problem->time.end / times[i].value, 1, 3e-16);
  }
}

static void wall_time_has_a_unit_even_in_natural_units(void **state) {
  static const quantity times[] = {{"250 ms", 0.25}, {"30s", 30}, {"10 min", 600}, {"1.5 h", 5400}, {"2 days", 172800}};
  static const refusal rows[] = {
      {MINIMAL "checkpoint: {every: 10}", "c.yaml:3:21: every is \"10\", but wall time always has a unit"},
      {IN_MM "time: {end: 1 ns}\ncheckpoint: {every: 1 ns}", "\"ns\" is not a unit of wall time"},
      {MINIMAL "checkpoint: 10 min", "give a map, as in {every: 10 min}"},
  };
  fixture *test = *state;
  for (int i = 0; i < COUNT_OF(times); i++) {
    const char *setting = tw_pool_printf(&test->pool, "checkpoint.every=%s", times[i].text);
    assert_true(read_case(test, MINIMAL, setting)->checkpoint_seconds == times[i].value);
  }
  assert_refused(test, rows, COUNT_OF(rows));
}

static void lengths_are_in_the_unit_of_the_mesh(void **state) {
  static const quantity millimetres[] = {{"m", 1000},  {"cm", 10},   {"mm", 1},      {"um", 1e-3},
                                         {"nm", 1e-6}, {"in", 25.4}, {"mil", 0.0254}};
  fixture *test = *state;
  for (int i = 0; i < COUNT_OF(millimetres); i++) {
    const char *unit = millimetres[i].text;
    const char *text = tw_pool_printf(
        &test->pool, "{mesh: m.msh, unit: %s, time: {end: 1 s}, outputs: [{type: probe, at: [7, 7 %s, 1 mm]}]}", unit,
        unit);
    const tw_case *problem = read_case(test, text, NULL);
    const double *point = problem->outputs[0].at[0];
    assert_string_equal(problem->units.length_name, unit);
    assert_near(problem->units.length * 1000 / millimetres[i].value, 1, 5e-16);
    assert_true(point[0] == 7 && point[1] == 7);
    assert_near(point[2] * millimetres[i].value, 1, 5e-16);
  }
}

static void ambiguous_numbers_are_refused(void **state) {
  static const refusal rows[] = {
      {IN_MM "time: {end: 2}", "c.yaml:3:13: end is \"2\", but with \"unit\" a time carries its unit"},
      {IN_MM "time: {end: 10GHz}", "\"GHz\" is not a unit of time"},
      {IN_MM "time: {end: 2 mm}", "\"mm\" is not a unit of time"},
      {IN_MM "time: {end: 2 Ms}", "did you mean \"ms\"?"},
      {MINIMAL "unit: furlong", "c.yaml:3:7: \"furlong\" is not a unit of length"},
      {"mesh: m.msh\ntime: {end: 2 ns}", "without \"unit\" numbers are bare"},
      {"mesh: m.msh\ntime:\n  end: 2,5", "holds a comma; write a decimal point"},
      {"mesh: m.msh\ntime: {end: 2,5}", "a comma cuts \"5\" off the value before it"},
      {MINIMAL "outputs: [{type: probe, at: [0,5, 0,5, 0]}]", "no decimal commas"},
      {MINIMAL "outputs: [{type: probe, at: [\u22121, 0, 0]}]", "typeset sign"},
      {"mesh: m.msh\ntime: {end: 1e999}", "too large"},
  };
  assert_refused(*state, rows, COUNT_OF(rows));
}

static void only_decimals_are_numbers(void **state) {
  static const char *const settings[] = {"time.end=nan", "time.end=inf",   "time.end=.inf",  "time.end=0x10",
                                         "time.end=1/3", "time.end=1_000", "time.end=1 000", "time.end=1.2.3"};
  fixture *test = *state;
  for (int i = 0; i < COUNT_OF(settings); i++)
    assert_fails(test->context, try_case(test, MINIMAL, settings[i]), TW_BAD_INPUT, "which is not a number");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(times_are_in_seconds),
      cmocka_unit_test(wall_time_has_a_unit_even_in_natural_units),
      cmocka_unit_test(lengths_are_in_the_unit_of_the_mesh),
      cmocka_unit_test(ambiguous_numbers_are_refused),
      cmocka_unit_test(only_decimals_are_numbers),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
