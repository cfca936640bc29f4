/* Finds by bisection the largest stable step, as a multiple of the default one, on meshes of many shapes and with
 * several walls and materials: scan_steps DIMENSION HIGHEST_ORDER RANDOM_MESHES */
#include "solver/fixture.h"

#include <stdio.h>
#include <stdlib.h>

static double random_map[3][3];

static void at_random(double point[3]) {
  jitter(point);
  const double given[3] = {point[0], point[1], point[2]};
  for (int c = 0; c < 3; c++)
    point[c] = random_map[c][0] * given[0] + random_map[c][1] * given[1] + random_map[c][2] * given[2];
}

static bool is_stable(tw_context *context, recipe how, const char *physics, double dt) {
  char text[300];
  snprintf(text, sizeof text, "%stime: {end: %.17g, step: %.17g}", physics, 1e6 * dt, dt);
  how.text = text;
  trial t = start_at_random(context, how);
  const bool stable = greatest_growth(&t, t.plan->integrator == TW_LSERK ? 200 : 600, 2) <= 1 + 1e-9;
  free_trial(&t);
  return stable;
}

/* Only a multiple below `high` is looked for. */
static double stable_multiple(tw_context *context, recipe how, const char *physics, double high) {
  char text[300];
  snprintf(text, sizeof text, "%stime: {end: 1}", physics);
  how.text = text;
  trial t = plan_trial(context, how);
  const double dt = ldexp(t.plan->stable_dt, 1 - t.plan->levels);
  free_trial(&t);
  double low = is_stable(context, how, physics, high * dt) ? high : 0.5;
  while (high - low > 0.005)
    *(is_stable(context, how, physics, (low + high) / 2 * dt) ? &low : &high) = (low + high) / 2;
  return low;
}

static double least_multiple(tw_context *context, recipe how, int dimension, double least) {
  static const char *const physics[] = {"", "boundaries: {start: pmc, end: absorbing, y: pmc}\n",
                                        "materials: {left: {epsilon: 100, mu: 0.01}}\n"};
  for (int cells = 1; cells <= 7 - 2 * (dimension - 1); cells += 4 - dimension)
    for (int i = 0; i < COUNT_OF(physics); i++) {
      for (int axis = 0; axis < dimension; axis++) how.cells[axis] = cells;
      least = stable_multiple(context, how, physics[i], least);
    }
  return least;
}

static double least_at_random(tw_context *context, recipe how, int dimension, long meshes) {
  double least = 2;
  unsigned short seed[3] = {1};
  for (long mesh = 0; mesh < meshes; mesh++) {
    for (int i = 0; i < 9; i++) random_map[i / 3][i % 3] = i / 3 < dimension ? 2 * erand48(seed) - 1 : 0;
    least = least_multiple(context, how, dimension, least);
  }
  return least;
}

int main(int argc, char **argv) {
  if (argc != 4) return EXIT_FAILURE;
  const int dimension = strcmp(argv[1], "2") == 0 ? 2 : 3;
  tw_context *context = tw_context_create();
  recipe how = {.speckled = true, .precision = TW_DOUBLE, .options = chosen_backend()};
  for (how.integrator = TW_ADER; how.integrator <= TW_LSERK; how.integrator++)
    for (int i = 0; i <= shape_count; i++) {
      how.bend = i < shape_count ? shapes[i].bend[dimension - 2] : at_random;
      how.warp = i < shape_count ? shapes[i].warp : NULL;
      printf("%-6s%-9s", tw_integrator_names[how.integrator], i < shape_count ? shapes[i].name : "random");
      for (how.order = 1; how.order <= strtol(argv[2], NULL, 10); how.order++)
        printf(" %.2f", i < shape_count ? least_multiple(context, how, dimension, 2)
                                        : least_at_random(context, how, dimension, strtol(argv[3], NULL, 10)));
      printf("\n");
      fflush(stdout);
    }
  tw_context_free(context);
  return 0;
}
