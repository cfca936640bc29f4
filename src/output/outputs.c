#include "output/outputs.h"

#include "base/comm.h"
#include "output/kind.h"
#include "output/spectral/monitor.h"

#include <math.h>

enum { MOST_ROWS = 100000000, MOST_FILES = 10000 };

static const tw_output_kind *const kinds[] = {
    [TW_PROBE] = &tw_probe_output,
    [TW_ENERGY] = &tw_energy_output,
    [TW_ERROR] = &tw_error_output,
    [TW_FIELDS] = &tw_fields_output,
    [TW_RESONANCES] = &tw_resonances_output,
    [TW_CROSS_SECTIONS] = &tw_cross_sections_output,
    [TW_FAR_FIELD] = &tw_far_field_output,
    [TW_FLUX] = &tw_flux_output,
    [TW_TRANSMISSION] = &tw_transmission_output,
    [TW_S_PARAMETERS] = &tw_s_parameters_output,
};

static const tw_output_kind *kind_of(const tw_case_output *request) {
  if (request->type == TW_PROBE && request->frequencies.count) return &tw_point_phasors_output;
  return request->type == TW_FIELDS && request->frequencies.count ? &tw_phasors_output : kinds[request->type];
}

static int most_items(const tw_output *output) { return output->kind->record_file ? MOST_FILES : MOST_ROWS; }
static const char *item_name(const tw_output *output) { return output->kind->record_file ? "files" : "rows"; }

static tw_status schedule(tw_output *output) {
  const tw_scene *scene = output->scene;
  const tw_case_output *request = output->request;
  const double stride = request->every == 0 && output->kind->stride ? output->kind->stride(output) : 0;
  const double rows = (double)output->rows_per_record;
  output->schedule =
      (tw_schedule){scene, request->every, stride, rows > 0 ? floor(most_items(output) / rows) : INFINITY};
  const double length = tw_schedule_length(&output->schedule, scene->times.likely_end);
  if (length <= output->schedule.most) return TW_OK;
  return TW_FAIL(scene->context, TW_BAD_INPUT,
                 "%s: the output \"%s\" would write %.9g %s, and the limit is %d; give it %s", request->place,
                 request->name, length * rows, item_name(output), most_items(output),
                 request->frequencies.count ? "fewer \"frequencies\"" : "a longer \"every\"");
}

tw_status tw_outputs_prepare(tw_pool *pool, tw_scene *scene, tw_outputs *outputs) {
  tw_scene_find_times(scene);
  TW_NEW(pool, outputs->output, scene->problem->output_count);
  outputs->count = scene->problem->output_count;
  for (int i = 0; i < outputs->count; i++) {
    const tw_case_output *request = &scene->problem->outputs[i];
    tw_output *output = &outputs->output[i];
    *output =
        (tw_output){.kind = kind_of(request), .request = request, .scene = scene, .pool = pool, .rows_per_record = 1};
    output->file_name = tw_pool_printf(pool, "%s.%s", request->name, output->kind->extension);
    if (!output->file_name) return TW_NO_MEMORY;
    if (output->kind->prepare) TW_TRY(output->kind->prepare(output));
    TW_TRY(schedule(output));
  }
  return TW_OK;
}

static tw_status name_records(const tw_output *output, int64_t from, int64_t to, tw_pool *pool, tw_file_names *names) {
  for (int64_t index = from; output->kind->record_file && index < to; index++)
    TW_TRY(tw_file_names_add(pool, names, output->kind->record_file(output, pool, index)));
  return TW_OK;
}

tw_status tw_outputs_name_done(const tw_outputs *outputs, tw_pool *pool, tw_file_names *names) {
  for (int i = 0; i < outputs->count; i++)
    TW_TRY(name_records(&outputs->output[i], 0, outputs->output[i].next_instant, pool, names));
  return TW_OK;
}

tw_status tw_outputs_name_pending(const tw_outputs *outputs, tw_pool *pool, tw_file_names *names) {
  for (int i = 0; i < outputs->count; i++) {
    const tw_output *output = &outputs->output[i];
    TW_TRY(tw_file_names_add(pool, names, output->file_name));
    TW_TRY(name_records(output, output->next_instant, tw_schedule_count(&output->schedule), pool, names));
    if (output->kind->name_files) TW_TRY(output->kind->name_files(output, pool, names));
  }
  return TW_OK;
}

tw_status tw_keep_nothing(tw_output *output, tw_archive *archive) {
  (void)output, (void)archive;
  return TW_OK;
}

static tw_status enter_group(const tw_output *output, tw_archive *archive) {
  archive->group = tw_pool_printf(&archive->pool, "outputs/%s/", output->request->name);
  return archive->group ? TW_OK : TW_NO_MEMORY;
}

static tw_status keep_main_file(tw_output *output, tw_archive *archive) {
  TW_TRY(enter_group(output, archive));
  return tw_archive_file(archive, "text", &output->file);
}

/* Another end time gives another number of steps, and with it perhaps another stride. */
static tw_status reschedule(tw_output *output) {
  TW_TRY(schedule(output));
  const double stride = output->schedule.stride, step = (double)tw_solver_step(output->scene->solver);
  if (stride > 0) output->next_instant = (int64_t)fmin(ceil(step / stride), output->schedule.most - 1);
  if (output->next_instant >= 0 && output->next_instant < tw_schedule_count(&output->schedule)) return TW_OK;
  return TW_FAIL(output->scene->context, TW_BAD_INPUT, "its output \"%s\" is past the end time", output->request->name);
}

