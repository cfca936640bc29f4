/* Seeded damage to tables: each result is a sound table, or a refusal that names the file. */
#include "case/fixture.h"
#include "case/measured/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 3000 };

static void assert_sound(const tw_curve *curve) {
  for (int64_t i = 0; i < curve->count; i++) {
    assert_true(isfinite(curve->point[i].frequency));
    assert_true(curve->point[i].frequency > (i ? curve->point[i - 1].frequency : 0));
  }
}

static void fuzz(fixture *test, const char *good, const char *extension) {
  char path[64];
  snprintf(path, sizeof path, "damaged-XXXXXX%s", extension);
  const int file = mkstemps(path, (int)strlen(extension));
  unsigned short seed[3] = {4, 5, 6};
  int accepted = 0;
  for (int i = 0; i < ROUNDS; i++) {
    char text[DAMAGED_BYTES];
    damage(good, seed, text);
    assert_true(pwrite(file, text, strlen(text), 0) >= 0 && ftruncate(file, (off_t)strlen(text)) == 0);
    tw_pool pool = {.context = test->context};
    tw_table table = {.pool = &pool, .path = path};
    const tw_status status = tw_read_table(&table);
    accepted += status == TW_OK;
    for (int kind = 0; status == TW_OK && kind < TW_CURVES; kind++) assert_sound(&table.curve[kind]);
    tw_pool_free(&pool);
    if (status != TW_OK &&
        (status != TW_BAD_INPUT || strncmp(tw_context_error(test->context), path, strlen(path)) != 0))
      fail_msg("status %d and \"%s\" from:\n%s", status, tw_context_error(test->context), text);
  }
  close(file);
  unlink(path);
  assert_in_range(accepted, ROUNDS / 100, ROUNDS * 9 / 10);
}

static void damaged_rows_are_read_or_refused(void **state) {
  fuzz(*state, "Gold\n\"Wavelength, \u00b5m\",n,k\n0.4,1.47,1.95\n0.5,0.97,1.87\n0.6,0.25,3.0\n", ".csv");
  fuzz(*state, "\ufeffwl;n\r\n0,4;1,47\r\n0,5;0,97\r\n\r\nE (eV)\tk\r\n3\t1,9\r\n2\t3,3", ".csv");
}

static void damaged_pages_are_read_or_refused(void **state) {
  fuzz(*state,
       "DATA:\n- type: formula 2\n  wavelength_range: 0.3 2.5\n  coefficients: 0 1.04 0.006\n"
       "- type: tabulated k\n  data: |\n    0.3 2.8E-06\n    2.5 1.3E-06\n",
       ".yml");
}

static void curves_pass_through_their_points_and_do_not_overshoot(void **state) {
  (void)state;
  const tw_curve step = {4, 4, (tw_curve_point[]){{1, 0}, {2, 0}, {4, 1}, {5, 1}}};
  assert_near(tw_curve_at(&step, 1.7), 0, 0);
  assert_near(tw_curve_at(&step, 2.5), 5.0 / 32, 1e-15);
  assert_near(tw_curve_at(&step, 4), 1, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(damaged_rows_are_read_or_refused),
      cmocka_unit_test(damaged_pages_are_read_or_refused),
      cmocka_unit_test(curves_pass_through_their_points_and_do_not_overshoot),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
