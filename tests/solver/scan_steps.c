/* Finds the largest stable step by bisection, as a multiple of the default one: scan_steps DIMENSION */
#include "solver/fixture.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_stable(tw_context *context, recipe how, const char *physics, double dt) {
  char text[300];
  snprintf(text, sizeof text, "%stime: {end: %.17g, step: %.17g}", physics, 1e4 * dt, dt);
  how.text = text;
  trial t = start_at_random(context, how);
  const bool stable = greatest_growth(&t, 1000, 2) <= 1 + 1e-9;
  free_trial(&t);
  return stable;
}

static double stable_multiple(tw_context *context, recipe how, const char *physics) {
  char text[300];
  snprintf(text, sizeof text, "%stime: {end: 1}", physics);
  how.text = text;
  trial t = plan_trial(context, how);
  double low = 0.5, high = 2.5;
  while (high - low > 0.01)
    *(is_stable(context, how, physics, (low + high) / 2 * t.plan->stable_dt) ? &low : &high) = (low + high) / 2;
  free_trial(&t);
  return low;
}

static double least_multiple(tw_context *context, recipe how, int dimension) {
  static const char *const physics[] = {"", "boundaries: {start: pmc, end: absorbing, y: pmc}\n",
                                        "materials: {left: {epsilon: 100, mu: 0.01}}\n"};
  double least = INFINITY;
  for (int cells = 1; cells <= 7 - 2 * (dimension - 1); cells += 4 - dimension)
    for (int i = 0; i < COUNT_OF(physics); i++) {
      for (int axis = 0; axis < dimension; axis++) how.cells[axis] = cells;
      least = fmin(least, stable_multiple(context, how, physics[i]));
    }
  return least;
}

int main(int argc, char **argv) {
  const int dimension = argc > 1 && strcmp(argv[1], "2") == 0 ? 2 : 3;
  tw_context *context = tw_context_create();
  recipe how = {.speckled = true, .precision = TW_DOUBLE, .options = chosen_backend()};
  for (how.integrator = TW_ADER; how.integrator <= TW_LSERK; how.integrator++)
    for (int i = 0; i < shape_count; i++) {
      how.bend = shapes[i].bend[dimension - 2];
      printf("%-6s%-9s", tw_integrator_names[how.integrator], shapes[i].name);
      for (how.order = 1; how.order <= TW_MAX_ORDER; how.order++)
        printf(" %.2f", least_multiple(context, how, dimension));
      printf("\n");
      fflush(stdout);
    }
  tw_context_free(context);
  return 0;
}
