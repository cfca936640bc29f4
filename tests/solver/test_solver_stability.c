/* With the default step, the energy of random fields never grows. `test_solver_stability` tries all shapes briefly, and
 * `test_solver_stability SHAPE` one of them for long. */
#include "solver/fixture.h"

enum { BRIEF_STEPS = 200, LONG_STEPS = 100000, LOOKS = 20 };

static const char vacuum[] = "time: {end: 1e9}";
static const char mixed_media[] = "materials: {left: {epsilon: 0.25}, right: {epsilon: 100}}\n"
                                  "boundaries: {y: pmc, middle: {resistance: 30}}\ntime: {end: 1e9}";

static const char *long_shape;

/* Static fields never decay, so each step's rounding can move their energy a little, and the same way. */
static double rounding_of(tw_precision precision, int64_t steps) {
  return precision == TW_SINGLE ? fmax(1e-5, 1e-8 * (double)steps) : 1e-9;
}

/* The elements take so many steps on average, and those of the finest level more. */
static void assert_stable(tw_context *context, recipe how, const char *name, int64_t steps) {
  trial t = start_at_random(context, how);
  const int64_t updates = steps * t.mesh->element_count * t.plan->passes_per_step;
  const int64_t between_looks = 1 + (updates - 1) / (LOOKS * t.plan->element_updates);
  const double growth = greatest_growth(&t, between_looks * LOOKS, LOOKS) - 1;
  if (!(growth <= rounding_of(how.precision, steps)))
    fail_msg("%dD %s, order %d, %s, %s: the energy grew by %.3g", t.mesh->dimension, name, how.order,
             tw_integrator_names[how.integrator], tw_precision_names[how.precision], growth);
  free_trial(&t);
}

/* The precisions alternate, and the next `turn` has the other ones. */
static void assert_shape_stable(tw_context *context, const shape *mesh, const char *text, int64_t steps, int turn) {
  for (int dimension = 2; dimension <= 3; dimension++) {
    recipe how = {.cells = {dimension == 3 ? 2 : 4, dimension == 3 ? 2 : 4, dimension == 3 ? 2 : 0},
                  .bend = mesh->bend[dimension - 2],
                  .warp = mesh->warp,
                  .speckled = true,
                  .text = text,
                  .options = chosen_backend()};
    for (how.order = 1; how.order <= TW_MAX_ORDER; how.order++)
      for (how.integrator = TW_ADER; how.integrator <= TW_LSERK; how.integrator++) {
        how.precision = (turn + how.order + how.integrator) % 2 ? TW_SINGLE : TW_DOUBLE;
        assert_stable(context, how, mesh->name, steps);
      }
  }
}

static void energy_never_grows_in_vacuum(void **state) {
  for (int i = 0; i < shape_count; i++) assert_shape_stable(*state, &shapes[i], vacuum, BRIEF_STEPS, i);
}

static void energy_never_grows_in_mixed_media(void **state) {
  for (int i = 0; i < shape_count; i++) assert_shape_stable(*state, &shapes[i], mixed_media, BRIEF_STEPS, i + 1);
}

static void energy_never_grows_in_a_long_run(void **state) {
  int i = 0;
  while (i < shape_count && strcmp(shapes[i].name, long_shape) != 0) i++;
  if (i == shape_count) fail_msg("there is no shape \"%s\"", long_shape);
  for (int turn = 0; turn < 2; turn++) assert_shape_stable(*state, &shapes[i], mixed_media, LONG_STEPS, turn);
}

int main(int argc, char **argv) {
  const struct CMUnitTest brief[] = {cmocka_unit_test(energy_never_grows_in_vacuum),
                                     cmocka_unit_test(energy_never_grows_in_mixed_media)};
  if (argc < 2) return cmocka_run_group_tests(brief, create_context, free_context);
  long_shape = argv[1];
  const struct CMUnitTest lengthy[] = {cmocka_unit_test(energy_never_grows_in_a_long_run)};
  return cmocka_run_group_tests(lengthy, create_context, free_context);
}
