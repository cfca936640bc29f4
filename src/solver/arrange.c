/* The order of the elements in memory: by cohort, border and level, and then along Morton's curve, so that neighbours'
 * slots are near each other. */
#include "mesh/geometry.h"
#include "solver/sides.h"

enum {
  AXIS_BITS = 14,
  SPLIT_BIT = 3 * AXIS_BITS,
  RUN_BIT = SPLIT_BIT + 1, /* a run of blocks has one level, and lies on the border or inside */
  RUNS = 2 * TW_MAX_LEVELS,
  COHORT_BIT = RUN_BIT + 5
};

/* Moves bit i to bit 3 i. */
static uint64_t spread(uint64_t bits) {
  bits = (bits | bits << 16) & 0x0000ff0000ffULL;
  bits = (bits | bits << 8) & 0x00f00f00f00fULL;
  bits = (bits | bits << 4) & 0x0c30c30c30c3ULL;
  return (bits | bits << 2) & 0x249249249249ULL;
}

static bool has_finer_neighbour(const tw_solver *solver, int64_t element) {
  const int level = solver->cohort_of[element] == TW_INERT ? 0 : solver->level_of[element];
  for (int face = 0; level > 0 && face <= solver->mesh->dimension; face++) {
    if (!tw_level_may_differ(solver, 4 * element + face)) continue;
    const tw_side side = tw_meet_side(solver, 4 * element + face);
    if (side.kind != TW_FACE_CLOSED && tw_level_beyond(solver, &side) < level) return true;
  }
  return false;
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
    const uint64_t level = solver->level_of[element],
                   run = interior ? TW_MAX_LEVELS + level : TW_MAX_LEVELS - 1 - level;
    keys[element] = (tw_keyed){(uint64_t)solver->cohort_of[element] << COHORT_BIT | run << RUN_BIT |
                                   (uint64_t)has_finer_neighbour(solver, element) << SPLIT_BIT,
                               element};
    for (int c = 0; c < 3; c++)
      keys[element].key |= spread((uint16_t)((centre[c] - min[c]) / size * ((1 << AXIS_BITS) - 1))) << c;
  }
}

/* Places the cohort's elements, which are the first of the keys. */
static void place_cohort(tw_solver *solver, tw_cohort *cohort, const tw_keyed *keys) {
  cohort->first_place = solver->places;
  int64_t i = 0;
  for (uint64_t run = 0; run < RUNS; run++) {
    if (run < TW_MAX_LEVELS) cohort->first_due[TW_MAX_LEVELS - 1 - run] = cohort->blocks;
    if (run == TW_MAX_LEVELS) cohort->border_blocks = cohort->blocks;
    for (; i < cohort->elements && (keys[i].key >> RUN_BIT) % RUNS == run; i++)
      solver->place_of[keys[i].value] = solver->places++;
    cohort->blocks = (solver->places - cohort->first_place + cohort->lanes - 1) / cohort->lanes;
    solver->places = cohort->first_place + cohort->blocks * cohort->lanes;
    if (run >= TW_MAX_LEVELS) cohort->end_due[run - TW_MAX_LEVELS] = cohort->blocks;
  }
}

static tw_status mark_levels(tw_solver *solver, tw_cohort *cohort, const tw_keyed *keys) {
  tw_mirror marks;
  TW_TRY(tw_draft_allocate(solver->backend, (size_t)cohort->blocks, &marks));
  for (int64_t i = 0; i < cohort->elements; i++)
    ((uint8_t *)marks.host)[(solver->place_of[keys[i].value] - cohort->first_place) / cohort->lanes] |=
        solver->level_of[keys[i].value] | (keys[i].key >> SPLIT_BIT & 1 ? TW_SPLIT : 0);
  cohort->arrays.levels = marks.kernel;
  return tw_draft_publish(solver->backend, &marks, (size_t)cohort->blocks);
}

tw_status tw_arrange_elements(tw_solver *solver) {
  const int64_t count = solver->mesh->element_count;
  tw_keyed *keys;
  TW_NEW(&solver->pool, keys, count);
  find_keys(solver, keys);
  TW_TRY(tw_sort(solver->context, keys, count));
  TW_NEW(&solver->pool, solver->place_of, count);
  int64_t placed = 0;
  for (int i = 0; i < solver->cohort_count; placed += solver->cohorts[i++].elements) {
    place_cohort(solver, &solver->cohorts[i], keys + placed);
    if (solver->plan.levels > 1) TW_TRY(mark_levels(solver, &solver->cohorts[i], keys + placed));
  }
  TW_NEW(&solver->pool, solver->order, count);
  TW_NEW(&solver->pool, solver->element_at, solver->places);
  for (int64_t place = 0; place < solver->places; place++) solver->element_at[place] = -1;
#pragma omp parallel for num_threads(solver->plan.threads)
  for (int64_t i = 0; i < count; i++) {
    const int64_t element = solver->order[i] = keys[i].value;
    if (i < placed)
      solver->element_at[solver->place_of[element]] = element;
    else
      solver->place_of[element] = -1;
  }
  tw_pool_release(&solver->pool, keys);
  return TW_OK;
}
