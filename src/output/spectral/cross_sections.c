/* The power that a structure takes from a plane wave, over the wave's intensity. */
#include "output/spectral/loss.h"
#include "output/spectral/radiation.h"

typedef struct {
  tw_radiator radiator;
  tw_loss loss;
} scatterer;

static tw_status prepare(tw_output *output) {
  scatterer *self;
  TW_NEW(output->pool, self, 1);
  output->state = self;
  TW_TRY(tw_radiator_create(output, &self->radiator));
  return tw_loss_create(output, &self->loss);
}

static tw_status find_backscatter(const tw_radiator *radiator, double *area) {
  const tw_scene *scene = radiator->enclosure.surface.scene;
  const double *direction = tw_solver_physics(scene->solver)->incident.wave->direction;
  double theta = atan2(hypot(direction[0], direction[1]), -direction[2]) * (180 / M_PI);
  double phi = atan2(-direction[1], -direction[0]) * (180 / M_PI);
  double complex far[2];
  TW_TRY(tw_radiate(radiator, (tw_case_numbers){.count = 1, .value = &theta},
                    (tw_case_numbers){.count = 1, .value = &phi}, &far));
  *area = tw_isotropic_square(scene->mesh->dimension, far);
  return TW_OK;
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  (void)instant;
  enum { SCATTERING, ABSORPTION, EXTINCTION, BACKSCATTER, OHMIC, COLUMNS };
  scatterer *self = output->state;
  tw_enclosure *enclosure = &self->radiator.enclosure;
  const tw_case_numbers frequencies = tw_output_frequencies(output);
  const double per_power = enclosure->copies * 2 * enclosure->impedance * output->scene->problem->units.impedance;
  TW_TRY(tw_loss_read(&self->loss));
  for (int f = 0; f < frequencies.count; f++) {
    double row[COLUMNS], leaving = -self->loss.by_flux[f], scattered;
    TW_TRY(tw_surface_read(&enclosure->surface, f));
    if (output->request->through) TW_TRY(tw_surface_power(&enclosure->surface, &leaving));
    tw_radiator_take(&self->radiator);
    TW_TRY(tw_radiated_power(&self->radiator, &scattered));
    TW_TRY(find_backscatter(&self->radiator, &row[BACKSCATTER]));
    row[SCATTERING] = per_power * scattered;
    row[ABSORPTION] = -per_power * leaving;
    row[EXTINCTION] = row[SCATTERING] + row[ABSORPTION];
    row[OHMIC] = per_power * self->loss.ohmic[f];
    tw_write_row(output, frequencies.value[f], row, COLUMNS);
  }
  return TW_OK;
}

const tw_output_kind tw_cross_sections_output = {
    .extension = "csv",
    .header = "frequency,scattering,absorption,extinction,backscatter,ohmic_absorption\n",
    .spectral = true,
    .prepare = prepare,
    .loudness = tw_monitors_loudness,
    .record = record,
    .keep = tw_monitors_keep,
};
