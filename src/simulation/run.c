/* Running a simulation to its end time, into a folder. */
#include "simulation/simulation.h"

#include "base/file.h"

#include <math.h>
#include <unistd.h>

static const char summary_name[] = "summary.json";
static const double report_seconds = 0.2;

/* Summing the energy costs about as much as a step. */
enum { STEPS_PER_ENERGY_CHECK = 500 };

typedef struct {
  double began, reported;
} run_clock;

static tw_status claim_folder(const tw_simulation *simulation, const char *folder, int *lock) {
  tw_pool pool = {.context = simulation->scene.context};
  tw_file_names names = {0};
  tw_status status = tw_file_names_add(&pool, &names, summary_name);
  if (status == TW_OK) status = tw_outputs_name_files(&simulation->outputs, &pool, &names);
  if (status == TW_OK) status = tw_folder_claim(pool.context, folder, &names, lock);
  tw_pool_free(&pool);
  return status;
}

static tw_status report_progress(const tw_simulation *simulation, double seconds) {
  const int64_t step = tw_simulation_step(simulation), left = tw_simulation_steps_left(simulation);
  const tw_progress progress = {step, step + left, seconds, step ? seconds * (double)left / (double)step : 0};
  if (tw_report_progress(simulation->scene.context, &progress) || left == 0) return TW_OK;
  return TW_FAIL(simulation->scene.context, TW_STOPPED, "the run was stopped at time %g, after %lld of %lld steps",
                 tw_simulation_time(simulation), (long long)step, (long long)progress.steps);
}

/* The last call may have ended a little early, so a report is due after most of its interval. */
static tw_status report_if_due(const tw_simulation *simulation, run_clock *clock) {
  const double now = tw_seconds();
  if (now - clock->reported < 0.75 * report_seconds && tw_simulation_steps_left(simulation) > 0) return TW_OK;
  clock->reported = now;
  return report_progress(simulation, now - clock->began);
}

static int64_t steps_to_energy_check(const tw_simulation *simulation) {
  const int64_t regular = STEPS_PER_ENERGY_CHECK - tw_simulation_step(simulation) % STEPS_PER_ENERGY_CHECK;
  const int64_t left = tw_simulation_steps_left(simulation);
  return regular < left ? regular : left;
}

/* Up to the next output or progress report. The first step is taken alone, to learn the pace. */
static double steps_to_next_pause(const tw_simulation *simulation) {
  const int64_t step = tw_simulation_step(simulation);
  const double between_reports = step ? ceil(report_seconds * (double)step / simulation->stepping_seconds) : 1;
  return fmin(between_reports, (double)(tw_outputs_due_step(&simulation->outputs) - step));
}

static tw_status step_to_end(tw_simulation *simulation) {
  run_clock clock;
  TW_TRY(tw_outputs_record(&simulation->outputs));
  clock.began = clock.reported = tw_seconds();
  while (tw_simulation_steps_left(simulation) > 0) {
    const int64_t to_check = steps_to_energy_check(simulation);
    const int64_t steps = (int64_t)fmin(steps_to_next_pause(simulation), (double)to_check);
    TW_TRY(tw_simulation_advance(simulation, steps));
    if (steps == to_check) TW_TRY(tw_simulation_check_energy(simulation));
    TW_TRY(tw_outputs_record(&simulation->outputs));
    TW_TRY(report_if_due(simulation, &clock));
  }
  return TW_OK;
}

static tw_status write_summary(tw_simulation *simulation, const char *folder) {
  char *summary;
  TW_TRY(tw_simulation_summarize(simulation, &summary));
  tw_file file;
  tw_status status = tw_file_open(simulation->scene.context, folder, summary_name, &file);
  if (status == TW_OK) {
    tw_file_printf(&file, "%s\n", summary);
    status = tw_file_commit(&file);
  }
  tw_report_free(summary);
  return status;
}

/* The summary comes last, so that it marks a finished run. */
static tw_status write_results(tw_simulation *simulation, const char *folder) {
  TW_TRY(tw_outputs_open(&simulation->outputs, folder));
  const tw_status status = step_to_end(simulation);
  if (status == TW_STOPPED) TW_TRY(tw_outputs_commit(&simulation->outputs));
  return status == TW_OK ? write_summary(simulation, folder) : status;
}

tw_status tw_simulation_run(tw_simulation *simulation, const char *folder) {
  if (tw_simulation_step(simulation) > 0)
    return TW_FAIL(simulation->scene.context, TW_BAD_INPUT,
                   "a run starts at time 0, and this simulation has already stepped; create a new one");
  /* Bad initial fields, or a request to stop, must come to light before the earlier results are removed. */
  TW_TRY(tw_simulation_start(simulation));
  TW_TRY(report_progress(simulation, 0));
  int lock;
  TW_TRY(claim_folder(simulation, folder, &lock));
  const tw_status status = write_results(simulation, folder);
  tw_outputs_discard(&simulation->outputs);
  close(lock);
  return status;
}
