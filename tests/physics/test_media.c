/* What a case's materials become. The fixture's right half has the material, and the band is from 0.5 to 1. */
#include "physics/media.h"
#include "solver/fixture.h"

#include <stdio.h>

typedef struct {
  trial t;
  tw_medium *right;
} binding;

static binding bind(tw_context *context, const char *material, tw_polarization polarization, int64_t depth) {
  char text[500];
  snprintf(text, sizeof text, "band: {from: 0.5, to: 1}\nmaterials: {right: {%s}}", material);
  binding b = {
      plan_trial(context, (recipe){.cells = {4, 4, depth}, .order = 4, .polarization = polarization, .text = text}),
      NULL};
  assert_ok(context, tw_bind_media(&b.t.mesh->pool, b.t.problem, b.t.mesh, &b.right));
  b.right += 2;
  return b;
}

/* The formulas of the manual. */
static double complex stated_permittivity(const tw_case_material *m, double f) {
  double complex epsilon = m->epsilon[0][0] + I * m->conductivity / (2 * M_PI * f);
  for (int kind = 0; kind < TW_POLE_KINDS; kind++) {
    for (int i = 0; i < m->pole_count[kind]; i++) {
      const tw_case_pole *p = &m->poles[kind][i];
      const double square = p->frequency * p->frequency;
      if (kind == TW_DRUDE) epsilon -= square / (f * f + I * p->damping * f);
      if (kind == TW_LORENTZ) epsilon += p->strength * square / (square - f * f - I * p->damping * f);
      if (kind == TW_DEBYE) epsilon += p->strength / (1 - 2 * M_PI * I * f * p->time);
    }
  }
  return epsilon;
}

static void assert_permittivity(const binding *b, double tolerance) {
  for (int i = 0; i <= 20; i++) {
    const double f = 0.5 + i / 40.0;
    const double complex stated = stated_permittivity(b->t.problem->materials, f);
    const double complex error = tw_permittivity(b->right, 2 * M_PI * f) - stated;
    assert_at_most(cabs(error), tolerance * cabs(stated));
    assert_at_most(fabs(cimag(error)), 51 * tolerance * cimag(stated));
  }
}

static void slow_poles_are_kept_exactly(void **state) {
  binding b =
      bind(*state,
           "epsilon: 2, conductivity: 0.3, drude: [{frequency: 1.5, damping: 0.1}], debye: [{strength: 4, time: 0.3}],"
           "lorentz: [{strength: 1.1, frequency: 0.7, damping: 0.05}, {strength: 0, frequency: 2}]",
           TW_EZ, 1);
  assert_permittivity(&b, 1e-14);
  assert_true(b.right->current.count == 4 && b.right->added_epsilon == 0 && !b.right->conductor);
  free_trial(&b.t);
}

static void the_rate_is_that_of_the_fastest_motion(void **state) {
  static const struct {
    const char *material;
    double rate;
  } rows[] = {{"epsilon: 4, conductivity: 2", 0.5},
              {"epsilon: 4, drude: [{frequency: 1}]", M_PI},
              {"lorentz: [{strength: 3, frequency: 1}]", 4 * M_PI},
              {"epsilon: 2, debye: [{strength: 6, time: 0.5}]", 8}};
  for (int i = 0; i < COUNT_OF(rows); i++) {
    binding b = bind(*state, rows[i].material, TW_EZ, 1);
    assert_near(b.right->current.rate, rows[i].rate, 1e-12);
    free_trial(&b.t);
  }
}

/* The rates are in units of the band's top. A lossy term errs as (frequency / damping)^2, so it needs more, and more
 * again if its loss is high. */
static void fast_poles_are_slowed_without_changing_the_band(void **state) {
  static const struct {
    const char *material;
    double rate;
  } rows[] = {{"lorentz: [{strength: 2, frequency: 1e3}]", 25},
              {"lorentz: [{strength: 2, frequency: 1e9, damping: 1e8}]", 55},
              {"lorentz: [{strength: 2, frequency: 1e4, damping: 1e6}]", 200},
              {"debye: [{strength: 70, time: 1e-4}]", 55},
              {"debye: [{strength: 3, time: 1e-12}]", 55},
              {"drude: [{frequency: 1e3, damping: 1e6}]", 2}};
  for (int i = 0; i < COUNT_OF(rows); i++) {
    binding b = bind(*state, rows[i].material, TW_EZ, 1);
    assert_at_most(b.right->current.rate / (2 * M_PI), rows[i].rate);
    assert_permittivity(&b, 2e-5);
    free_trial(&b.t);
  }
}

static void metal_becomes_a_surface_where_its_skin_is_thin(void **state) {
  binding b = bind(*state, "mu: 2, conductivity: 1e7", TW_EZ, 1);
  assert_true(b.right->conductor);
  const double complex exact = csqrt(2 / stated_permittivity(b.t.problem->materials, 0.8));
  assert_at_most(cabs(tw_filter_response(&b.right->surface, 2 * M_PI * 0.8) / exact - 1), 1.5e-3);
  free_trial(&b.t);
  static const char *const penetrable[] = {"conductivity: 30", "epsilon: 1e6, conductivity: 1"};
  for (int i = 0; i < COUNT_OF(penetrable); i++) {
    b = bind(*state, penetrable[i], TW_EZ, 1);
    assert_false(b.right->conductor);
    free_trial(&b.t);
  }
}

static void only_the_components_that_take_part_count(void **state) {
  static const char crystal[] = "epsilon: [[5, 1, 0], [1, 5, 0], [0, 0, 9]], mu: [2, 2, 0.5]";
  static const struct {
    tw_polarization polarization;
    int depth;
    double epsilon, mu;
    bool isotropic;
  } rows[] = {{TW_EZ, 1, 4, 0.5, false}, {TW_EZ, 0, 9, 2, true}, {TW_HZ, 0, 4, 0.5, false}};
  for (int i = 0; i < COUNT_OF(rows); i++) {
    binding b = bind(*state, crystal, rows[i].polarization, rows[i].depth);
    assert_near(b.right->least_epsilon, rows[i].epsilon, 1e-14);
    assert_near(b.right->least_mu, rows[i].mu, 1e-14);
    assert_int_equal(b.right->isotropic, rows[i].isotropic);
    free_trial(&b.t);
  }
}

static void impossible_materials_are_refused(void **state) {
  static const char *const rows[][2] = {
      {"time: {end: 1}\nmaterials: {right: {mu: [[2, 0, 0], [0, 2, 1], [0, 1, 2]]}}",
       "c.yaml:3:13: mu couples z with y"},
      {"time: {end: 1}\nmaterials: {right: {drude: [{frequency: 1e200}]}}", "overflows"}};
  for (int i = 0; i < COUNT_OF(rows); i++) {
    trial t;
    assert_fails(*state, try_recipe(*state, (recipe){.cells = {2, 2}, .order = 1, .text = rows[i][0]}, &t),
                 TW_BAD_INPUT, rows[i][1]);
    free_trial(&t);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(slow_poles_are_kept_exactly),
      cmocka_unit_test(the_rate_is_that_of_the_fastest_motion),
      cmocka_unit_test(fast_poles_are_slowed_without_changing_the_band),
      cmocka_unit_test(metal_becomes_a_surface_where_its_skin_is_thin),
      cmocka_unit_test(only_the_components_that_take_part_count),
      cmocka_unit_test(impossible_materials_are_refused),
  };
  return cmocka_run_group_tests(tests, create_context, free_context);
}
