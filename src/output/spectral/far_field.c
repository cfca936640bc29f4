/* The field far away, by direction: a scatterer's radar cross section, or an antenna's directivity and gain. */
#include "output/spectral/radiation.h"

enum { MOST_ROWS = 10000000 };

typedef struct {
  tw_radiator radiator;
  tw_case_numbers theta, phi;
  bool scatters, has_gain;
  tw_surface ports;
  double complex (*far)[2];
} antenna;

static tw_status space_evenly(tw_pool *pool, double first, double step, int count, tw_case_numbers *angles) {
  if (angles->count) return TW_OK;
  angles->count = count;
  TW_NEW(pool, angles->value, count);
  for (int i = 0; i < count; i++) angles->value[i] = first + i * step;
  return TW_OK;
}

/* What is not given makes whole cuts: the planes xz and yz, or the cone at each theta. */
static tw_status choose_angles(const tw_output *output, antenna *self) {
  const tw_case_output *request = output->request;
  const bool plane = output->scene->mesh->dimension == 2, cones = plane || request->theta.count == 1;
  self->theta = request->theta;
  self->phi = request->phi;
  TW_TRY(space_evenly(output->pool, plane ? 90 : 0, 2, plane ? 1 : 91, &self->theta));
  TW_TRY(space_evenly(output->pool, 0, cones ? 2 : 90, cones ? 180 : 4, &self->phi));
  if (plane && (self->theta.count > 1 || self->theta.value[0] != 90))
    return TW_FAIL(output->scene->context, TW_BAD_INPUT,
                   "%s: in 2D all directions have a theta of 90; leave it out, and give \"phi\"", request->place);
  const double rows = (double)tw_output_frequencies(output).count * self->theta.count * self->phi.count;
  if (rows <= MOST_ROWS) return TW_OK;
  return TW_FAIL(
      output->scene->context, TW_BAD_INPUT,
      "%s: the output \"%s\" would write %.9g rows, and the limit is %d; give it fewer \"frequencies\" or angles",
      request->place, request->name, rows, MOST_ROWS);
}

static tw_status prepare(tw_output *output) {
  const tw_case *problem = output->scene->problem;
  antenna *self;
  TW_NEW(output->pool, self, 1);
  output->state = self;
  TW_TRY(choose_angles(output, self));
  TW_NEW(output->pool, self->far, (int64_t)self->theta.count * self->phi.count);
  TW_TRY(tw_radiator_create(output, &self->radiator));
  self->scatters = tw_solver_physics(output->scene->solver)->incident.wave;
  self->has_gain = problem->port_count && !problem->source_count;
  if (!self->has_gain) return TW_OK;
  tw_sides sides = {0};
  for (int i = 0; i < problem->port_count; i++)
    TW_TRY(tw_sides_of_group(output->pool, output->scene, problem->ports[i].boundary, problem->ports[i].place, &sides));
  return tw_surface_create(output, sides, &self->ports);
}

/* The powers that the intensity is compared with: what is radiated, what the ports give, and what they are offered. */
enum { RADIATED, ACCEPTED, OFFERED, POWERS };

static void write_pattern(tw_output *output, double frequency, const double power[POWERS]) {
  enum { THETA, PHI, FIELD, RATIO = FIELD + 4, COLUMNS = RATIO + POWERS };
  const antenna *self = output->state;
  const double impedance = self->radiator.enclosure.impedance * output->scene->problem->units.impedance;
  const int ratios = self->has_gain ? POWERS : 1;
  for (int64_t d = 0; d < (int64_t)self->theta.count * self->phi.count; d++) {
    const double complex *far = self->far[d];
    const double square = tw_isotropic_square(output->scene->mesh->dimension, far);
    double row[COLUMNS] = {self->theta.value[d / self->phi.count],
                           self->phi.value[d % self->phi.count],
                           creal(far[0]),
                           cimag(far[0]),
                           creal(far[1]),
                           cimag(far[1])};
    for (int i = 0; i < ratios; i++)
      row[RATIO + i] = self->scatters ? square : square / (2 * impedance * self->radiator.enclosure.copies * power[i]);
    tw_write_row(output, frequency, row, RATIO + ratios);
  }
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  (void)instant;
  antenna *self = output->state;
  const tw_case_numbers frequencies = tw_output_frequencies(output);
  tw_file_printf(&output->file, "frequency,theta,phi,e_theta_re,e_theta_im,e_phi_re,e_phi_im,%s%s\n",
                 self->scatters ? "rcs" : "directivity", self->has_gain ? ",gain,realized_gain" : "");
  for (int f = 0; f < frequencies.count; f++) {
    double power[POWERS] = {[OFFERED] = 1};
    TW_TRY(tw_surface_read(&self->radiator.enclosure.surface, f));
    tw_radiator_take(&self->radiator);
    if (!self->scatters) TW_TRY(tw_radiated_power(&self->radiator, &power[RADIATED]));
    if (self->has_gain) TW_TRY(tw_surface_flux(&self->ports, f, &power[ACCEPTED]));
    TW_TRY(tw_radiate(&self->radiator, self->theta, self->phi, self->far));
    if (output->file.stream) write_pattern(output, frequencies.value[f], power);
  }
  return TW_OK;
}

const tw_output_kind tw_far_field_output = {
    .extension = "csv",
    .spectral = true,
    .prepare = prepare,
    .loudness = tw_monitors_loudness,
    .record = record,
    .keep = tw_monitors_keep,
};
