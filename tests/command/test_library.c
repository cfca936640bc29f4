/* The public interface, through the shared library. */
#include "expect.h"

#include <ftw.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static const char cavity[] = "mesh: {box: {min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5], cells: [2, 2, 2]}}\n"
                             "order: 5\n"
                             "initial: {ez: cos(pi*x)*cos(pi*y)}\n"
                             "time: {end: 0.25}\n"
                             "outputs: [{type: energy, every: 0.125}, {type: fields}]\n";

/* Each test works in a folder of its own. */
typedef struct {
  char folder[32];
  tw_context *context;
  tw_case *problem;
  tw_simulation *simulation;
} fixture;

static int set_up(void **state) {
  fixture *test = *state = calloc(1, sizeof *test);
  if (!test) return -1;
  *test = (fixture){.folder = "/tmp/tetwave-XXXXXX", .context = tw_context_create()};
  return test->context && mkdtemp(test->folder) ? chdir(test->folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

static int tear_down(void **state) {
  fixture *test = *state;
  setlocale(LC_ALL, "C");
  tw_simulation_free(test->simulation);
  tw_case_free(test->problem);
  tw_context_free(test->context);
  const int failed = chdir("/") || nftw(test->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  free(test);
  return failed;
}

/* `setting` may be NULL. */
static fixture *create(void **state, const char *setting) {
  fixture *test = *state;
  assert_ok(test->context, tw_case_parse(test->context, cavity, "cavity", &setting, setting != NULL, &test->problem));
  assert_ok(test->context, tw_simulation_create(test->context, test->problem, NULL, &test->simulation));
  return test;
}

static void assert_file_holds(const char *path, const char *words) {
  char text[4096] = "";
  FILE *file = fopen(path, "r");
  const size_t length = file ? fread(text, 1, sizeof text - 1, file) : 0;
  if (file) fclose(file);
  assert_non_null(memmem(text, length, words, strlen(words)));
}

static void stepping_by_hand_follows_the_mode_past_the_end_time(void **state) {
  const fixture *test = create(state, NULL);
  const int64_t steps = tw_simulation_steps_left(test->simulation);
  assert_true(tw_simulation_time(test->simulation) == 0);
  for (int leg = 1; leg <= 2; leg++) {
    double fields[2][6], energy;
    assert_ok(test->context, tw_simulation_advance(test->simulation, steps));
    assert_int_equal(tw_simulation_steps_left(test->simulation), 0);
    assert_near(tw_simulation_time(test->simulation), 0.25 * leg, 1e-15);
    assert_ok(test->context, tw_simulation_sample(test->simulation, (double[]){0, 0, 0.1, 0, 0.5, 0.1}, 2, fields[0]));
    assert_near(fields[0][2], cos(M_SQRT2 * M_PI * 0.25 * leg), 1e-3);
    assert_near(fields[1][3], sin(M_SQRT2 * M_PI * 0.25 * leg) / M_SQRT2, 1e-3);
    assert_ok(test->context, tw_simulation_energy(test->simulation, &energy));
    assert_near(energy, 0.125, 1e-4);
  }
}

static void the_summary_follows_the_steps(void **state) {
  const fixture *test = create(state, NULL);
  const char *const expected[] = {"\"steps\": 0,", "\"steps\": 3,"};
  for (int i = 0; i < 2; i++) {
    char *report;
    assert_ok(test->context, tw_simulation_summarize(test->simulation, &report));
    assert_non_null(strstr(report, expected[i]));
    tw_report_free(report);
    assert_ok(test->context, tw_simulation_advance(test->simulation, 3));
  }
}

static void misuse_is_refused_and_does_no_harm(void **state) {
  const fixture *test = create(state, NULL);
  tw_simulation *simulation = test->simulation;
  double fields[6];
  assert_fails(test->context, tw_simulation_advance(simulation, -1), TW_BAD_INPUT, "backwards");
  assert_fails(test->context, tw_simulation_sample(simulation, NULL, -1, NULL), TW_BAD_INPUT, "negative");
  assert_fails(test->context, tw_simulation_sample(simulation, (double[]){0, 0, 1}, 1, fields), TW_BAD_INPUT,
               "outside");
  assert_fails(test->context, tw_simulation_sample(simulation, (double[]){NAN, 0, 0}, 1, fields), TW_BAD_INPUT, "nan");
  assert_ok(test->context, tw_simulation_sample(simulation, NULL, 0, NULL));
  assert_ok(test->context, tw_simulation_advance(simulation, 1));
  assert_fails(test->context, tw_simulation_run(simulation, "out"), TW_BAD_INPUT, "already stepped");
  assert_int_equal(access("out", F_OK), -1);
}

static void a_simulation_that_failed_to_start_stays_failed(void **state) {
  const fixture *test = create(state, "initial.ex=sqrt(x)");
  assert_fails(test->context, tw_simulation_advance(test->simulation, 1), TW_BAD_INPUT, "not finite");
  assert_fails(test->context, tw_simulation_advance(test->simulation, 1), TW_BAD_INPUT, "failed to start");
}

static bool stop_once_moving(void *user, const tw_progress *progress) {
  *(tw_progress *)user = *progress;
  return progress->step == 0;
}

static void the_progress_callback_stops_a_run_at_a_checkpoint(void **state) {
  const fixture *test = create(state, "time.end=1e6");
  tw_progress last = {0};
  tw_context_on_progress(test->context, stop_once_moving, &last);
  assert_fails(test->context, tw_simulation_run(test->simulation, "out"), TW_STOPPED, "stopped");
  assert_int_equal(last.steps - last.step, tw_simulation_steps_left(test->simulation));
  assert_true(last.step > 0 && last.seconds_left > 0);
  assert_file_holds("out/energy.csv", "time,energy\n0,0.12");
  assert_int_equal(access("out/summary.json", F_OK), -1);

  assert_fails(test->context, tw_simulation_resume(test->simulation, "out"), TW_BAD_INPUT, "create a new one");
  const int64_t step = last.step;
  tw_simulation *again;
  assert_ok(test->context, tw_simulation_create(test->context, test->problem, NULL, &again));
  assert_fails(test->context, tw_simulation_resume(again, "out"), TW_STOPPED, "stopped");
  assert_true(last.step == step && tw_simulation_time(again) == tw_simulation_time(test->simulation));
  tw_simulation_free(again);
}

static void a_run_succeeds_after_one_whose_checkpoint_did_not_fit(void **state) {
  fixture *test = create(state, "checkpoint.every=1e-6 s");
  struct rlimit earlier;
  getrlimit(RLIMIT_FSIZE, &earlier);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, earlier.rlim_max});
  const tw_status status = tw_simulation_run(test->simulation, "out");
  setrlimit(RLIMIT_FSIZE, &earlier);
  assert_fails(test->context, status, TW_IO, "checkpoint.h5: File too large");

  tw_simulation_free(test->simulation);
  assert_ok(test->context, tw_simulation_create(test->context, test->problem, NULL, &test->simulation));
  assert_ok(test->context, tw_simulation_resume(test->simulation, "out"));
  assert_file_holds("out/checkpoint.h5", "HDF");
  assert_file_holds("out/energy.csv", "\n0.25,0.12");
}

static void files_have_decimal_points_in_any_locale(void **state) {
  if (!setlocale(LC_ALL, "tr_TR")) skip(); /* CTest provides it */
  const fixture *test = create(state, NULL);
  assert_ok(test->context, tw_simulation_run(test->simulation, "out"));
  assert_file_holds("out/energy.csv", "\n0.125,0.12");
  assert_file_holds("out/fields.pvd", "timestep=\"0.25\"");
  assert_file_holds("out/fields_0000.vtu", ">0.25<");
  assert_file_holds("out/summary.json", "\"end_time\": 0.25,");
  assert_string_equal(localeconv()->decimal_point, ",");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(stepping_by_hand_follows_the_mode_past_the_end_time, set_up, tear_down),
      cmocka_unit_test_setup_teardown(the_summary_follows_the_steps, set_up, tear_down),
      cmocka_unit_test_setup_teardown(misuse_is_refused_and_does_no_harm, set_up, tear_down),
      cmocka_unit_test_setup_teardown(a_simulation_that_failed_to_start_stays_failed, set_up, tear_down),
      cmocka_unit_test_setup_teardown(the_progress_callback_stops_a_run_at_a_checkpoint, set_up, tear_down),
      cmocka_unit_test_setup_teardown(a_run_succeeds_after_one_whose_checkpoint_did_not_fit, set_up, tear_down),
      cmocka_unit_test_setup_teardown(files_have_decimal_points_in_any_locale, set_up, tear_down),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
