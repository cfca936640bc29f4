/* A run drives the case's ports in turn. With several, each turn is a run of its own in the folder port1, port2, and so
 * on, and the S-parameters and the summary of all go above those. A resumed run goes through the finished turns again:
 * their last checkpoints give back their waves in one step at most. */
#include "base/comm.h"
#include "output/spectral/scattering.h"
#include "report/page.h"
#include "simulation/run.h"

#include <unistd.h>

typedef struct {
  tw_pool pool;
  tw_simulation *simulation;
  const tw_case *problem;
  const char *folder;
  int lock;
  bool resumed;
  json_t *summaries; /* owned; of the finished turns */
} all_turns;

static const char *folder_of_turn(all_turns *turns, int port) {
  return tw_path_within(&turns->pool, turns->folder, tw_turn_name(&turns->pool, port));
}

static const char *table_name(all_turns *turns, const tw_case_output *request) {
  return tw_pool_printf(&turns->pool, "%s.csv", request->name);
}

static tw_status begin_turn(void *user, bool resumed) {
  all_turns *turns = user;
  const tw_case *problem = turns->problem;
  if (turns->simulation->scene.port > 0) return TW_OK;
  tw_file_names names = {0};
  for (int port = 0; port < problem->port_count; port++)
    TW_TRY(tw_file_names_add(&turns->pool, &names, tw_turn_name(&turns->pool, port)));
  const int64_t kept = resumed ? names.count : 0;
  TW_TRY(tw_file_names_add(&turns->pool, &names, TW_SUMMARY_NAME));
  TW_TRY(tw_file_names_add(&turns->pool, &names, TW_PAGE_NAME));
  for (const tw_case_output *request = problem->outputs; request < problem->outputs + problem->output_count;
       request++) {
    if (request->type != TW_S_PARAMETERS) continue;
    TW_TRY(tw_file_names_add(&turns->pool, &names, table_name(turns, request)));
    TW_TRY(tw_file_names_add(&turns->pool, &names, tw_touchstone_name(&turns->pool, problem, request->name)));
  }
  turns->resumed = resumed;
  return tw_folder_claim(turns->pool.context, turns->folder, &names, kept, &turns->lock);
}

static tw_status take_turn(all_turns *turns, int port, bool resume) {
  tw_simulation *simulation = turns->simulation;
  tw_context *context = turns->pool.context;
  const int count = turns->problem->port_count;
  const tw_turn turn = {folder_of_turn(turns, port), resume, port + 1 < count, begin_turn, turns};
  if (!turn.folder) return TW_NO_MEMORY;
  tw_note(context, "driving port %d of %d", port + 1, count);
  if (port > 0) TW_TRY(tw_simulation_drive_port(simulation, port));
  const tw_status status = tw_run_turn(simulation, &turn);
  if (status == TW_STOPPED)
    return TW_FAIL(context, status, "in the turn of port %d of %d, %s", port + 1, count, tw_context_error(context));
  TW_TRY(status);
  if (json_array_append(turns->summaries, simulation->summary) == 0) return TW_OK;
  return TW_FAIL(context, TW_NO_MEMORY, "out of memory while making the summary");
}

static tw_status write_s_parameters(all_turns *turns, const tw_case_output *request) {
  const char *name = table_name(turns, request);
  if (!name) return TW_NO_MEMORY;
  tw_file table;
  TW_TRY(tw_file_open(turns->pool.context, turns->folder, name, &table));
  const tw_status status = tw_write_scattering(&turns->simulation->scene, request->name, &table, turns->folder);
  if (status == TW_OK) return tw_file_commit(&table);
  tw_file_discard(&table);
  return status;
}

/* The last turn's summary, with the work and the time of all. */
static json_t *sum_up(const all_turns *turns) {
  static const char *const summed[] = {"steps", "element_updates", "setup_seconds", "stepping_seconds",
                                       "total_seconds"};
  json_t *whole = json_copy(turns->simulation->summary);
  for (size_t k = 0; k < sizeof summed / sizeof *summed; k++) {
    double sum = 0;
    for (size_t i = 0; i < json_array_size(turns->summaries); i++)
      sum += json_number_value(json_object_get(json_array_get(turns->summaries, i), summed[k]));
    json_t *value = json_is_integer(json_object_get(whole, summed[k])) ? json_integer((json_int_t)sum) : json_real(sum);
    whole = tw_json_merge(whole, json_pack("{so}", summed[k], value));
  }
  return tw_json_merge(whole, json_pack("{si}", "turns", turns->problem->port_count));
}

/* Those that the case did not ask for were only there in case a later turn was stopped. */
static tw_status remove_checkpoints(all_turns *turns) {
  if (turns->resumed || turns->problem->checkpoint_seconds > 0) return TW_OK;
  for (int port = 0; port < turns->problem->port_count; port++) {
    const char *folder = folder_of_turn(turns, port);
    const char *path = folder ? tw_path_within(&turns->pool, folder, TW_CHECKPOINT_NAME) : NULL;
    if (!path) return TW_NO_MEMORY;
    unlink(path);
  }
  return TW_OK;
}

static tw_status take_turns(all_turns *turns, bool resume) {
  const tw_case *problem = turns->problem;
  const bool writes = tw_rank(turns->pool.context) == 0;
  for (int port = 0; port < problem->port_count; port++) TW_TRY(take_turn(turns, port, resume));
  for (int i = 0; writes && i < problem->output_count; i++)
    if (problem->outputs[i].type == TW_S_PARAMETERS) TW_TRY(write_s_parameters(turns, &problem->outputs[i]));
  json_t *whole = sum_up(turns);
  if (!whole) return TW_FAIL(turns->pool.context, TW_NO_MEMORY, "out of memory while making the summary");
  json_decref(turns->simulation->summary);
  turns->simulation->summary = whole;
  TW_TRY(tw_write_summary(turns->simulation, turns->folder, true));
  return writes ? remove_checkpoints(turns) : TW_OK;
}

static tw_status run_in(tw_simulation *simulation, const char *folder, bool resume) {
  const tw_scene *scene = &simulation->scene;
  if (scene->port > 0 ||
      (resume ? simulation->started || simulation->failed_to_start : tw_simulation_step(simulation) > 0))
    return TW_FAIL(scene->context, TW_BAD_INPUT, "this simulation has already %s; create a new one for a run",
                   resume ? "made its fields" : "stepped");
  all_turns turns = {{.context = scene->context}, simulation, scene->problem, folder, -1, .summaries = json_array()};
  tw_skip_repeated_warnings(scene->context, true, simulation->first_warning);
  const tw_status status = scene->problem->port_count > 1
                               ? take_turns(&turns, resume)
                               : tw_run_turn(simulation, &(tw_turn){.folder = folder, .resume = resume});
  tw_skip_repeated_warnings(scene->context, false, 0);
  if (turns.lock >= 0) close(turns.lock);
  json_decref(turns.summaries);
  tw_pool_free(&turns.pool);
  return tw_agree(scene->context, status);
}

tw_status tw_simulation_run(tw_simulation *simulation, const char *folder) { return run_in(simulation, folder, false); }

tw_status tw_simulation_resume(tw_simulation *simulation, const char *folder) {
  return run_in(simulation, folder, true);
}
