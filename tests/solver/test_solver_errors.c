/* What the solver refuses, and how a run fails. */
#include "physics/media.h"
#include "solver/fixture.h"

static tw_status run_to_end(tw_context *context, int solid, const char *text) {
  trial t;
  tw_status status =
      try_recipe(context, (recipe){{2, 2, solid}, .order = 2, .text = text, .options = chosen_backend()}, &t);
  if (status == TW_OK) status = tw_solver_start(t.solver);
  if (status == TW_OK) status = tw_solver_advance(t.solver, t.plan->steps);
  free_trial(&t);
  return status;
}

static void bad_cases_are_refused_with_place_and_cause(void **state) {
  static const struct {
    const char *text, *words;
  } rows[] = {
      {"materials: {Left: {mu: 2}}\ntime: {end: 1}",
       "c.yaml:2:13: the mesh has no region \"Left\"; did you mean \"left\"?"},
      {"boundaries: {9: pmc}\ntime: {end: 1}", "c.yaml:2:14: the mesh has no face group \"9\""},
      {"boundaries: {end: pmc, 3: pec}\ntime: {end: 1}", "the face group \"3\" overlaps \"end\" (c.yaml:2:14)"},
      {"initial: {hy: sqrt(x-0.5)}\ntime: {end: 1}", "c.yaml:2:15: hy is not finite at ("},
      {"initial: {hy: 1e200}\ntime: {end: 1}", "hy is above 1e100"},
      {"time: {end: 1e20}", "c.yaml:2:13: reaching this time takes"},
  };
  for (int i = 0; i < COUNT_OF(rows); i++)
    assert_fails(*state, run_to_end(*state, 1, rows[i].text), TW_BAD_INPUT, rows[i].words);
}

static void a_field_of_the_other_polarization_is_refused_unless_zero(void **state) {
  assert_fails(*state, run_to_end(*state, 0, "initial: {hz: x}\ntime: {end: 1}"), TW_BAD_INPUT,
               "with `polarization: ez` there is no hz");
  assert_ok(*state, run_to_end(*state, 0, "initial: {hz: 0, ez: x}\ntime: {end: 1}"));
}

static void overlapping_regions_must_agree(void **state) {
  trial t = plan_trial(
      *state, (recipe){{2, 2, 0}, .order = 1, .text = "materials: {left: {mu: 2}, right: {mu: 3}}\ntime: {end: 1}"});
  t.mesh->regions.label_start = (int[]){0, 0, 1, 3};
  t.mesh->regions.member = (int[]){0, 0, 1};
  tw_medium *media;
  assert_fails(*state, tw_bind_media(&t.mesh->pool, t.problem, t.mesh, &media), TW_BAD_INPUT,
               "the region \"right\" overlaps \"left\"");
  for (int c = 0; c < 3; c++) t.problem->materials[1].mu[c][c] = 2;
  assert_ok(*state, tw_bind_media(&t.mesh->pool, t.problem, t.mesh, &media));
  assert_near(media[2].least_mu, 2, 0);
  free_trial(&t);
}

static void an_unstable_step_ends_the_run(void **state) {
  const int warnings = tw_warning_count(*state);
  assert_fails(*state, run_to_end(*state, 1, "initial: {ez: x}\ntime: {end: 100, step: 0.5}"), TW_DIVERGED,
               "the fields stopped being finite at time ");
  assert_non_null(strstr(tw_context_error(*state), ", in element "));
  assert_int_equal(tw_warning_count(*state), warnings + 1);
  assert_fails(*state, run_to_end(*state, 1, "initial: {ez: x}\ntime: {end: 1, step: 0.5}"), TW_DIVERGED,
               "this step is unstable");
}

static void a_run_that_cannot_fit_is_refused(void **state) {
  trial t = plan_trial(*state, (recipe){{1, 1, 1}, .order = 8, .text = "time: {end: 1}"});
  assert_ok(*state, tw_solver_check_memory(*state, t.problem, 3, 1e3));
  assert_fails(*state, tw_solver_check_memory(*state, t.problem, 3, 1e12), TW_NO_MEMORY, "the run needs 4.17e+06 GB");
  free_trial(&t);
}

static void a_step_that_divides_the_run_is_kept(void **state) {
  trial t = plan_trial(*state, (recipe){{1, 1, 1}, .order = 1, .text = "time: {end: 0.07, step: 0.01}"});
  assert_int_equal(t.plan->steps, 7);
  free_trial(&t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bad_cases_are_refused_with_place_and_cause),
      cmocka_unit_test(a_field_of_the_other_polarization_is_refused_unless_zero),
      cmocka_unit_test(overlapping_regions_must_agree),
      cmocka_unit_test(an_unstable_step_ends_the_run),
      cmocka_unit_test(a_run_that_cannot_fit_is_refused),
      cmocka_unit_test(a_step_that_divides_the_run_is_kept),
  };
  return cmocka_run_group_tests(tests, create_context, free_context);
}
