#include "expect.h"
#include "physics/detour.h"
#include "physics/poles.h"

static const tw_frequency_range band = {0.6, 1};

static tw_obstacle fixed(const void *data, double frequency) {
  (void)frequency;
  return *(const tw_obstacle *)data;
}

static double complex exact(double epsilon, double plasma, tw_variable pole, double frequency) {
  return epsilon + plasma * plasma / CMPLX(pole.turn * pole.turn - frequency * frequency, -pole.decay * frequency);
}

/* Returns the greatest relative change in the band. `resonance` is 0 for a Drude metal. */
static double check_detour(double epsilon, double plasma, double resonance, double damping, tw_obstacle obstacle) {
  tw_context *context = tw_context_create();
  tw_pool pool = {.context = context};
  tw_variable pole[2] = {{plasma, plasma, damping, resonance}};
  tw_medium medium = {
      .least_epsilon = epsilon, .least_mu = 1, .current = {.count = 1 + (resonance > 0), .variable = pole}};
  double change, most = 0;
  assert_ok(context, tw_find_rate(&pool, epsilon, &medium.current));
  assert_ok(context, tw_take_detour(&pool, (tw_obstacles){fixed, &obstacle}, band, &medium, &change));
  assert_true(medium.least_epsilon > 0.24 * epsilon);
  for (int step = -9000; step < 9000; step++) {
    const double frequency = exp(1e-3 * step);
    const double complex before = exact(epsilon, plasma, *pole, frequency), after = tw_permittivity(&medium, frequency);
    const double along = (2 * creal(after) - obstacle.left - obstacle.right) / (obstacle.right - obstacle.left);
    assert_true(cimag(after) > -1e-7 * cabs(after));
    if (hypot(along, cimag(after) / obstacle.height) < 0.9)
      fail_msg("epsilon %g, plasma %g, resonance %g, height %g: blocked at %g", epsilon, plasma, resonance,
               obstacle.height, frequency);
    if (band.least < frequency && frequency < band.most)
      most = fmax(most, cabs(after - before) / fmax(cabs(before), 1));
  }
  assert_at_most(fabs(most - change), 0.2 * change + 1e-12);
  tw_pool_free(&pool);
  tw_context_free(context);
  return most;
}

static void media_stay_passive_and_get_past_every_obstacle(void **state) {
  (void)state;
  static const double plasma[] = {0.3, 1.2, 2, 4, 30}, shape[][2] = {{1.4, 0.1}, {2, 1}, {16, 5}, {24, 2}, {100, 30}};
  for (int p = 0; p < 5; p++)
    for (int s = 0; s < 5; s++) {
      check_detour(1, plasma[p], 0, 0, (tw_obstacle){-shape[s][0], 0.1, shape[s][1]});
      check_detour(9.5, 2 * plasma[p], 0, 0.03, (tw_obstacle){-shape[s][0], 0.95, shape[s][1]});
      check_detour(1, plasma[p], plasma[p], 0, (tw_obstacle){-shape[s][0], 0.1, shape[s][1]});
    }
}

static void a_band_below_the_plasmons_hardly_changes(void **state) {
  (void)state;
  assert_at_most(check_detour(1, 4, 0, 0, (tw_obstacle){-1.7, 0.1, 0.5}), 1e-3);
}

static void a_metal_with_enough_loss_is_left_alone(void **state) {
  (void)state;
  assert_at_most(check_detour(9.5, 4, 0, 0.5, (tw_obstacle){-2, 0.95, 1}), 1e-12);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(media_stay_passive_and_get_past_every_obstacle),
                                     cmocka_unit_test(a_band_below_the_plasmons_hardly_changes),
                                     cmocka_unit_test(a_metal_with_enough_loss_is_left_alone)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
