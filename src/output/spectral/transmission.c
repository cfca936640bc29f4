/* The shares of a guided plane wave's power that come back, pass and are absorbed. The first two are whole fluxes, so
 * they hold every order of diffraction, in whatever medium. */
#include "base/comm.h"
#include "mesh/geometry.h"
#include "output/spectral/enclosure.h"
#include "output/spectral/loss.h"

enum { ENTRY, EXIT, ENDS };

typedef struct {
  tw_surface end[ENDS];
  tw_loss loss;
  double incident_power;
} cell;

static tw_status find_ends(tw_output *output, const tw_plane_wave *wave, cell *self) {
  tw_sides outer = {0}, end[ENDS] = {{0}};
  TW_TRY(tw_outer_sides(output->pool, output->scene, &outer));
  for (int64_t i = 0; i < outer.count; i++) {
    const tw_flat_side flat = tw_flatten_side(output->scene->mesh, outer.item[i].side);
    const int which = tw_dot(flat.outward, wave->direction) < 0 ? ENTRY : EXIT;
    TW_TRY(tw_sides_add(output->pool, &end[which], outer.item[i].side, 1));
  }
  TW_TRY(tw_surface_create(output, end[ENTRY], &self->end[ENTRY]));
  return tw_surface_create(output, end[EXIT], &self->end[EXIT]);
}

static tw_status prepare(tw_output *output) {
  const tw_incident *incident = &tw_solver_physics(output->scene->solver)->incident;
  if (!incident->wave->guided)
    return TW_FAIL(output->scene->context, TW_BAD_INPUT,
                   "%s: transmission needs a cell that the plane wave crosses from end to end; make the other sides "
                   "\"periodic\", or use cross_sections for a single structure",
                   output->request->place);
  cell *self;
  TW_NEW(output->pool, self, 1);
  output->state = self;
  TW_TRY(find_ends(output, incident->wave, self));
  const tw_surface *entry = &self->end[ENTRY];
  double area = 0;
  for (const tw_surface_point *point = entry->points; point < entry->points + entry->count; point++) {
    double normal[3];
    tw_cross(point->a, point->b, normal);
    area -= point->weight * tw_dot(normal, incident->wave->direction);
  }
  TW_TRY(tw_sum_reals(output->scene->context, &area, 1));
  self->incident_power = area * tw_power_unit(output->scene) / (2 * incident->impedance);
  return tw_loss_create(output, &self->loss);
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  (void)instant;
  enum { REFLECTED, TRANSMITTED, ABSORBED, COLUMNS };
  cell *self = output->state;
  const tw_case_numbers frequencies = tw_output_frequencies(output);
  TW_TRY(tw_loss_read(&self->loss));
  for (int f = 0; f < frequencies.count; f++) {
    double row[COLUMNS] = {[ABSORBED] = self->loss.ohmic[f]};
    TW_TRY(tw_surface_read(&self->end[ENTRY], f));
    tw_surface_subtract_incident(&self->end[ENTRY]);
    TW_TRY(tw_surface_power(&self->end[ENTRY], &row[REFLECTED]));
    TW_TRY(tw_surface_flux(&self->end[EXIT], f, &row[TRANSMITTED]));
    for (int i = 0; i < COLUMNS; i++) row[i] /= self->incident_power;
    tw_write_row(output, frequencies.value[f], row, COLUMNS);
  }
  return TW_OK;
}

const tw_output_kind tw_transmission_output = {
    .extension = "csv",
    .header = "frequency,reflectance,transmittance,absorptance\n",
    .spectral = true,
    .prepare = prepare,
    .loudness = tw_monitors_loudness,
    .record = record,
    .keep = tw_monitors_keep,
};
