#include "simulation/checkpoint.h"

#include "base/comm.h"
#include "case/identity.h"
#include "output/saved_fields.h"
#include "simulation/fingerprint.h"

/* Goes up when an array is removed or changes its meaning. */
enum { CHECKPOINT_FORMAT = 1 };

static tw_status keep_format(tw_context *context, tw_archive *archive) {
  int64_t format = CHECKPOINT_FORMAT;
  const char *version = tw_version();
  TW_TRY(tw_archive_numbers(archive, "format", TW_INTEGERS, 1, &format));
  TW_TRY(tw_archive_text(archive, "version", &version));
  if (format == CHECKPOINT_FORMAT) return TW_OK;
  return TW_FAIL(context, TW_BAD_INPUT, "it has format %lld, from tetwave %.40s, and tetwave %s reads format %d",
                 (long long)format, version, tw_version(), CHECKPOINT_FORMAT);
}

static tw_status keep_case(const tw_scene *scene, tw_archive *archive) {
  const char *identity = scene->problem->identity;
  TW_TRY(tw_archive_text(archive, "case", &identity));
  if (!archive->reading) return TW_OK;
  const tw_status status = tw_check_identity(scene->context, scene->problem, identity);
  if (status != TW_BAD_INPUT) return status;
  return TW_FAIL(scene->context, status, "it is from another case: %s", tw_context_error(scene->context));
}

static tw_status keep_mesh(tw_simulation *simulation, tw_archive *archive) {
  tw_context *context = simulation->scene.context;
  const tw_mesh *mesh = simulation->scene.mesh;
  if (!simulation->mesh_fingerprint) TW_TRY(tw_mesh_fingerprint(context, mesh, &simulation->mesh_fingerprint));
  int64_t elements = mesh->total.elements, fingerprint = simulation->mesh_fingerprint;
  TW_TRY(tw_archive_numbers(archive, "mesh/elements", TW_INTEGERS, 1, &elements));
  TW_TRY(tw_archive_numbers(archive, "mesh/fingerprint", TW_INTEGERS, 1, &fingerprint));
  if (elements != mesh->total.elements)
    return TW_FAIL(context, TW_BAD_INPUT, "it is from another mesh: it has %lld elements, where %s has %lld",
                   (long long)elements, mesh->name, (long long)mesh->total.elements);
  if (fingerprint != simulation->mesh_fingerprint)
    return TW_FAIL(context, TW_BAD_INPUT,
                   "it is from another mesh: %s has as many elements, but their positions, order or groups differ",
                   mesh->name);
  return TW_OK;
}

static tw_status keep_moment(const tw_simulation *simulation, tw_archive *archive) {
  const tw_scene *scene = &simulation->scene;
  tw_moment moment = {0};
  if (!archive->reading) {
    moment = tw_solver_moment(scene->solver);
    moment.time = tw_simulation_time(simulation);
  }
  TW_TRY(tw_archive_numbers(archive, "step", TW_INTEGERS, 1, &moment.step));
  TW_TRY(tw_archive_numbers(archive, "time", TW_DOUBLES, 1, &moment.time));
  TW_TRY(tw_archive_numbers(archive, "dt", TW_DOUBLES, 1, &moment.dt));
  TW_TRY(tw_archive_numbers(archive, "fields/length_scale", TW_DOUBLES, 1, &moment.length_scale));
  TW_TRY(tw_archive_numbers(archive, "fields/field_scale", TW_DOUBLES, 1, &moment.field_scale));
  if (!archive->reading) return TW_OK;
  if (!(moment.dt > 0 && isfinite(moment.dt))) return TW_FAIL(scene->context, TW_BAD_INPUT, "its step is damaged");
  if (scene->problem->time.end > 0 && moment.time > scene->problem->time.end)
    return TW_FAIL(scene->context, TW_BAD_INPUT, "it is at time %.15g%s, past the end time %.15g%s that %s gives",
                   moment.time, tw_time_unit(scene->problem), scene->problem->time.end, tw_time_unit(scene->problem),
                   scene->problem->time.place);
  return tw_solver_resume(scene->solver, &moment);
}

static tw_status keep_history(tw_simulation *simulation, tw_archive *archive) {
  double total_seconds = tw_seconds() - simulation->created_at;
  TW_TRY(tw_archive_numbers(archive, "energy_start", TW_DOUBLES, 1, &simulation->energy_start));
  TW_TRY(tw_archive_numbers(archive, "energy_given", TW_DOUBLES, 1, &simulation->energy_given));
  TW_TRY(tw_archive_numbers(archive, "energy_given_at", TW_DOUBLES, 1, &simulation->energy_given_at));
  TW_TRY(tw_archive_numbers(archive, "stepping_seconds", TW_DOUBLES, 1, &simulation->stepping_seconds));
  TW_TRY(tw_archive_numbers(archive, "total_seconds", TW_DOUBLES, 1, &total_seconds));
  if (archive->reading) simulation->created_at -= total_seconds;
  return TW_OK;
}

/* Both writes and reads. */
static tw_status keep_run(tw_simulation *simulation, tw_archive *archive) {
  tw_scene *scene = &simulation->scene;
  TW_TRY(keep_format(scene->context, archive));
  TW_TRY(keep_case(scene, archive));
  TW_TRY(keep_mesh(simulation, archive));
  TW_TRY(keep_moment(simulation, archive));
  TW_TRY(keep_history(simulation, archive));
  TW_TRY(tw_keep_fields(scene, archive));
  if (archive->reading) TW_TRY(tw_solver_restored(scene->solver));
  TW_TRY(tw_outputs_keep(&simulation->outputs, archive));
  TW_TRY(tw_cut_keep(&simulation->cut, archive));
  return tw_ending_keep(&simulation->ending, archive);
}

/* A resumed run does not write these again, so they must reach the disk before the checkpoint does. */
static tw_status sync_done_files(const tw_simulation *simulation, const char *folder, tw_pool *pool) {
  tw_file_names done = {0};
  if (tw_rank(pool->context) == 0) TW_TRY(tw_outputs_name_done(&simulation->outputs, pool, &done));
  for (int64_t i = 0; i < done.count; i++) TW_TRY(tw_file_sync(pool->context, folder, done.name[i]));
  return TW_OK;
}

static tw_status write_archive(tw_simulation *simulation, const char *folder, tw_archive *archive) {
  TW_TRY(tw_archive_create(simulation->scene.context, folder, TW_CHECKPOINT_NAME, archive));
  TW_TRY(keep_run(simulation, archive));
  TW_TRY(sync_done_files(simulation, folder, &archive->pool));
  return tw_archive_commit(archive);
}

tw_status tw_checkpoint_write(tw_simulation *simulation, const char *folder) {
  tw_archive archive;
  const tw_status status = write_archive(simulation, folder, &archive);
  tw_archive_close(&archive);
  return tw_agree(simulation->scene.context, status);
}

tw_status tw_checkpoint_read(tw_simulation *simulation, const char *folder, tw_archive *archive) {
  tw_context *context = simulation->scene.context;
  const double began = tw_seconds();
  char path[PATH_MAX + sizeof TW_CHECKPOINT_NAME];
  snprintf(path, sizeof path, "%s/%s", folder, TW_CHECKPOINT_NAME);
  tw_status status = tw_archive_open(context, path, archive);
  if (status == TW_OK) status = keep_run(simulation, archive);
  status = tw_simulation_note_start(simulation, began, status);
  if (status != TW_BAD_INPUT) return status;
  return TW_FAIL(context, status,
                 "cannot resume from %s: %s. No file was changed; without --resume the run starts from time 0", path,
                 tw_context_error(context));
}
