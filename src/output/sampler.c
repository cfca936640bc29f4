#include "output/sampler.h"

#include "basis/bernstein.h"
#include "mesh/geometry.h"
#include "output/sweep.h"

static tw_status refuse_point(const tw_scene *scene, const double point[3], tw_place place) {
  double min[3], max[3];
  tw_mesh_bounds(scene->mesh, min, max);
  return TW_FAIL(scene->context, TW_BAD_INPUT,
                 "%s%sthe point (%g, %g, %g) is outside the mesh, which spans (%g, %g, %g) to (%g, %g, %g)",
                 place ? place : "", place ? ": " : "", point[0], point[1], point[2], min[0], min[1], min[2], max[0],
                 max[1], max[2]);
}

tw_status tw_sampler_create(tw_pool *pool, const tw_scene *scene, const double (*points)[3], const tw_place *places,
                            int64_t count, tw_sampler *sampler) {
  *sampler = (tw_sampler){.scene = scene, .count = count};
  TW_NEW(pool, sampler->locations, count);
  TW_NEW(pool, sampler->elements, count);
  TW_NEW(pool, sampler->coefficients,
         (int64_t)tw_batch_size(scene, count) * TW_FIELD_COUNT * scene->plan->coefficients);
  TW_TRY(tw_mesh_locate(scene->context, scene->mesh, points, count, sampler->locations));
  for (int64_t i = 0; i < count; i++) {
    sampler->elements[i] = sampler->locations[i].element;
    if (sampler->elements[i] < 0) return refuse_point(scene, points[i], places ? places[i] : NULL);
  }
  return TW_OK;
}

tw_status tw_sampler_read(const tw_sampler *sampler, double delay, double *fields) {
  const tw_scene *scene = sampler->scene;
  const int coefficient_count = scene->plan->coefficients;
  for (int64_t point = 0; point < sampler->count;) {
    const int batch = tw_batch_size(scene, sampler->count - point);
    TW_TRY(tw_solver_read(scene->solver, sampler->elements + point, batch, delay, sampler->coefficients));
    for (int64_t slot = 0; slot < batch; slot++, point++) {
      double basis[TW_MAX_COEFFICIENTS];
      tw_bernstein_values(scene->mesh->dimension, scene->problem->order, sampler->locations[point].barycentric, basis);
      tw_apply_table(basis, coefficient_count, 1, TW_FIELD_COUNT,
                     sampler->coefficients + slot * TW_FIELD_COUNT * coefficient_count,
                     fields + point * TW_FIELD_COUNT);
    }
  }
  return TW_OK;
}
