#include "output/spectral/ohmic.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "mesh/curved.h"
#include "mesh/geometry.h"

#include <string.h>

enum { BATCH = 64, MOST_POINTS = (TW_MAX_DEGREE + 2) * (TW_MAX_DEGREE + 2) * (TW_MAX_DEGREE + 2) };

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

tw_status tw_integrate_ohmic_loss(const tw_monitor *monitor, double *power) {
  tw_pool pool = {.context = monitor->scene->context};
  const tw_status status = integrate(&pool, monitor, power);
  tw_pool_free(&pool);
  return status;
}
