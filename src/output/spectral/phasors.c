/* The whole field at some frequencies: a snapshot of its real and imaginary parts for each. */
#include "basis/bernstein.h"
#include "output/fields.h"
#include "output/spectral/monitor.h"

#include <float.h>

typedef struct {
  tw_monitor *monitor; /* of all elements */
  int frequency;
} phasor_state;

static tw_status prepare(tw_output *output) {
  const tw_scene *scene = output->scene;
  phasor_state *self;
  TW_NEW(output->pool, self, 1);
  output->state = self;
  int64_t *elements;
  TW_NEW(output->pool, elements, scene->mesh->element_count);
  for (int64_t i = 0; i < scene->mesh->element_count; i++) elements[i] = i;
  return tw_monitor_create(output, false, elements, scene->mesh->element_count, &self->monitor);
}

static tw_status name_files(const tw_output *output, tw_pool *pool, tw_file_names *names) {
  for (int f = 0; f < output->request->frequencies.count; f++)
    TW_TRY(tw_file_names_add(pool, names, tw_snapshot_name(output, pool, f)));
  return TW_OK;
}

static tw_status read_parts(const void *source, const int64_t *elements, int count, double *parts) {
  const phasor_state *self = source;
  const int values = self->monitor->values;
  for (int slot = 0; slot < count; slot++, parts += (ptrdiff_t)2 * values) {
    double complex fields[TW_FIELD_COUNT * TW_MAX_COEFFICIENTS];
    TW_TRY(tw_monitor_read(self->monitor, self->frequency, elements[slot], 1, fields));
    for (int i = 0; i < values; i++) {
      const double impedance = i < values / 2 ? 1 : self->monitor->scene->problem->units.impedance;
      parts[i] = creal(fields[i]) / impedance;
      parts[values + i] = cimag(fields[i]) / impedance;
    }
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
