/* The size of a team of threads, on a made-up machine with a made-up clock. */
#include "backend/team.h"
#include "expect.h"

static const double work = 1e-4, slice = 3e-3;

/* The share of the speed of the free cores that the team reaches in ten seconds. One thread too many holds up a pass
 * for a slice of the scheduler. */
static double efficiency(tw_team *team, int free_cores, double *now) {
  int passes = 0;
  for (const double end = *now + 10; *now < end; passes++) {
    const int size = tw_team_size(team, *now);
    const double began = *now;
    *now += work / size + (size > free_cores ? slice : 0);
    if (size > 1) tw_team_note_pass(team, began, *now, work);
  }
  return passes * work / free_cores / 10;
}

static void a_team_follows_the_cores_that_are_free(void **state) {
  (void)state;
  tw_team team = tw_team_of(1, 12);
  double now = 0;
  assert_true(efficiency(&team, 12, &now) > 0.999);
  assert_true(efficiency(&team, 6, &now) > 0.9);
  assert_true(efficiency(&team, 1, &now) > 0.9);
  assert_true(efficiency(&team, 12, &now) > 0.85);
  assert_int_equal(team.size, 12);
}

static void a_size_that_was_asked_for_is_kept(void **state) {
  (void)state;
  tw_team team = tw_team_of(4, 4);
  double now = 0;
  assert_true(efficiency(&team, 1, &now) < 0.1);
  assert_int_equal(team.size, 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_team_follows_the_cores_that_are_free),
                                     cmocka_unit_test(a_size_that_was_asked_for_is_kept)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
