#include "output/spectral/monitor.h"

#include "basis/bernstein.h"

tw_case_numbers tw_output_frequencies(const tw_output *output) {
  const tw_case_band *band = &output->scene->problem->band;
  return output->request->frequencies.count ? output->request->frequencies
                                            : (tw_case_numbers){.count = band->count, .value = band->frequency};
}

tw_status tw_monitor_create(tw_output *output, bool on_faces, const int64_t *items, int64_t count,
                            tw_monitor **monitor) {
  const tw_scene *scene = output->scene;
  const int on_a_face = tw_coefficient_count(scene->mesh->dimension - 1, scene->problem->order);
  TW_NEW(output->pool, *monitor, 1);
  tw_monitor *self = *monitor;
  *self =
      (tw_monitor){output->monitors,
                   scene,
                   on_faces,
                   count,
                   items,
                   tw_output_frequencies(output),
                   .values = on_faces ? TW_TANGENTIAL_FIELDS * on_a_face : TW_FIELD_COUNT * scene->plan->coefficients};
  output->monitors = self;
  return tw_spectra_create(scene->solver, on_faces, items, count, self->frequencies.value, self->frequencies.count,
                           &self->spectra);
}

tw_status tw_monitor_read(const tw_monitor *monitor, int frequency, int64_t first, int64_t count,
                          double complex *values) {
  if (!count) return TW_OK;
  const tw_case *problem = monitor->scene->problem;
  const tw_physics *physics = tw_solver_physics(monitor->scene->solver);
  const double complex for_e = 1 / tw_source_spectrum(problem, physics, monitor->frequencies.value[frequency]);
  const double complex scale[2] = {for_e, for_e * problem->units.impedance};
  TW_TRY(tw_spectra_read(monitor->spectra, frequency, first, count, values));
  const int size = monitor->values / 2;
#pragma omp parallel for num_threads(monitor->scene->plan->threads) schedule(static) if (count >= 64)
  for (int64_t half = 0; half < 2 * count; half++)
    for (int i = 0; i < size; i++) values[half * size + i] *= scale[half % 2];
  return TW_OK;
}

double tw_power_unit(const tw_scene *scene) {
  const tw_units *units = &scene->problem->units;
  return pow(units->length, scene->mesh->dimension - 1) / units->impedance;
}

void tw_write_row(tw_output *output, double frequency, const double *values, int count) {
  tw_file_printf(&output->file, "%.15g", frequency);
  for (int i = 0; i < count; i++) tw_file_printf(&output->file, ",%.12g", values[i] + 0.0); /* no "-0" */
  tw_file_write(&output->file, "\n", 1);
}

tw_status tw_monitors_complete(tw_output *output) {
  for (const tw_monitor *monitor = output->monitors; monitor; monitor = monitor->next)
    TW_TRY(tw_spectra_complete(monitor->spectra));
  return TW_OK;
}

/* A pulse that runs to and fro in a volume is an echo only on its faces, so those speak for an output that has any. */
tw_status tw_monitors_loudness(tw_output *output, double *loudness) {
  bool has_faces = false;
  for (const tw_monitor *monitor = output->monitors; monitor; monitor = monitor->next) has_faces |= monitor->on_faces;
  *loudness = 0;
  for (const tw_monitor *monitor = output->monitors; monitor; monitor = monitor->next) {
    double part = 0;
    if (monitor->on_faces == has_faces) TW_TRY(tw_spectra_loudness(monitor->spectra, &part));
    *loudness += part;
  }
  return TW_OK;
}
