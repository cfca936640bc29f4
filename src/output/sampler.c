#include "output/sampler.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "mesh/geometry.h"
#include "output/sweep.h"

#include <string.h>

static tw_status refuse_point(const tw_scene *scene, const double point[3], tw_place place) {
  const tw_survey *survey = &scene->survey;
  const int dimension = scene->mesh->dimension;
  return TW_FAIL(scene->context, TW_BAD_INPUT, "%s%sthe point %s is outside the mesh, which spans %s to %s",
                 place ? place : "", place ? ": " : "", tw_point_text(dimension, point).text,
                 tw_point_text(dimension, survey->min).text, tw_point_text(dimension, survey->max).text);
}

tw_status tw_sampler_create(tw_pool *pool, const tw_scene *scene, const double (*points)[3], const tw_place *places,
                            int64_t count, tw_sampler *sampler) {
  *sampler = (tw_sampler){.scene = scene, .count = count};
  TW_NEW(pool, sampler->locations, count);
  TW_NEW(pool, sampler->own_point, count);
  TW_NEW(pool, sampler->own_element, count);
  TW_NEW(pool, sampler->coefficients,
         (int64_t)tw_batch_size(scene, count) * TW_FIELD_COUNT * scene->plan->coefficients);
  TW_TRY(tw_mesh_locate_on_ranks(scene->context, scene->mesh, points, count, sampler->locations));
  for (int64_t i = 0; i < count; i++) {
    const int64_t element = sampler->locations[i].element;
    if (element == TW_ON_ANOTHER_RANK) continue;
    if (element < 0) return refuse_point(scene, points[i], places ? places[i] : NULL);
    sampler->own_point[sampler->own_count] = i;
    sampler->own_element[sampler->own_count++] = element;
  }
  return TW_OK;
}

tw_status tw_sampler_read(const tw_sampler *sampler, double delay, double *fields) {
  const tw_scene *scene = sampler->scene;
  const int coefficient_count = scene->plan->coefficients;
  if (sampler->count) memset(fields, 0, (size_t)sampler->count * TW_FIELD_COUNT * sizeof *fields);
  for (int64_t own = 0; own < sampler->own_count;) {
    const int batch = tw_batch_size(scene, sampler->own_count - own);
    TW_TRY(tw_solver_read(scene->solver, sampler->own_element + own, batch, delay, sampler->coefficients));
    for (int64_t slot = 0; slot < batch; slot++, own++) {
      const int64_t point = sampler->own_point[own];
      double basis[TW_MAX_COEFFICIENTS];
      if (!sampler->weights)
        tw_bernstein_values(scene->mesh->dimension, scene->problem->order, sampler->locations[point].barycentric,
                            basis);
      tw_apply_table(sampler->weights ? sampler->weights : basis, coefficient_count, 1, TW_FIELD_COUNT,
                     sampler->coefficients + slot * TW_FIELD_COUNT * coefficient_count,
                     fields + point * TW_FIELD_COUNT);
    }
  }
  return tw_sum_reals(scene->context, fields, sampler->count * TW_FIELD_COUNT);
}

double tw_squared_field(const tw_scene *scene, const double *fields) {
  const double impedance = scene->problem->units.impedance;
  return tw_dot(fields, fields) + impedance * impedance * tw_dot(fields + 3, fields + 3);
}
