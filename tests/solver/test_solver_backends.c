/* The fast kernels against the dense reference, and what must not change the fields at all. */
#include "backend/backend.h"
#include "basis/bernstein.h"
#include "solver/fixture.h"

#include <stdlib.h>

static const char every_feature[] = "materials: {left: {epsilon: 3, mu: 0.7}}\n"
                                    "boundaries: {start: pmc, middle: {resistance: 0.8}, end: absorbing}\n"
                                    "time: {end: 50}";

/* Neither mesh fills its last block. */
static recipe mixed(int dimension, int order, tw_precision precision, tw_integrator integrator, tw_options options) {
  return (recipe){.cells = {2, dimension == 3 ? 3 : 9, dimension == 3},
                  .bend = dimension == 3 ? jitter : NULL,
                  .speckled = true,
                  .order = order,
                  .precision = precision,
                  .integrator = integrator,
                  .text = every_feature,
                  .options = options};
}

static void compare_with_reference(tw_context *context, recipe how, tw_backend_kind backend) {
  for (how.precision = TW_SINGLE; how.precision <= TW_DOUBLE; how.precision++) {
    const double rounding = how.precision == TW_DOUBLE ? 1e-11 : how.order < 7 ? 3e-5 : 1e-4;
    how.options = (tw_options){TW_BACKEND_REFERENCE, backend == TW_BACKEND_CUDA ? 0 : 1};
    trial reference = start_at_random(context, how);
    how.options = (tw_options){backend, 1};
    trial t = start_at_random(context, how);
    advance(&reference, 2);
    advance(&t, 2);
    assert_at_most(relative_difference(&t, &reference, 0), rounding);
    assert_at_most(relative_difference(&t, &reference, 0.7 * t.plan->dt), rounding);
    assert_near(energy_of(&t) / energy_of(&reference), 1, rounding);
    free_trial(&t);
    free_trial(&reference);
  }
}

/* Skips the test if this machine or build has no such target. */
static void compare_target(tw_context *context, tw_backend_kind kind, const char *target) {
  setenv("TETWAVE_ISA", kind == TW_BACKEND_CPU ? target : "", 1);
  tw_backend *backend;
  const bool available = tw_backend_open(context, &(tw_options){kind, 1}, false, &backend) == TW_OK &&
                         strcmp(backend->target, target) == 0;
  tw_backend_close(backend);
  for (int dimension = 2; available && dimension <= 3; dimension++)
    for (int order = 1; order <= TW_MAX_ORDER; order++)
      for (tw_integrator integrator = TW_ADER; integrator <= TW_LSERK; integrator++) {
        compare_with_reference(context, mixed(dimension, order, TW_DOUBLE, integrator, (tw_options){0}), kind);
        compare_with_reference(context, everything(dimension, order, integrator), kind);
      }
  unsetenv("TETWAVE_ISA");
  if (!available) skip();
}

static void native_agrees_with_the_reference(void **state) { compare_target(*state, TW_BACKEND_CPU, "native"); }
static void avx512_agrees_with_the_reference(void **state) { compare_target(*state, TW_BACKEND_CPU, "avx512"); }
static void avx2_agrees_with_the_reference(void **state) { compare_target(*state, TW_BACKEND_CPU, "avx2"); }
static void baseline_agrees_with_the_reference(void **state) { compare_target(*state, TW_BACKEND_CPU, "baseline"); }
static void cuda_agrees_with_the_reference(void **state) { compare_target(*state, TW_BACKEND_CUDA, "cuda"); }

static void assert_identical_and_free(trial *a, trial *b) {
  assert_at_most(relative_difference(a, b, 0), 0);
  assert_at_most(fabs(energy_of(a) - energy_of(b)), 0);
  free_trial(a);
  free_trial(b);
}

static void threads_do_not_change_the_fields(void **state) {
  for (tw_integrator integrator = TW_ADER; integrator <= TW_LSERK; integrator++) {
    recipe how = mixed(3, 3, TW_SINGLE, integrator, (tw_options){TW_BACKEND_CPU, 1});
    how.cells[2] = 4;
    trial one = start_at_random(*state, how);
    how.options.threads = 3;
    trial three = start_at_random(*state, how);
    advance(&one, 6);
    advance(&three, 6);
    assert_identical_and_free(&one, &three);
  }
}

