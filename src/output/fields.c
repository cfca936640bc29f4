/* Snapshots of the fields, NAME_0000.vtu and so on, and the collection NAME.pvd that gives their times; or the
 * phasors at some frequencies, in files of the same names. */
#include "output/spectral/monitor.h"
#include "output/vtu.h"

#include <float.h>
#include <string.h>

static const char header[] = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
static const char footer[] = "  </Collection>\n</VTKFile>\n";

static char *snapshot_name(const tw_output *output, tw_pool *pool, int64_t index) {
  return tw_pool_printf(pool, "%s_%04d.vtu", output->request->name, (int)index);
}

static void write_xml_text(tw_file *file, const char *text) {
  for (; *text; text++) tw_file_printf(file, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
}

static tw_status approach(tw_output *output, const tw_instant *instant) {
  return tw_solver_expect(output->scene->solver, NULL, 0, instant->delay);
}

static tw_status write_snapshot(tw_output *output, const tw_instant *instant, const tw_field_source *phasors) {
  char *name = snapshot_name(output, output->pool, instant->index);
  if (!name) return TW_NO_MEMORY;
  TW_TRY(tw_vtu_write(output->scene, instant, phasors, output->folder, name));
  tw_file_printf(&output->file, "    <DataSet timestep=\"%.*g\" file=\"", instant->time_digits, instant->time);
  write_xml_text(&output->file, name);
  tw_file_printf(&output->file, "\"/>\n");
  tw_pool_release(output->pool, name);
  return TW_OK;
}

static tw_status record(tw_output *output, const tw_instant *instant) { return write_snapshot(output, instant, NULL); }

const tw_output_kind tw_fields_output = {
    .extension = "pvd",
    .header = header,
    .footer = footer,
    .record_file = snapshot_name,
    .approach = approach,
    .record = record,
    .keep = tw_keep_nothing,
};

/* ---- At frequencies ---- */

typedef struct {
  tw_monitor *monitor; /* of all elements, in the order of a sweep */
  int frequency;
  double complex *batch;
} phasor_state;

static tw_status prepare_phasors(tw_output *output) {
  const tw_scene *scene = output->scene;
  phasor_state *self;
  TW_NEW(output->pool, self, 1);
  output->state = self;
  TW_TRY(tw_monitor_create(output, false, tw_solver_element_order(scene->solver), scene->mesh->element_count,
                           &self->monitor));
  TW_NEW(output->pool, self->batch, (int64_t)tw_batch_capacity(scene) * self->monitor->values);
  return TW_OK;
}

static tw_status name_phasor_files(const tw_output *output, tw_pool *pool, tw_file_names *names) {
  for (int f = 0; f < output->request->frequencies.count; f++)
    TW_TRY(tw_file_names_add(pool, names, snapshot_name(output, pool, f)));
  return TW_OK;
}

static tw_status read_parts(const void *source, int64_t first, int count, double *parts) {
  const phasor_state *self = source;
  const int values = self->monitor->values;
  TW_TRY(tw_monitor_read(self->monitor, self->frequency, first, count, self->batch));
  for (int slot = 0; slot < count; slot++, parts += 2 * values)
    for (int i = 0; i < values; i++) {
      const double complex value =
          self->batch[slot * values + i] / (i < values / 2 ? 1 : self->monitor->scene->problem->units.impedance);
      parts[i] = creal(value);
      parts[values + i] = cimag(value);
    }
  return TW_OK;
}

static tw_status record_phasors(tw_output *output, const tw_instant *instant) {
  (void)instant;
  phasor_state *self = output->state;
  const tw_case_numbers *frequencies = &output->request->frequencies;
  for (self->frequency = 0; self->frequency < frequencies->count; self->frequency++)
    TW_TRY(write_snapshot(
        output,
        &(tw_instant){.index = self->frequency, .time = frequencies->value[self->frequency], .time_digits = DBL_DIG},
        &(tw_field_source){2 * TW_FIELD_COUNT, read_parts, self}));
  return TW_OK;
}

const tw_output_kind tw_phasors_output = {
    .extension = "pvd",
    .header = header,
    .footer = footer,
    .spectral = true,
    .prepare = prepare_phasors,
    .name_files = name_phasor_files,
    .loudness = tw_monitors_loudness,
    .record = record_phasors,
    .keep = tw_monitors_keep,
};