tw_status tw_outputs_keep(tw_outputs *outputs, tw_archive *archive) {
  for (int i = 0; i < outputs->count; i++) {
    tw_output *output = &outputs->output[i];
    TW_TRY(keep_main_file(output, archive));
    TW_TRY(tw_archive_numbers(archive, "next", TW_INTEGERS, 1, &output->next_instant));
    if (output->kind->loudness) TW_TRY(tw_keep_hearing(&output->hearing, archive));
    TW_TRY(output->kind->keep(output, archive));
    if (archive->reading) TW_TRY(reschedule(output));
  }
  archive->group = "";
  return TW_OK;
}

tw_status tw_outputs_open(tw_outputs *outputs, const char *folder, tw_archive *checkpoint) {
  for (int i = 0; i < outputs->count; i++) {
    tw_output *output = &outputs->output[i];
    tw_context *context = output->scene->context;
    output->folder = folder;
    output->due_step = 0;
    if (tw_rank(context) == 0) TW_TRY(tw_file_open(context, folder, output->file_name, &output->file));
    if (checkpoint) {
      TW_TRY(keep_main_file(output, checkpoint));
    } else {
      output->next_instant = 0;
      if (output->kind->header) tw_file_printf(&output->file, "%s", output->kind->header);
    }
  }
  return TW_OK;
}

int64_t tw_outputs_due_step(const tw_outputs *outputs) {
  int64_t step = INT64_MAX;
  for (int i = 0; i < outputs->count; i++)
    if (outputs->output[i].due_step < step) step = outputs->output[i].due_step;
  return step;
}

static tw_status commit(tw_output *output) {
  output->due_step = INT64_MAX;
  if (output->kind->footer) tw_file_printf(&output->file, "%s", output->kind->footer);
  return tw_file_commit(&output->file);
}

static tw_instant next_instant(const tw_output *output) {
  return tw_schedule_instant(&output->schedule, output->next_instant);
}

static tw_status record_next(tw_output *output, tw_instant instant) {
  if (instant.step < tw_solver_step(output->scene->solver)) instant.delay -= output->scene->plan->dt;
  if (output->rings) TW_TRY(tw_monitors_complete(output));
  TW_TRY(output->kind->record(output, &instant));
  output->next_instant++;
  return tw_file_status(&output->file);
}

static tw_status record_passed(tw_output *output, int64_t step) {
  while (next_instant(output).step < step) TW_TRY(record_next(output, next_instant(output)));
  return TW_OK;
}

static tw_status approach_all(tw_output *output, int64_t step) {
  output->due_step = step + 1;
  for (int64_t index = output->next_instant;; index++) {
    const tw_instant instant = tw_schedule_instant(&output->schedule, index);
    if (instant.step > step) return TW_OK;
    TW_TRY(output->kind->approach(output, &instant));
  }
}

static tw_status record_due(tw_output *output, int64_t step) {
  const tw_plan *plan = output->scene->plan;
  const bool looks_ahead = plan->levels == 1 && !output->kind->interpolates;
  while (output->next_instant < tw_schedule_count(&output->schedule)) {
    const tw_instant instant = next_instant(output);
    output->due_step = instant.step;
    if (instant.step > step) return TW_OK;
    if (instant.delay > 0 && !looks_ahead) return approach_all(output, step);
    TW_TRY(record_next(output, instant));
  }
  if (tw_schedule_length(&output->schedule, plan->end) > output->schedule.most)
    tw_warn(output->scene->context,
            "%s: the output \"%s\" reached the limit of %d %s, and lacks the later times but for the end; give it a "
            "longer \"every\"",
            output->request->place, output->request->name, most_items(output), item_name(output));
  return commit(output);
}

/* The rest go on after one fails: a last snapshot that does not fit on the disk should not cost a long run's tables. */
static tw_status record_each(tw_outputs *outputs, tw_status (*record)(tw_output *output, int64_t step)) {
  tw_status failure = TW_OK;
  for (int i = 0; i < outputs->count; i++) {
    tw_output *output = &outputs->output[i];
    tw_context *context = output->scene->context;
    const int64_t step = tw_solver_step(output->scene->solver);
    if (output->due_step > step && step < output->scene->plan->steps) continue;
    if (failure != TW_OK) TW_TRY(tw_agree(context, TW_OK)); /* the ranks are at work again */
    const tw_status status = tw_agree(context, record(output, step));
    if (status != TW_OK) failure = status;
  }
  return failure;
}

tw_status tw_outputs_catch_up(tw_outputs *outputs) { return record_each(outputs, record_passed); }
tw_status tw_outputs_record(tw_outputs *outputs) { return record_each(outputs, record_due); }

tw_status tw_outputs_commit(tw_outputs *outputs) {
  for (int i = 0; i < outputs->count; i++)
    if (outputs->output[i].next_instant > 0 && outputs->output[i].rows_per_record) TW_TRY(commit(&outputs->output[i]));
  return TW_OK;
}

void tw_outputs_discard(tw_outputs *outputs) {
  for (int i = 0; i < outputs->count; i++) tw_file_discard(&outputs->output[i].file);
}
