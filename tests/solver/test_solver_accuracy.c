/* Cavity modes against their closed forms: rates of convergence, and single precision on awkward meshes. */
#include "solver/fixture.h"

#include <stdio.h>

/* A mode with Ez or Hz of a box whose corner is at (origin, origin, origin), in which `t` stands for c t / side. */
typedef struct {
  double origin, side, amplitude;
  const char *unit, *end;
} scaling;

static const scaling unit_box = {0, 1, 1, "", "0.3"};

static const char *mode(tw_polarization polarization, scaling box) {
  static char text[1900], x[60], y[60], t[60];
  snprintf(x, sizeof x, "pi*(x-%.17g)/%.17g", box.origin, box.side);
  snprintf(y, sizeof y, "pi*(y-%.17g)/%.17g", box.origin, box.side);
  snprintf(t, sizeof t, "pi*sqrt(2)*c0*t/%.17g", box.side);
  const char *const *word = polarization == TW_EZ ? (const char *[]){"ez", "hx", "hy", "sin", "cos", "1", "1/z0"}
                                                  : (const char *[]){"hz", "ex", "ey", "cos", "sin", "1/z0", "1"};
  char along[400];
  snprintf(along, sizeof along, "%s: %g*%s*%s(%s)*%s(%s)*cos(%s)", word[0], box.amplitude, word[5], word[3], x, word[3],
           y, t);
  snprintf(text, sizeof text,
           "%s\ninitial: {%s}\ntime: {end: %s}\noutputs: [{type: error, exact: {%s, "
           "%s: -%g*%s*%s(%s)*%s(%s)*sin(%s)/sqrt(2), %s: %g*%s*%s(%s)*%s(%s)*sin(%s)/sqrt(2)}}]",
           box.unit, along, box.end, along, word[1], box.amplitude, word[6], word[3], x, word[4], y, t, word[2],
           box.amplitude, word[6], word[4], x, word[3], y, t);
  return text;
}

static double final_error(tw_context *context, recipe how) {
  how.options = chosen_backend();
  trial t = start_trial(context, how);
  finish(&t);
  const double error = error_of(&t);
  free_trial(&t);
  return error;
}

static void the_error_falls_exponentially_with_the_order(void **state) {
  for (tw_integrator integrator = TW_ADER; integrator <= TW_LSERK; integrator++) {
    recipe how = {.cells = {3, 3, 2},
                  .bend = jitter,
                  .precision = TW_DOUBLE,
                  .integrator = integrator,
                  .text = mode(TW_EZ, unit_box)};
    for (how.order = 1; how.order <= TW_MAX_ORDER; how.order++)
      assert_at_most(final_error(*state, how), pow(integrator == TW_ADER ? 0.14 : 0.12, how.order) * 2);
  }
}

static void assert_rate(tw_context *context, recipe how, int dimension, int cells) {
  double error[2];
  for (int fine = 0; fine < 2; fine++) {
    for (int axis = 0; axis < dimension; axis++) how.cells[axis] = cells << fine;
    error[fine] = final_error(context, how);
  }
  assert_near(log2(error[0] / error[1]), how.order + 1, 0.25);
}

static void the_error_falls_with_the_size_to_the_order_plus_one(void **state) {
  recipe how = {.precision = TW_DOUBLE, .integrator = TW_LSERK};
  for (how.polarization = TW_EZ; how.polarization <= TW_HZ; how.polarization++) {
    how.text = mode(how.polarization, unit_box);
    for (how.order = 1; how.order <= 5; how.order++) assert_rate(*state, how, 2, how.order < 5 ? 8 : 4);
    /* With the default step, the highest orders would show the fourth order in time. */
    how.text = mode(how.polarization, (scaling){0, 1, 1, "", "0.3, step: 2e-4"});
    for (; how.order <= TW_MAX_ORDER; how.order++) assert_rate(*state, how, 2, 4);
  }
  how.text = mode(TW_EZ, unit_box);
  for (how.order = 1; how.order <= 4; how.order++) assert_rate(*state, how, 3, how.order < 3 ? 5 : 3);
}

