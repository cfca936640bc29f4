/* What a case may change when its run is resumed, and what it may not. */
#include "case/fixture.h"
#include "case/identity.h"

static tw_status resume_with(fixture *test, const char *text, const char *setting) {
  const char *identity = tw_pool_printf(&test->pool, "%s", read_case(test, full_case, NULL)->identity);
  return tw_check_identity(test->context, read_case(test, text, setting), identity);
}

static void the_length_of_the_run_and_the_spelling_may_change(void **state) {
  static const char *const settings[] = {"time.end=9 ps",
                                         "time.step=null",
                                         "checkpoint.every=1 h",
                                         "mesh=moved/cavity.msh",
                                         "initial.ez=0.5 * sin( pi*x )",
                                         "outputs.1.every=0.01 ps",
                                         "materials={7: {mu: 3, epsilon: 1}, Glass: {mu: 1.5, epsilon: 225e-2}}"};
  fixture *test = *state;
  for (int i = 0; i < COUNT_OF(settings); i++) assert_ok(test->context, resume_with(test, full_case, settings[i]));
}

static void any_other_change_is_named(void **state) {
  static const refusal rows[] = {
      {"order=4", "it has order = 3, where c.yaml has order = 4"},
      {"precision=null", "precision = single"},
      {"unit=nm", "where c.yaml has outputs.0.at.0 = [0.5, -0.25, 1000000]"},
      {"materials.Glass.epsilon=2.2500001", "materials.Glass.epsilon = 2.25,"},
      {"materials.7=null", "it has materials.7.epsilon = 1, which c.yaml lacks"},
      {"boundaries.lid=pmc", "boundaries.lid = pmc"},
      {"boundaries.film.resistance=51", "boundaries.film.resistance = 51"},
      {"initial.hx=1", "it lacks initial.hx = 1, which c.yaml has"},
      {"outputs.0.at.1=[1, 2, 4]", "outputs.0.at.1 = [1, 2, 4]"},
      {"outputs.1.every=null", "it has outputs.1.every = 1e-14, which"},
      {"outputs.2.exact.hy=x", "outputs.2.exact.hy = x-c0*t,"},
      {"outputs.3={type: energy}", "it lacks outputs.3.name = energy"},
  };
  fixture *test = *state;
  for (int i = 0; i < COUNT_OF(rows); i++)
    assert_fails(test->context, resume_with(test, full_case, rows[i].text), TW_BAD_INPUT, rows[i].words);
}

static void a_driven_case_keeps_all_but_its_time(void **state) {
  static const refusal rows[] = {
      {"band.points=5", "band.points = 5"},
      {"band.from=399 nm", "band.to = "},
      {"materials.crystal.mu=[1, 2, 4]", "materials.crystal.mu = [1, 0, 0, 0, 2, 0, 0, 0, 4]"},
      {"materials.gold.lorentz.1.damping=1 THz", "it lacks materials.gold.lorentz.1.damping"},
      {"boundaries.lid.conductivity=1", "boundaries.lid.conductivity = 1"},
      {"periodic=[x]", "periodic = xy, where"},
      {"pml=null", "pml.region = shell"},
      {"sources.1.moment=2", "sources.1.moment = -2"},
      {"sources.0.polarization=[1, 0, 0]", "sources.0.polarization = [1, 0, 0]"},
      {"outputs.1.theta.points=2", "outputs.1.theta = [0, 180]"},
      {"outputs.2.through=8", "outputs.2.through = 8"},
  };
  fixture *test = *state;
  const char *identity = tw_pool_printf(&test->pool, "%s", read_case(test, driven_case, NULL)->identity);
  for (int i = 0; i < COUNT_OF(rows); i++)
    assert_fails(test->context, tw_check_identity(test->context, read_case(test, driven_case, rows[i].text), identity),
                 TW_BAD_INPUT, rows[i].words);
  assert_ok(test->context,
            tw_check_identity(test->context, read_case(test, driven_case, "time={end: 1 ps, local: no}"), identity));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_length_of_the_run_and_the_spelling_may_change),
      cmocka_unit_test(any_other_change_is_named),
      cmocka_unit_test(a_driven_case_keeps_all_but_its_time),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
