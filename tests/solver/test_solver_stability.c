/* With the default step, the energy of random fields never grows: test_solver_stability [STEPS] */
#include "solver/fixture.h"

#include <stdlib.h>

static int64_t steps = 200;

static void assert_stable(tw_context *context, int dimension, const shape *mesh, const char *text) {
  recipe how = {.cells = {dimension == 3 ? 2 : 4, dimension == 3 ? 2 : 4, dimension == 3 ? 2 : 0},
                .bend = mesh->bend[dimension - 2],
                .warp = mesh->warp,
                .speckled = true,
                .text = text,
                .options = chosen_backend()};
  for (how.order = 1; how.order <= TW_MAX_ORDER; how.order++)
    for (how.integrator = TW_ADER; how.integrator <= TW_LSERK; how.integrator++)
      for (how.precision = TW_SINGLE; how.precision <= TW_DOUBLE; how.precision++) {
        trial t = start_at_random(context, how);
        const double growth = greatest_growth(&t, steps, 20) - 1;
        if (!(growth <= (how.precision == TW_SINGLE ? 1e-5 : 1e-9)))
          fail_msg("%dD %s, order %d, %s, %s: the energy grew by %.3g", dimension, mesh->name, how.order,
                   tw_integrator_names[how.integrator], tw_precision_names[how.precision], growth);
        free_trial(&t);
      }
}

static void assert_all_shapes_stable(tw_context *context, const char *text) {
  for (int dimension = 2; dimension <= 3; dimension++)
    for (int i = 0; i < shape_count; i++) assert_stable(context, dimension, &shapes[i], text);
}

static void energy_never_grows_in_vacuum(void **state) { assert_all_shapes_stable(*state, "time: {end: 1e6}"); }

static void energy_never_grows_in_mixed_media(void **state) {
  assert_all_shapes_stable(*state, "materials: {left: {epsilon: 0.25}, right: {epsilon: 100}}\n"
                                   "boundaries: {y: pmc, middle: {resistance: 30}}\ntime: {end: 1e6}");
}

int main(int argc, char **argv) {
  if (argc > 1) steps = strtoll(argv[1], NULL, 10);
  const struct CMUnitTest tests[] = {cmocka_unit_test(energy_never_grows_in_vacuum),
                                     cmocka_unit_test(energy_never_grows_in_mixed_media)};
  return cmocka_run_group_tests(tests, create_context, free_context);
}
