/* The order of the elements in memory: along Morton's curve, so that neighbours' slots are near each other. */
#include "base/sort.h"
#include "mesh/geometry.h"
#include "solver/state.h"

#include <math.h>

enum { AXIS_BITS = 16, INTERIOR_BIT = 3 * AXIS_BITS };

/* Moves bit i to bit 3 i. */
static uint64_t spread(uint64_t bits) {
  bits = (bits | bits << 16) & 0x0000ff0000ffULL;
  bits = (bits | bits << 8) & 0x00f00f00f00fULL;
  bits = (bits | bits << 4) & 0x0c30c30c30c3ULL;
  return (bits | bits << 2) & 0x249249249249ULL;
}

static void find_keys(const tw_solver *solver, tw_keyed *keys) {
  const tw_mesh *mesh = solver->mesh;
  double min[3], max[3], size = 0;
  tw_mesh_bounds(mesh, min, max);
  for (int c = 0; c < 3; c++) size = fmax(size, max[c] - min[c]);
#pragma omp parallel for num_threads(solver->plan.threads)
  for (int64_t element = 0; element < mesh->element_count; element++) {
    double centre[3];
    tw_element_centre(mesh, element, centre);
    bool interior = true;
    for (int face = 0; face <= mesh->dimension; face++) interior &= !tw_is_halo_face(mesh, element, face);
    keys[element] = (tw_keyed){(uint64_t)interior << INTERIOR_BIT, element};
    for (int c = 0; c < 3; c++)
      keys[element].key |= spread((uint16_t)((centre[c] - min[c]) / size * ((1 << AXIS_BITS) - 1))) << c;
  }
}

tw_status tw_arrange_elements(tw_solver *solver) {
  const int64_t count = solver->mesh->element_count, lanes = solver->engine.kernels.layout.lanes;
  tw_keyed *keys;
  TW_NEW(&solver->pool, keys, count);
  find_keys(solver, keys);
  TW_TRY(tw_sort(solver->context, keys, count));
  TW_NEW(&solver->pool, solver->element_at, count);
  TW_NEW(&solver->pool, solver->place_of, count);
  int64_t border = 0;
#pragma omp parallel for num_threads(solver->plan.threads) reduction(+ : border)
  for (int64_t place = 0; place < count; place++) {
    solver->element_at[place] = keys[place].value;
    solver->place_of[keys[place].value] = place;
    border += !(keys[place].key >> INTERIOR_BIT);
  }
  tw_pool_release(&solver->pool, keys);
  solver->blocks = (count + lanes - 1) / lanes;
  solver->border_blocks = (border + lanes - 1) / lanes;
  return TW_OK;
}
