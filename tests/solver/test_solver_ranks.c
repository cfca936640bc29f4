/* Each rank compares its part of a run with the same run done alone. */
#include "solver/fixture.h"

static tw_context *alone;

static void assert_same_run(tw_context *context, recipe how) {
  how.options = chosen_backend();
  trial part = start_at_random(context, how), whole = start_at_random(alone, how);
  advance(&part, 7);
  advance(&whole, 7);
  assert_at_most(relative_difference(&part, &whole, 0), 1e-12);
  assert_near(energy_of(&part) / energy_of(&whole), 1, 1e-13);
  free_trial(&part);
  free_trial(&whole);
}

static void ranks_do_not_change_the_fields(void **state) {
  static const char *const texts[] = {
      "boundaries: {middle: {resistance: 0.8}}\nmaterials: {left: {epsilon: 3}}\ntime: {end: 9}",
      "boundaries: {middle: pmc, end: absorbing}\ntime: {end: 9}"};
  for (int i = 0; i < COUNT_OF(texts); i++)
    for (tw_integrator integrator = TW_ADER; integrator <= TW_LSERK; integrator++) {
      recipe how = {{2, 6, 6}, .speckled = true, .order = 3, TW_DOUBLE, integrator, TW_HZ, texts[i]};
      assert_same_run(*state, how);
      how.cells[2] = 0;
      assert_same_run(*state, how);
    }
}

static void ranks_do_not_change_local_steps_or_general_elements(void **state) {
  for (int dimension = 2; dimension <= 3; dimension++) {
    for (tw_integrator integrator = TW_ADER; integrator <= TW_LSERK; integrator++)
      assert_same_run(*state, everything(dimension, 2, integrator));
    assert_same_run(*state,
                    (recipe){{6, 6, dimension == 3 ? 6 : 0}, crowd, .order = 1, TW_DOUBLE, .text = "time: {end: 9}"});
  }
}

static void a_rank_may_have_no_element(void **state) {
  assert_same_run(*state, (recipe){{1, 1, 0}, .order = 2, TW_DOUBLE, .text = "time: {end: 9}"});
}

static void a_fault_on_one_rank_is_reported_on_all(void **state) {
  trial t = plan_trial(*state, (recipe){{6, 6, 0}, .order = 1, .text = "initial: {ez: sqrt(x+y-0.1)}\ntime: {end: 9}"});
  assert_fails(*state, tw_solver_start(t.solver), TW_BAD_INPUT, "ez is not finite");
  free_trial(&t);
}

static int join_ranks(void **state) { return create_context(state) || tw_context_join_ranks(*state) != TW_OK; }

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(ranks_do_not_change_the_fields),
                                     cmocka_unit_test(ranks_do_not_change_local_steps_or_general_elements),
                                     cmocka_unit_test(a_rank_may_have_no_element),
                                     cmocka_unit_test(a_fault_on_one_rank_is_reported_on_all)};
  alone = tw_context_create();
  const int failures = cmocka_run_group_tests(tests, join_ranks, free_context);
  tw_context_free(alone);
  return failures;
}
