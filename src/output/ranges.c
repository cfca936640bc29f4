#include "output/ranges.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "basis/points.h"
#include "output/sweep.h"

#include <math.h>

typedef struct {
  tw_points lattice;
  tw_range *so_far; /* of the batches before this one */
  tw_range (*of_slot)[TW_FIELD_COUNT];
} range_search;

static tw_range join(tw_range a, tw_range b) {
  return (tw_range){a.min < b.min ? a.min : b.min, a.max > b.max ? a.max : b.max};
}

static tw_range range_of(const double *values, int count) {
  double min = values[0], max = values[0];
#pragma omp simd reduction(min : min) reduction(max : max)
  for (int i = 1; i < count; i++) {
    min = values[i] < min ? values[i] : min;
    max = values[i] > max ? values[i] : max;
  }
  return (tw_range){min, max};
}

/* A polynomial lies between its least and greatest Bernstein coefficient, so few elements need to be evaluated. */
static void visit_element(void *user, const tw_visit *visit) {
  const range_search *search = user;
  const int count = search->lattice.count;
  const double *coefficients = visit->coefficients;
  for (int field = 0; field < TW_FIELD_COUNT; field++, coefficients += count) {
    tw_range range = range_of(coefficients, count);
    if (range.min < search->so_far[field].min || range.max > search->so_far[field].max) {
      double values[TW_MAX_COEFFICIENTS];
      tw_apply_table(search->lattice.values, count, count, 1, coefficients, values);
      range = range_of(values, count);
    }
    search->of_slot[visit->slot][field] = range;
  }
}

static tw_status join_batch(void *user, int64_t first, int count) {
  (void)first;
  const range_search *search = user;
  for (int slot = 0; slot < count; slot++)
    for (int field = 0; field < TW_FIELD_COUNT; field++)
      search->so_far[field] = join(search->so_far[field], search->of_slot[slot][field]);
  return TW_OK;
}

static tw_status find_ranges(tw_pool *pool, const tw_scene *scene, tw_range ranges[TW_FIELD_COUNT]) {
  range_search search = {.so_far = ranges};
  TW_TRY(tw_lattice_points(pool, scene->mesh->dimension, scene->problem->order, &search.lattice));
  TW_NEW(pool, search.of_slot, tw_batch_capacity(scene));
  for (int field = 0; field < TW_FIELD_COUNT; field++) ranges[field] = (tw_range){INFINITY, -INFINITY};
  TW_TRY(tw_sweep(scene, 0, visit_element, join_batch, &search));
  for (int field = 0; field < TW_FIELD_COUNT; field++) {
    TW_TRY(tw_min_reals(scene->context, &ranges[field].min, 1));
    TW_TRY(tw_max_reals(scene->context, &ranges[field].max, 1));
  }
  return TW_OK;
}

tw_status tw_field_ranges(const tw_scene *scene, tw_range ranges[TW_FIELD_COUNT]) {
  tw_pool pool = {.context = scene->context};
  const tw_status status = find_ranges(&pool, scene, ranges);
  tw_pool_free(&pool);
  return status;
}
