#include "output/spectral/loss.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "mesh/curved.h"
#include "mesh/geometry.h"

#include <string.h>

enum { BATCH = 64, MOST_POINTS = (TW_MAX_DEGREE + 2) * (TW_MAX_DEGREE + 2) * (TW_MAX_DEGREE + 2) };
static const double most_values = 1 << 27; /* complex, over all ranks and frequencies: a gigabyte in single precision */

static bool absorbs(const tw_side_view *view) {
  if (!view->wall) return view->beyond->conductor;
  return view->wall->kind == TW_ABSORBING ? view->beyond != NULL
                                          : view->wall->kind != TW_PEC && view->wall->kind != TW_PMC;
}

static bool bounds_lossy_region(const tw_side_view *view) {
  if (view->wall) return view->wall->kind != TW_PEC && view->wall->kind != TW_PMC;
  return view->pml_beyond || view->beyond->conductor || !tw_is_lossy(view->beyond);
}

static tw_status monitor_elements(tw_output *output, tw_loss *loss) {
  const tw_scene *scene = output->scene;
  int64_t *elements = NULL, count = 0, capacity = 0;
  for (int64_t element = 0; element < scene->mesh->element_count; element++) {
    const tw_side_view view = tw_view_side(scene, 4 * element);
    if (view.in_pml || view.medium->conductor || !tw_is_lossy(view.medium)) continue;
    TW_RESERVE(output->pool, elements, capacity, count + 1);
    elements[count++] = element;
  }
  int64_t total = count;
  TW_TRY(tw_sum(scene->context, &total, 1));
  if ((double)total * TW_FIELD_COUNT * scene->plan->coefficients * tw_output_frequencies(output).count <= most_values)
    return tw_monitor_create(output, false, elements, count, &loss->elements);
  tw_note(scene->context,
          "\"%s\" takes the Ohmic loss from the flux into the lossy regions, since the spectra of their %lld elements "
          "would be too large; with fewer band.points it integrates the loss itself",
          output->request->name, (long long)total);
  return TW_OK;
}

tw_status tw_loss_create(tw_output *output, tw_loss *loss) {
  tw_sides walls = {0}, regions = {0};
  TW_TRY(tw_look_beyond(output->pool, output->scene));
  for (int64_t side = 0; side < 4 * output->scene->mesh->element_count;
       side = tw_next_side(output->scene->mesh, side)) {
    const tw_side_view view = tw_view_side(output->scene, side);
    if (view.in_pml || view.medium->conductor) continue;
    if (absorbs(&view)) TW_TRY(tw_sides_add(output->pool, &walls, side, 1));
    if (tw_is_lossy(view.medium) && bounds_lossy_region(&view)) TW_TRY(tw_sides_add(output->pool, &regions, side, -1));
  }
  TW_NEW(output->pool, loss->by_flux, tw_output_frequencies(output).count);
  TW_NEW(output->pool, loss->ohmic, tw_output_frequencies(output).count);
  TW_TRY(tw_surface_create(output, walls, &loss->walls));
  TW_TRY(tw_surface_create(output, regions, &loss->regions));
  return monitor_elements(output, loss);
}

/* ---- The integral over the elements ---- */

typedef struct {
  const tw_mesh *mesh;
  int size;
  tw_points rule;
  tw_node_shapes *shapes; /* at its points */
  double *unit_mass;
  double *mass;           /* of each element of a batch */
  double complex *fields; /* likewise */
} integrator;

static void find_mass(const integrator *self, int64_t element, double *mass) {
  const int size = self->size, points = self->rule.count;
  const bool curved = tw_element_is_curved(self->mesh, element);
  const double volume = curved ? 0 : tw_element_volume(self->mesh, element);
  for (int i = 0; i < size * size; i++) mass[i] = volume * self->unit_mass[i];
  if (!curved) return;
  double positions[MOST_POINTS][3], measure[MOST_POINTS], basis[TW_MAX_COEFFICIENTS];
  tw_map_points(self->mesh, element, &self->rule, self->shapes, positions, measure);
  for (int q = 0; q < points; q++) {
    for (int i = 0; i < size; i++) basis[i] = self->rule.values[i * points + q];
    for (int i = 0; i < size; i++)
      for (int j = 0; j < size; j++) mass[i * size + j] += measure[q] * basis[i] * basis[j];
  }
}

