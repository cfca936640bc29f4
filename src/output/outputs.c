#include "output/outputs.h"

#include "output/kind.h"

#include <math.h>

static const tw_output_kind *const kinds[] = {
    [TW_PROBE] = &tw_probe_output,
    [TW_ENERGY] = &tw_energy_output,
    [TW_ERROR] = &tw_error_output,
    [TW_FIELDS] = &tw_fields_output,
};

double tw_default_interval(const tw_plan *plan, double least_steps, double most_steps) {
  return fmin(fmax(round((double)plan->steps / 100), least_steps), most_steps) * plan->dt;
}

tw_status tw_output_schedule(tw_output *output, double default_every, int64_t items_each, int64_t most_items,
                             const char *items) {
  const tw_scene *scene = output->scene;
  const tw_case_output *request = output->request;
  output->schedule = (tw_schedule){request->every > 0 ? request->every : default_every, scene->problem->time.end,
                                   scene->plan->dt, scene->plan->steps};
  const double length = tw_schedule_length(&output->schedule);
  if (length * (double)items_each > (double)most_items)
    return TW_FAIL(scene->context, TW_BAD_INPUT,
                   "%s: the output \"%s\" would write %.9g %s, and the limit is %lld; give it a longer \"every\"",
                   request->place, request->name, length * (double)items_each, items, (long long)most_items);
  output->moment_count = (int64_t)length;
  return TW_OK;
}

tw_status tw_outputs_prepare(tw_pool *pool, tw_scene *scene, tw_outputs *outputs) {
  TW_NEW(pool, outputs->output, scene->problem->output_count);
  outputs->count = scene->problem->output_count;
  for (int i = 0; i < outputs->count; i++) {
    const tw_case_output *request = &scene->problem->outputs[i];
    tw_output *output = &outputs->output[i];
    *output = (tw_output){.kind = kinds[request->type], .request = request, .scene = scene, .pool = pool};
    output->file_name = tw_pool_printf(pool, "%s.%s", request->name, output->kind->extension);
    if (!output->file_name) return TW_NO_MEMORY;
    TW_TRY(output->kind->prepare(output));
  }
  return TW_OK;
}

tw_status tw_outputs_name_files(const tw_outputs *outputs, tw_pool *pool, tw_file_names *names) {
  for (int i = 0; i < outputs->count; i++) {
    const tw_output *output = &outputs->output[i];
    TW_TRY(tw_file_names_add(pool, names, output->file_name));
    if (output->kind->name_files) TW_TRY(output->kind->name_files(output, pool, names));
  }
  return TW_OK;
}

tw_status tw_outputs_open(tw_outputs *outputs, const char *folder) {
  for (int i = 0; i < outputs->count; i++) {
    tw_output *output = &outputs->output[i];
    output->folder = folder;
    output->next_moment = output->due_step = 0;
    TW_TRY(tw_file_open(output->scene->context, folder, output->file_name, &output->file));
    tw_file_printf(&output->file, "%s", output->kind->header);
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

static tw_status record_if_due(tw_output *output) {
  const int64_t step = tw_solver_step(output->scene->solver);
  if (output->due_step > step) return TW_OK;
  for (; output->next_moment < output->moment_count; output->next_moment++) {
    const tw_moment moment = tw_schedule_moment(&output->schedule, output->next_moment);
    if (moment.step > step) {
      output->due_step = moment.step;
      return TW_OK;
    }
    if (output->kind->approach && moment.step == step && moment.delay > 0) {
      output->due_step = step + 1;
      return output->kind->approach(output);
    }
    TW_TRY(output->kind->record(output, &moment));
    TW_TRY(tw_file_status(&output->file));
  }
  return commit(output);
}

/* The rest go on after one fails: a last snapshot that does not fit on the disk should not cost a long run's tables. */
tw_status tw_outputs_record(tw_outputs *outputs) {
  tw_status failure = TW_OK;
  for (int i = 0; i < outputs->count; i++) {
    const tw_status status = record_if_due(&outputs->output[i]);
    if (status != TW_OK) failure = status;
  }
  return failure;
}

tw_status tw_outputs_commit(tw_outputs *outputs) {
  for (int i = 0; i < outputs->count; i++)
    if (outputs->output[i].file.stream && outputs->output[i].next_moment > 0) TW_TRY(commit(&outputs->output[i]));
  return TW_OK;
}

void tw_outputs_discard(tw_outputs *outputs) {
  for (int i = 0; i < outputs->count; i++) tw_file_discard(&outputs->output[i].file);
}
