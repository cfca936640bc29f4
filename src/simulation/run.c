/* Running a simulation to its end, into a folder: from time 0, or from the folder's checkpoint. */
#include "simulation/run.h"

#include "base/comm.h"
#include "report/page.h"
#include "simulation/checkpoint.h"
#include "simulation/pace.h"

#include <math.h>
#include <unistd.h>

/* Summing the energy costs about as much as a step. */
enum { STEPS_PER_ENERGY_CHECK = 500 };

typedef struct {
  tw_simulation *simulation;
  tw_context *context;
  const tw_turn *turn;
  const char *folder;
  bool resumed;
  tw_archive checkpoint; /* open from resuming until the outputs' files are */
  int lock;
  tw_pace pace;
  tw_decision next;
} run_state;

static tw_status list_and_claim(run_state *run, tw_pool *pool) {
  const tw_outputs *outputs = &run->simulation->outputs;
  tw_file_names names = {0};
  if (run->turn->begin) TW_TRY(run->turn->begin(run->turn->user, run->resumed));
  TW_TRY(tw_file_names_add(pool, &names, TW_CHECKPOINT_NAME));
  TW_TRY(tw_outputs_name_done(outputs, pool, &names));
  const int64_t kept = run->resumed ? names.count : 0;
  TW_TRY(tw_outputs_name_pending(outputs, pool, &names));
  TW_TRY(tw_file_names_add(pool, &names, TW_PAGE_NAME));
  TW_TRY(tw_file_names_add(pool, &names, TW_SUMMARY_NAME));
  return tw_folder_claim(run->context, run->folder, &names, kept, &run->lock);
}

static tw_status open_files(run_state *run) {
  tw_pool pool = {.context = run->context};
  tw_status status = tw_rank(run->context) == 0 ? list_and_claim(run, &pool) : TW_OK;
  tw_pool_free(&pool);
  if (status == TW_OK)
    status = tw_outputs_open(&run->simulation->outputs, run->folder, run->resumed ? &run->checkpoint : NULL);
  tw_archive_close(&run->checkpoint);
  return tw_agree(run->context, status);
}

/* A longer run would not take a short last step, so it must go on from before that. */
static int64_t last_saved_step(const run_state *run) {
  const tw_plan *plan = run->simulation->scene.plan;
  return plan->steps - (plan->last_dt < plan->dt);
}

static tw_status take_steps(run_state *run) {
  tw_simulation *simulation = run->simulation;
  const int64_t step = tw_simulation_step(simulation);
  const int64_t left = step < last_saved_step(run) ? last_saved_step(run) - step : 1;
  const double to_check = fmin((double)(STEPS_PER_ENERGY_CHECK - step % STEPS_PER_ENERGY_CHECK), (double)left);
  const double to_output = (double)(tw_outputs_due_step(&simulation->outputs) - step);
  const double to_look = (double)(tw_ending_due_step(&simulation->ending, step) - step);
  const double to_picture = (double)(tw_cut_due_step(&simulation->cut, step) - step);
  const double steps = fmin(fmin(fmin(to_check, to_picture), to_output), fmin(to_look, run->next.most_steps));
  TW_TRY(tw_simulation_advance(simulation, (int64_t)steps));
  TW_TRY(tw_outputs_catch_up(&simulation->outputs));
  if (steps == to_check || steps == to_look) TW_TRY(tw_simulation_check_energy(simulation));
  if (steps == to_picture) TW_TRY(tw_cut_look(&simulation->cut));
  if (steps == to_look) TW_TRY(tw_ending_look(&simulation->ending));
  TW_TRY(tw_pace_decide(&run->pace, &run->next));
  /* An unstable state must not replace a sound checkpoint. */
  return run->next.save || run->next.stop ? tw_simulation_check_energy(simulation) : TW_OK;
}

static const char *roughly(const tw_simulation *simulation) {
  return tw_ending_is_open(&simulation->ending, tw_simulation_step(simulation)) ? "about " : "";
}

static tw_status save(run_state *run) {
  TW_TRY(tw_checkpoint_write(run->simulation, run->folder));
  run->pace.saved = tw_seconds();
  return TW_OK;
}

static tw_status stopped(const run_state *run) {
  const tw_simulation *simulation = run->simulation;
  return TW_FAIL(run->context, TW_STOPPED, "the run was stopped at time %g%s, after %lld of %s%lld steps",
                 tw_simulation_time(simulation), tw_time_unit(simulation->scene.problem),
                 (long long)tw_least_steps_taken(simulation), roughly(simulation),
                 (long long)tw_least_steps_in_all(simulation));
}

/* Ends the run early, with its tables as far as they go. `saved` is the outcome of its last checkpoint. */
static tw_status break_off(run_state *run, tw_status saved) {
  const tw_status committed = tw_outputs_commit(&run->simulation->outputs);
  TW_TRY(saved);
  TW_TRY(tw_agree(run->context, committed));
  const tw_status status = stopped(run);
  return TW_FAIL(run->context, status, "%s; --resume continues it from %s/%s", tw_context_error(run->context),
                 run->folder, TW_CHECKPOINT_NAME);
}

