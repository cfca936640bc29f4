/* The waves that enter and leave the ports while one of them is driven. A lone port's give its S-parameter at once.
 * With more, each turn writes its waves, and the S-parameters wait for the last. */
#include "base/comm.h"
#include "output/spectral/scattering.h"
#include "output/spectral/surface.h"

static const tw_port *ports_of(const tw_output *output) { return tw_solver_physics(output->scene->solver)->ports; }

static tw_status prepare(tw_output *output) {
  const int count = output->scene->problem->port_count;
  tw_surface *surface;
  tw_sides sides = {0};
  TW_NEW(output->pool, surface, 1);
  output->state = surface;
  for (const tw_port *port = ports_of(output); port < ports_of(output) + count; port++)
    for (int64_t i = 0; i < port->count; i++) TW_TRY(tw_sides_add(output->pool, &sides, port->side[i], -1));
  if (count > 1) output->file_name = tw_pool_printf(output->pool, "%s.waves.csv", output->request->name);
  return output->file_name ? tw_surface_create(output, sides, surface) : TW_NO_MEMORY;
}

static tw_status name_files(const tw_output *output, tw_pool *pool, tw_file_names *names) {
  const tw_case *problem = output->scene->problem;
  if (problem->port_count > 1) return TW_OK;
  return tw_file_names_add(pool, names, tw_touchstone_name(pool, problem, output->request->name));
}

/* Adds the voltage and the current of physics/port.h on the port's sides, which are the surface's from `first` on. */
static void project(const tw_surface *surface, const tw_port *port, int64_t first, double complex sums[2]) {
  const int points = surface->rule.count, size = surface->monitor->values, count = size / TW_TANGENTIAL_FIELDS;
  for (int64_t i = 0; i < port->count * points; i++) {
    const double *shape = port->shape + i / points * size, weight = surface->points[first * points + i].weight;
    const tw_tangential *fields = &surface->fields[first * points + i];
    double mode[TW_TANGENTIAL_FIELDS] = {0};
    for (int row = 0; row < TW_TANGENTIAL_FIELDS; row++)
      for (int p = 0; p < count; p++)
        mode[row] += shape[row * count + p] * surface->rule.values[p * points + i % points];
    sums[0] += weight * (fields->ea * mode[3] - fields->eb * mode[2]);
    sums[1] += weight * (mode[0] * fields->hb - mode[1] * fields->ha);
  }
}

static tw_status measure(tw_output *output, int frequency, double complex *incoming, double complex *outgoing) {
  const tw_scene *scene = output->scene;
  tw_surface *surface = output->state;
  TW_TRY(tw_surface_read(surface, frequency));
  int64_t first = 0;
  for (int i = 0; i < scene->problem->port_count; i++) {
    const tw_port *port = &ports_of(output)[i];
    double complex sums[2] = {0};
    project(surface, port, first, sums);
    first += port->count;
    TW_TRY(tw_sum_reals(scene->context, (double *)sums, 4));
    const double complex impedance = tw_port_impedance(port, surface->frequency);
    const double complex scale = csqrt(tw_power_unit(scene) / (8 * impedance));
    incoming[i] = scale * (sums[0] + impedance * sums[1]);
    outgoing[i] = scale * (sums[0] - impedance * sums[1]);
  }
  return TW_OK;
}

static int64_t first_wave(const tw_scene *scene, int frequency) {
  return ((int64_t)frequency * scene->problem->port_count + scene->port) * scene->problem->port_count;
}

static void write_waves(const tw_scene *scene, tw_file *file) {
  const tw_case *problem = scene->problem;
  tw_file_printf(file, "frequency");
  for (int i = 1; i <= problem->port_count; i++) tw_file_printf(file, ",a%d_re,a%d_im,b%d_re,b%d_im", i, i, i, i);
  for (int f = 0; f < problem->band.count; f++) {
    tw_file_printf(file, "\n%.15g", problem->band.frequency[f]);
    for (int64_t i = first_wave(scene, f); i < first_wave(scene, f) + problem->port_count; i++) {
      const double complex a = scene->scattering->incoming[i], b = scene->scattering->outgoing[i];
      tw_file_printf(file, ",%.15g,%.15g,%.15g,%.15g", creal(a), cimag(a), creal(b), cimag(b));
    }
  }
  tw_file_printf(file, "\n");
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  (void)instant;
  const tw_scene *scene = output->scene;
  tw_scattering *all = scene->scattering;
  for (int f = 0; f < scene->problem->band.count; f++)
    TW_TRY(measure(output, f, all->incoming + first_wave(scene, f), all->outgoing + first_wave(scene, f)));
  all->cut_short |= output->cut_short;
  if (tw_rank(scene->context) != 0) return TW_OK;
  if (scene->problem->port_count == 1)
    return tw_write_scattering(scene, output->request->name, &output->file, output->folder);
  write_waves(scene, &output->file);
  return TW_OK;
}

const tw_output_kind tw_s_parameters_output = {
    .extension = "csv",
    .spectral = true,
    .prepare = prepare,
    .name_files = name_files,
    .loudness = tw_monitors_loudness,
    .record = record,
    .keep = tw_monitors_keep,
};
