/* Passive fits, judged between and far outside their samples. */
#include "expect.h"
#include "physics/fit.h"

typedef double complex impedance(double frequency);

static double complex skin(double frequency) { return csqrt(-1e-9 * I * frequency); }
static double complex te_mode(double frequency) { return 1 / sqrt(1 - 0.64 / (frequency * frequency)); }
static double complex tm_mode(double frequency) { return 1 / te_mode(frequency); }
static double complex plasma(double frequency) { return 1 / csqrt(1 - 1e6 / (frequency * (frequency + 0.1 * I))); }
static double complex resistor(double frequency) { return 3 + 0 * frequency; }

/* The band starts at 1. */
static void assert_fits(impedance *exact, double most, double tolerance, int most_variables) {
  tw_pool pool = {.context = tw_context_create()};
  tw_fit_samples samples = {.least = 1, .most = most, .tolerance = tolerance};
  for (int k = 0; k < TW_FIT_SAMPLES; k++) samples.value[k] = exact(tw_fit_frequency(1, most, k));
  tw_filter filter;
  double error;
  assert_ok(pool.context, tw_fit_passive(&pool, &samples, &filter, &error));
  assert_at_most(error, tolerance);
  assert_in_range(filter.count, 0, most_variables);
  assert_at_most(filter.rate, 12 * most);
  enum { LOOKS = 100000 };
  for (int i = 0; i <= LOOKS; i++) {
    const double inside = pow(most, (double)i / LOOKS), anywhere = pow(1e12, (double)i / LOOKS - 0.5);
    assert_at_most(cabs(tw_filter_response(&filter, inside) / exact(inside) - 1), 2 * tolerance);
    assert_at_most(-creal(tw_filter_response(&filter, anywhere)), 1e-12 * cabs(exact(most)));
  }
  tw_context *context = pool.context;
  tw_pool_free(&pool);
  tw_context_free(context);
}

static void a_skin_takes_few_variables(void **state) {
  (void)state;
  assert_fits(skin, 1.01, 1e-3, 2);
  assert_fits(skin, 2, 1e-3, 3);
  assert_fits(skin, 10, 1e-3, 4);
  assert_fits(skin, 4096, 1e-3, 10);
}

static void guided_modes_are_fitted_above_their_cutoff(void **state) {
  (void)state;
  assert_fits(te_mode, 1.5, 2e-4, 8);
  assert_fits(tm_mode, 1.5, 2e-4, 8);
  assert_fits(te_mode, 4, 2e-4, 10);
}

static void a_nearly_lossless_impedance_stays_passive(void **state) {
  (void)state;
  assert_fits(plasma, 2, 1e-3, 6);
}

static void a_constant_takes_no_variable(void **state) {
  (void)state;
  assert_fits(resistor, 3, 1e-6, 0);
}

/* Against the continued fraction of a ladder that is driven and read at its first variable. */
static void the_response_follows_a_chain(void **state) {
  (void)state;
  tw_variable chain[] = {{2, 3, 0.1, 1.5}, {0, 0, 0.2, 0.7}, {0, 0, 0.9, 0}};
  const double complex s = -1.3 * I, expected = 0.5 + 6 / (s + 0.1 + 2.25 / (s + 0.2 + 0.49 / (s + 0.9)));
  assert_at_most(cabs(tw_filter_response(&(tw_filter){0.5, 3, chain, 0}, 1.3) - expected), 1e-14);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_skin_takes_few_variables),
      cmocka_unit_test(guided_modes_are_fitted_above_their_cutoff),
      cmocka_unit_test(a_nearly_lossless_impedance_stays_passive),
      cmocka_unit_test(a_constant_takes_no_variable),
      cmocka_unit_test(the_response_follows_a_chain),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