tw_status tw_write_summary(tw_simulation *simulation, const char *folder, bool with_page) {
  tw_context *context = simulation->scene.context;
  char *summary;
  TW_TRY(tw_simulation_summarize(simulation, &summary));
  tw_file file = {0};
  tw_status status = with_page ? tw_page_write(&simulation->cut, simulation->summary, folder) : TW_OK;
  if (status == TW_OK && tw_rank(context) == 0) status = tw_file_open(context, folder, TW_SUMMARY_NAME, &file);
  tw_file_printf(&file, "%s\n", summary);
  tw_report_free(summary);
  return status == TW_OK ? tw_file_commit(&file) : status;
}

/* The summary comes last, so that it marks a finished run. */
static tw_status finish(run_state *run, bool with_page) {
  tw_simulation *simulation = run->simulation;
  TW_TRY(tw_ending_conclude(&simulation->ending));
  TW_TRY(tw_outputs_record(&simulation->outputs));
  TW_TRY(tw_cut_look(&simulation->cut));
  TW_TRY(tw_write_summary(simulation, run->folder, with_page));
  return tw_agree(run->context, TW_OK);
}

static tw_status record_and_step(run_state *run) {
  TW_TRY(tw_outputs_record(&run->simulation->outputs));
  return take_steps(run);
}

/* The last checkpoint comes before the records of the end time, which a longer run would not have. If it fails, the
 * results are still worth writing, though not their report. */
static tw_status step_to_end(run_state *run) {
  tw_simulation *simulation = run->simulation;
  const bool is_saved = run->resumed && tw_simulation_step(simulation) >= last_saved_step(run);
  while (tw_simulation_step(simulation) < last_saved_step(run)) {
    const tw_status saved = run->next.save || run->next.stop ? save(run) : TW_OK;
    if (saved != TW_OK || run->next.stop) return break_off(run, saved);
    TW_TRY(record_and_step(run));
  }
  const bool is_resumable =
      run->resumed || run->turn->has_successor || simulation->scene.problem->checkpoint_seconds > 0;
  const tw_status saved = is_resumable && !is_saved ? save(run) : TW_OK;
  TW_TRY(tw_agree(run->context, TW_OK));
  if (tw_simulation_steps_left(simulation) > 0) TW_TRY(record_and_step(run));
  TW_TRY(finish(run, saved == TW_OK));
  return saved;
}

/* Bad initial fields, or a request to stop, must come to light before the earlier results are removed. */
static tw_status carry_out(run_state *run) {
  TW_TRY(tw_simulation_start(run->simulation));
  TW_TRY(tw_cut_prepare(&run->simulation->cut));
  if (!run->resumed) TW_TRY(tw_cut_look(&run->simulation->cut));
  run->pace = tw_pace_start(run->simulation);
  TW_TRY(tw_pace_decide(&run->pace, &run->next));
  if (run->next.stop) return stopped(run);
  TW_TRY(open_files(run));
  return step_to_end(run);
}

static tw_status load_checkpoint(run_state *run) {
  enum { CHECKPOINT, SUMMARY };
  bool holds[] = {tw_folder_holds(run->folder, TW_CHECKPOINT_NAME), tw_folder_holds(run->folder, TW_SUMMARY_NAME)};
  TW_TRY(tw_broadcast(run->context, holds, sizeof holds, 0));
  if (!holds[CHECKPOINT] && holds[SUMMARY])
    return TW_FAIL(run->context, TW_BAD_INPUT,
                   "cannot resume in %s: the run there ended without a checkpoint, as its case had no \"checkpoint\". "
                   "No file was changed; without --resume the run starts from time 0",
                   run->folder);
  if (!holds[CHECKPOINT]) {
    tw_note(run->context, "%s holds no checkpoint, so the run starts from time 0", run->folder);
    return TW_OK;
  }
  const tw_simulation *simulation = run->simulation;
  TW_TRY(tw_checkpoint_read(run->simulation, run->folder, &run->checkpoint));
  run->resumed = true;
  tw_note(run->context, "resuming at time %g%s, with %s%lld steps of %.4g to go", tw_simulation_time(simulation),
          tw_time_unit(simulation->scene.problem), roughly(simulation),
          (long long)(tw_least_steps_in_all(simulation) - tw_least_steps_taken(simulation)),
          simulation->scene.plan->dt / (double)tw_least_steps(simulation->scene.plan));
  return TW_OK;
}

tw_status tw_run_turn(tw_simulation *simulation, const tw_turn *turn) {
  run_state run = {simulation, simulation->scene.context, turn, turn->folder, .lock = -1};
  tw_status status = turn->resume ? load_checkpoint(&run) : TW_OK;
  if (status == TW_OK) status = carry_out(&run);
  tw_archive_close(&run.checkpoint);
  tw_outputs_discard(&simulation->outputs);
  if (run.lock >= 0) close(run.lock);
  return tw_agree(run.context, status);
}