static void reading_does_not_disturb_a_run(void **state) {
  for (tw_integrator integrator = TW_ADER; integrator <= TW_LSERK; integrator++) {
    const recipe how = everything(3, 2, integrator);
    trial watched = start_at_random(*state, how), alone = start_at_random(*state, how);
    for (int step = 0; step < 5; step++) {
      free(fields_of(&watched, watched.plan->dt / 2));
      energy_of(&watched);
      advance(&watched, 1);
    }
    advance(&alone, tw_solver_step(watched.solver) - tw_solver_step(alone.solver));
    assert_identical_and_free(&watched, &alone);
  }
}

static trial resume_from(const trial *source, recipe how) {
  const trial t = plan_trial(source->context, how);
  const tw_moment moment = tw_solver_moment(source->solver);
  assert_ok(t.context, tw_solver_resume(t.solver, &moment));
  for (int64_t element = t.mesh->element_count - 1; element >= 0; element--) {
    double saved[TW_FIELD_COUNT * TW_MAX_COEFFICIENTS], extra[MOST_EXTRA];
    assert_ok(t.context, tw_solver_save(source->solver, &element, 1, saved, extra));
    tw_solver_restore(t.solver, element, saved, extra);
  }
  assert_ok(t.context, tw_solver_restored(t.solver));
  return t;
}

static void a_restored_run_goes_on_as_if_unbroken(void **state) {
  for (int dimension = 2; dimension <= 3; dimension++)
    for (tw_integrator integrator = TW_ADER; integrator <= TW_LSERK; integrator++) {
      const recipe how = everything(dimension, 3, integrator);
      trial unbroken = start_at_random(*state, how);
      advance(&unbroken, 5);
      trial resumed = resume_from(&unbroken, how);
      advance(&unbroken, 4);
      advance(&resumed, 4);
      assert_at_most(relative_difference(&resumed, &unbroken, 0), 1e-12);
      free_trial(&resumed);
      free_trial(&unbroken);
    }
}

static void a_later_end_time_is_met_by_a_new_step(void **state) {
  recipe how = mixed(2, 2, TW_DOUBLE, TW_ADER, chosen_backend());
  how.text = "time: {end: 0.1}";
  trial first = start_at_random(*state, how);
  finish(&first);
  how.text = "time: {end: 0.237}";
  trial second = resume_from(&first, how);
  const tw_plan *plan = second.plan;
  assert_near(plan->origin + (double)first.plan->steps * plan->dt, 0.1, 1e-15);
  assert_near(plan->origin + (double)plan->steps * plan->dt, 0.237, 1e-15);
  assert_at_most(plan->dt, plan->stable_dt);
  free_trial(&first);
  free_trial(&second);
}

static void the_callers_denormals_survive(void **state) {
  trial t = start_at_random(*state, mixed(3, 1, TW_SINGLE, TW_ADER, (tw_options){TW_BACKEND_CPU, 1}));
  advance(&t, 1);
  volatile double tiny = 1e-300;
  tiny *= 1e-10;
  assert_true(tiny * 1e300 > 0);
  free_trial(&t);
}

/* An argument such as "cuda*" picks tests by name. */
int main(int argc, char **argv) {
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(native_agrees_with_the_reference),      cmocka_unit_test(avx512_agrees_with_the_reference),
      cmocka_unit_test(avx2_agrees_with_the_reference),        cmocka_unit_test(baseline_agrees_with_the_reference),
      cmocka_unit_test(cuda_agrees_with_the_reference),        cmocka_unit_test(threads_do_not_change_the_fields),
      cmocka_unit_test(reading_does_not_disturb_a_run),        cmocka_unit_test(a_restored_run_goes_on_as_if_unbroken),
      cmocka_unit_test(a_later_end_time_is_met_by_a_new_step), cmocka_unit_test(the_callers_denormals_survive),
  };
  return cmocka_run_group_tests(tests, create_context, free_context);
}