static void curved_elements_converge_too(void **state) {
  for (int solid = 0; solid < 2; solid++)
    for (tw_integrator integrator = TW_ADER; integrator <= TW_LSERK; integrator++)
      for (int order = 2; order <= (solid ? 4 : 5); order++) {
        double error[2];
        for (int fine = 0; fine < 2; fine++) {
          const int cells = (solid ? 2 : 4) << fine;
          error[fine] = final_error(*state, (recipe){{cells, cells, solid ? cells : 0},
                                                     .warp = swirl,
                                                     .order = order,
                                                     TW_DOUBLE,
                                                     integrator,
                                                     .text = mode(TW_EZ, unit_box)});
        }
        assert_at_most(order + (solid ? -0.1 : 0.5), log2(error[0] / error[1]));
      }
}

static void local_steps_are_as_accurate_as_global_ones(void **state) {
  for (int solid = 0; solid < 2; solid++)
    for (int curved = 0; curved < 2; curved++)
      for (int order = 1; order <= (solid ? 3 : 5); order += 2) {
        recipe how = {{4, 4, solid ? 4 : 0}, crowd,     curved ? swirl : NULL,
                      .order = order,        TW_DOUBLE, .options = chosen_backend()};
        how.text = mode(TW_EZ, (scaling){0, 1, 1, "", "1"});
        trial t = start_trial(*state, how);
        assert_true(t.plan->levels > 2);
        finish(&t);
        how.text = mode(TW_EZ, (scaling){0, 1, 1, "", "1, local: false"});
        assert_at_most(error_of(&t), 1.02 * final_error(*state, how));
        free_trial(&t);
      }
}

static void the_energy_is_that_of_the_mode(void **state) {
  for (int solid = 0; solid < 2; solid++) {
    const scaling box = {0, 1, 3, "unit: mm", "1 ps, step: 2 fs"}; /* ADER damps as the cube of its step */
    trial t =
        start_trial(*state, (recipe){{4, 4, solid}, .order = 6, .text = mode(TW_EZ, box), .options = chosen_backend()});
    const double exact = 8.8541878e-12 * 9 / 8 * (solid ? 1e-9 : 1e-6);
    finish(&t);
    assert_near(energy_of(&t) / exact, 1, 2e-6);
    free_trial(&t);
  }
}

static void to_nanometres(double point[3]) {
  for (int c = 0; c < 3; c++) point[c] *= 5e-9;
}

static void far_away(double point[3]) {
  for (int c = 0; c < 2; c++) point[c] += 1e7;
}

static void single_precision_holds_at_any_scale(void **state) {
  static const struct {
    bend_function *bend;
    scaling box;
  } rows[] = {{to_nanometres, {0, 5e-9, 1, "unit: m", "5 as"}},
              {NULL, {0, 1, 1, "unit: nm", "1 as"}},
              {far_away, {1e7, 1, 1, "", "0.3"}},
              {NULL, {0, 1, 1e-40, "", "0.3"}},
              {NULL, {0, 1, 1e40, "", "0.3"}}};
  for (int solid = 0; solid < 2; solid++)
    for (int i = 0; i < COUNT_OF(rows); i++) {
      const recipe how = {{4, 4, solid}, rows[i].bend, .order = 6, .text = mode(TW_EZ, rows[i].box)};
      assert_at_most(final_error(*state, how) / rows[i].box.amplitude, 2e-6);
    }
}

/* The cells are a quarter wide. */
static void thin_plate(double point[3]) { point[2] *= 0.25e-4; }

static void thin_layer(double point[3]) {
  if (point[0] == 0.25) point[0] = 0.5 - 0.25e-4;
}

static void single_precision_holds_on_thin_elements(void **state) {
  const scaling brief = {0, 1, 1, "", "0.02"};
  const recipe rows[] = {
      {{4, 4, 1}, thin_plate, .order = 4}, {{4, 4, 1}, thin_layer, .order = 4}, {{4, 4, 0}, thin_layer, .order = 4}};
  for (int i = 0; i < COUNT_OF(rows); i++) {
    recipe how = rows[i];
    how.text = mode(TW_EZ, brief);
    const double single = final_error(*state, how);
    how.precision = TW_DOUBLE;
    assert_at_most(single, 1.2 * final_error(*state, how));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_error_falls_exponentially_with_the_order),
      cmocka_unit_test(the_error_falls_with_the_size_to_the_order_plus_one),
      cmocka_unit_test(curved_elements_converge_too),
      cmocka_unit_test(local_steps_are_as_accurate_as_global_ones),
      cmocka_unit_test(the_energy_is_that_of_the_mode),
      cmocka_unit_test(single_precision_holds_at_any_scale),
      cmocka_unit_test(single_precision_holds_on_thin_elements),
  };
  return cmocka_run_group_tests(tests, create_context, free_context);
}
