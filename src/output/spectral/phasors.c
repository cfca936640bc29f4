/* The whole field at some frequencies: a snapshot of its real and imaginary parts for each. */
#include "output/fields.h"
#include "output/spectral/monitor.h"

#include <float.h>

typedef struct {
  tw_monitor *monitor; /* of all elements, in the order of a sweep */
  int frequency;
  double complex *batch;
} phasor_state;

static tw_status prepare(tw_output *output) {
  const tw_scene *scene = output->scene;
  phasor_state *self;
  TW_NEW(output->pool, self, 1);
  output->state = self;
  TW_TRY(tw_monitor_create(output, false, tw_solver_element_order(scene->solver), scene->mesh->element_count,
                           &self->monitor));
  TW_NEW(output->pool, self->batch, (int64_t)tw_batch_capacity(scene) * self->monitor->values);
  return TW_OK;
}

static tw_status name_files(const tw_output *output, tw_pool *pool, tw_file_names *names) {
  for (int f = 0; f < output->request->frequencies.count; f++)
    TW_TRY(tw_file_names_add(pool, names, tw_snapshot_name(output, pool, f)));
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

static tw_status record(tw_output *output, const tw_instant *instant) {
  (void)instant;
  phasor_state *self = output->state;
  const tw_case_numbers *frequencies = &output->request->frequencies;
  for (self->frequency = 0; self->frequency < frequencies->count; self->frequency++)
    TW_TRY(tw_write_snapshot(
        output,
        &(tw_instant){.index = self->frequency, .time = frequencies->value[self->frequency], .time_digits = DBL_DIG},
        &(tw_field_source){2 * TW_FIELD_COUNT, read_parts, self}));
  return TW_OK;
}

const tw_output_kind tw_phasors_output = {
    .extension = "pvd",
    .header = tw_collection_header,
    .footer = tw_collection_footer,
    .spectral = true,
    .prepare = prepare,
    .name_files = name_files,
    .loudness = tw_monitors_loudness,
    .record = record,
    .keep = tw_monitors_keep,
};
