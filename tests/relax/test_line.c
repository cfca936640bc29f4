/* The library's line solver, on plates whose constants are exact on pixels. */
#include "base/joined.h"
#include "relax/grids.h"

enum { WIDTH = 37, GAP = 20, RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, WHITE = 0xffffff, OWN = 0x123456 };

static const double eps0 = 8.8541878128e-12, light_speed = 299792458;

typedef struct {
  uint32_t colour;
  int rows;
} layer;

/* The list ends with a layer of no rows. */
static tw_image stack(tw_pool *pool, const layer *layers) {
  uint32_t *pixels = allocate(pool, (int64_t)WIDTH * 100, sizeof *pixels);
  int64_t count = 0;
  for (; layers->rows; layers++)
    for (int i = 0; i < layers->rows * WIDTH; i++) pixels[count++] = layers->colour;
  return (tw_image){pixels, WIDTH, count / WIDTH};
}

static void layers_between_plates_add_in_series(void **state) {
  tw_pool *pool = *state;
  const tw_image image = stack(pool, (layer[]){{RED, 2}, {WHITE, GAP}, {OWN, GAP}, {GREEN, 1}, {0}});
  double *volts = allocate(pool, image.width * image.height, sizeof *volts);
  for (int exponent = 0; exponent <= 6; exponent += 2) {
    const double epsilon = pow(10, exponent), gap = GAP + GAP / epsilon;
    char *report;
    assert_ok(pool->context, tw_line(pool->context, &image, &(tw_dielectric){OWN, epsilon}, 1, NULL, volts, &report));
    const double capacitance = eps0 * WIDTH / gap, inductance = 2 * GAP / (eps0 * WIDTH * light_speed * light_speed);
    assert_near(reported(report, "capacitance") / capacitance, 1, 1e-8);
    assert_near(reported(report, "inductance") / inductance, 1, 1e-8);
    assert_near(reported(report, "z0") / sqrt(inductance / capacitance), 1, 1e-8);
    assert_near(reported(report, "velocity") * sqrt(inductance * capacitance), 1, 1e-8);
    assert_near(reported(report, "epsilon_effective"), 2 * GAP / gap, 1e-8);
    for (int i = 0; i < GAP * WIDTH; i++)
      assert_near(volts[2 * WIDTH + i], 1 - (floor((double)i / WIDTH) + 0.5) / gap, 1e-5);
    tw_report_free(report);
  }
}

/* The odd mode has a ground midway between the lines. The even mode has no field there. */
static void coupled_plates_have_their_odd_and_even_modes(void **state) {
  tw_pool *pool = *state;
  const tw_image image = stack(
      pool, (layer[]){{GREEN, 1}, {WHITE, GAP}, {RED, 2}, {WHITE, GAP}, {BLUE, 2}, {WHITE, GAP}, {GREEN, 1}, {0}});
  const int64_t pixels = image.width * image.height, midway = pixels / 2;
  double *volts = allocate(pool, 2 * pixels, sizeof *volts);
  char *report;
  assert_ok(pool->context, tw_line(pool->context, &image, NULL, 0, NULL, volts, &report));
  const double even = GAP / (eps0 * light_speed * WIDTH), odd = even / 3;
  assert_near(reported(report, "z_even") / even, 1, 1e-8);
  assert_near(reported(report, "z_odd") / odd, 1, 1e-8);
  assert_near(reported(report, "z_differential") / odd, 2, 1e-8);
  assert_near(reported(report, "z_common") / even, 0.5, 1e-8);
  assert_near(volts[midway], -1.0 / GAP, 1e-5);
  assert_near(volts[pixels + midway], 1, 1e-5);
  tw_report_free(report);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(layers_between_plates_add_in_series),
      cmocka_unit_test(coupled_plates_have_their_odd_and_even_modes),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