static double square_of_e(int size, const double *mass, const double complex *e) {
  double part[3 * TW_MAX_COEFFICIENTS], weighted[3 * TW_MAX_COEFFICIENTS], sum = 0;
  for (int imaginary = 0; imaginary < 2; imaginary++) {
    for (int i = 0; i < 3 * size; i++) part[i] = imaginary ? cimag(e[i]) : creal(e[i]);
    tw_apply_table(mass, size, size, 3, part, weighted);
    for (int i = 0; i < 3 * size; i++) sum += part[i] * weighted[i];
  }
  return sum;
}

static tw_status add_batch(const tw_monitor *monitor, const integrator *self, int64_t first, int count, double *power) {
  const tw_scene *scene = monitor->scene;
  const tw_medium *media = tw_solver_physics(scene->solver)->media;
  const int entries = self->size * self->size;
#pragma omp parallel for num_threads(scene->plan->threads) schedule(static)
  for (int slot = 0; slot < count; slot++) find_mass(self, monitor->item[first + slot], self->mass + slot * entries);
  for (int f = 0; f < monitor->frequencies.count; f++) {
    const double omega = tw_light_frequency(&scene->problem->units, monitor->frequencies.value[f]);
    double lost[BATCH];
    TW_TRY(tw_monitor_read(monitor, f, first, count, self->fields));
#pragma omp parallel for num_threads(scene->plan->threads) schedule(static)
    for (int slot = 0; slot < count; slot++)
      lost[slot] =
          creal(tw_filter_response(&media[self->mesh->region_label[monitor->item[first + slot]]].current, omega)) *
          square_of_e(self->size, self->mass + slot * entries, self->fields + slot * monitor->values);
    for (int slot = 0; slot < count; slot++) power[f] += lost[slot] / 2 * tw_power_unit(scene);
  }
  return TW_OK;
}

static tw_status integrate(tw_pool *pool, const tw_monitor *monitor, double *power) {
  const tw_mesh *mesh = monitor->scene->mesh;
  const int order = monitor->scene->problem->order, size = monitor->scene->plan->coefficients;
  integrator self = {.mesh = mesh, .size = size};
  TW_TRY(tw_quadrature_points(pool, mesh->dimension, order, 2 * order + 2, &self.rule));
  TW_TRY(tw_list_node_shapes(pool, mesh, &self.rule, &self.shapes));
  TW_NEW(pool, self.unit_mass, size * size);
  TW_NEW(pool, self.mass, BATCH * size * size);
  TW_NEW(pool, self.fields, BATCH * monitor->values);
  tw_bernstein_mass(mesh->dimension, order, self.unit_mass);
  memset(power, 0, (size_t)monitor->frequencies.count * sizeof *power);
  for (int64_t first = 0; first < monitor->count; first += BATCH)
    TW_TRY(add_batch(monitor, &self, first, (int)(monitor->count - first < BATCH ? monitor->count - first : BATCH),
                     power));
  return tw_sum_reals(pool->context, power, monitor->frequencies.count);
}

tw_status tw_loss_read(tw_loss *loss) {
  tw_pool pool = {.context = loss->walls.scene->context};
  const tw_status status = loss->elements ? integrate(&pool, loss->elements, loss->ohmic) : TW_OK;
  tw_pool_free(&pool);
  TW_TRY(status);
  for (int f = 0; f < loss->walls.monitor->frequencies.count; f++) {
    double in_walls, in_regions;
    TW_TRY(tw_surface_flux(&loss->walls, f, &in_walls));
    TW_TRY(tw_surface_flux(&loss->regions, f, &in_regions));
    loss->by_flux[f] = in_walls + in_regions;
    loss->ohmic[f] = in_walls + (loss->elements ? loss->ohmic[f] : in_regions);
  }
  return TW_OK;
}
