/* The field's energy, from each element's. */
#include "solver/state.h"

#include <math.h>

enum { PARTS = 64 }; /* fixed, so that the sum does not depend on the threads */

static size_t energy_bytes(const tw_solver *solver) {
  const tw_layout *layout = &solver->engine.kernels.layout;
  return (size_t)solver->blocks * layout->lanes * layout->real_bytes;
}

/* A pass gives J / c times the mean of E^2 + (Z H)^2, and epsilon is 1 / (c Z). */
static tw_status make_room(tw_solver *solver) {
  if (solver->energy_weights) return TW_OK;
  TW_TRY(tw_mirror_allocate(solver->backend, energy_bytes(solver), &solver->energies));
  TW_NEW(&solver->pool, solver->energy_weights, solver->mesh->element_count);
  const double reference_volume = solver->mesh->dimension == 3 ? 1.0 / 6 : 1.0 / 2;
  for (int64_t place = 0; place < solver->mesh->element_count; place++)
    solver->energy_weights[place] = reference_volume / (2 * tw_medium_of(solver, solver->element_at[place])->impedance);
  return TW_OK;
}

static double sum_elements(const tw_solver *solver) {
  const int64_t count = solver->mesh->element_count;
  const int real_bytes = solver->engine.kernels.layout.real_bytes;
  double parts[PARTS], total = 0;
#pragma omp parallel for num_threads(solver->plan.threads)
  for (int part = 0; part < PARTS; part++) {
    double sum = 0;
    for (int64_t place = count * part / PARTS; place < count * (part + 1) / PARTS; place++)
      sum += solver->energy_weights[place] * fabs(tw_get_real(solver->energies.host, real_bytes, place));
    parts[part] = sum;
  }
  for (int part = 0; part < PARTS; part++) total += parts[part];
  return total;
}

static tw_status find_energy(tw_solver *solver, double *energy) {
  TW_TRY(make_room(solver));
  tw_launch launch = tw_launch_over(solver, 0, solver->blocks);
  launch.out = solver->energies.kernel;
  TW_TRY(tw_engine_launch(&solver->engine, TW_ENERGY_PASS, launch));
  TW_TRY(tw_mirror_download(solver->backend, &solver->energies, energy_bytes(solver)));
  const tw_units *units = &solver->problem->units;
  *energy = sum_elements(solver) * pow(solver->length_scale * units->length, solver->mesh->dimension) *
            (solver->field_scale * solver->field_scale) / (units->impedance * units->light_speed);
  return tw_sum_reals(solver->context, energy, 1);
}

tw_status tw_solver_energy(tw_solver *solver, double *energy) {
  return tw_agree(solver->context, find_energy(solver, energy));
}
