/* The field's energy, from each element's. */
#include "mesh/geometry.h"
#include "solver/shape.h"

enum { PARTS = 64 }; /* fixed, so that the sum does not depend on the threads */

static size_t energy_bytes(const tw_solver *solver) {
  return (size_t)solver->places * tw_layout_of(solver)->real_bytes;
}

/* The energy is J / c times the mean of E^2 + (Z H)^2, over 2 Z. A plain element's pass supplies J / c. */
static double weight_of(const tw_solver *solver, int64_t element) {
  const tw_medium *medium = tw_medium_of(solver, element);
  const double weight = (solver->mesh->dimension == 3 ? 1.0 / 6 : 1.0 / 2) / (2 * medium->impedance);
  if (!tw_traits_of(solver, element).general) return weight;
  double edges[3][3];
  tw_scaled_edges(solver, element, edges);
  return weight * fabs(tw_determinant(edges)) / medium->speed;
}

static tw_status make_room(tw_solver *solver) {
  if (solver->energy_weights) return TW_OK;
  TW_TRY(tw_mirror_allocate(solver->backend, energy_bytes(solver), &solver->energies));
  TW_NEW(&solver->pool, solver->energy_weights, solver->places);
#pragma omp parallel for num_threads(solver->plan.threads)
  for (int64_t place = 0; place < solver->places; place++)
    if (solver->element_at[place] >= 0) solver->energy_weights[place] = weight_of(solver, solver->element_at[place]);
  return TW_OK;
}

static double sum_elements(const tw_solver *solver) {
  const int64_t count = solver->places;
  const int real_bytes = tw_layout_of(solver)->real_bytes;
  double parts[PARTS], total = 0;
#pragma omp parallel for num_threads(solver->plan.threads)
  for (int part = 0; part < PARTS; part++) {
    double sum = 0;
    for (int64_t place = count * part / PARTS; place < count * (part + 1) / PARTS; place++)
      if (solver->energy_weights[place] > 0)
        sum += solver->energy_weights[place] * fabs(tw_get_real(solver->energies.host, real_bytes, place));
    parts[part] = sum;
  }
  for (int part = 0; part < PARTS; part++) total += parts[part];
  return total;
}

static tw_status find_energy(tw_solver *solver, double *energy) {
  TW_TRY(make_room(solver));
  tw_launch_group group = {0};
  for (const tw_cohort *cohort = solver->cohorts; cohort < solver->cohorts + solver->cohort_count; cohort++) {
    tw_launch launch = tw_launch_over(solver, cohort, 0, cohort->blocks);
    launch.out = (char *)solver->energies.kernel + cohort->first_place * tw_layout_of(solver)->real_bytes;
    TW_TRY(tw_engine_launch_in(&solver->engine, &group, TW_ENERGY_PASS, &launch));
  }
  TW_TRY(tw_mirror_download(solver->backend, &solver->energies, energy_bytes(solver)));
  const tw_units *units = &solver->problem->units;
  *energy = sum_elements(solver) * pow(solver->length_scale * units->length, solver->mesh->dimension) *
            (solver->field_scale * solver->field_scale) / (units->impedance * units->light_speed);
  return tw_sum_reals(solver->context, energy, 1);
}

tw_status tw_solver_energy(tw_solver *solver, double *energy) {
  return tw_agree(solver->context, find_energy(solver, energy));
}
