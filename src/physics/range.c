#include "physics/range.h"

#include "base/comm.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "physics/media.h"

static double greatest_index(const tw_case *problem) {
  double square = 1;
  for (int i = 0; i < problem->material_count; i++) {
    const tw_case_material *material = &problem->materials[i];
    for (int c = 0; c < 3; c++)
      square = fmax(square, (material->epsilon[c][c] + tw_bound_strength(material)) * material->mu[c][c]);
  }
  return sqrt(square);
}

tw_status tw_find_frequency_range(tw_context *context, const tw_case *problem, const tw_mesh *mesh,
                                  tw_frequency_range *range) {
  const tw_case_band *band = &problem->band;
  if (band->place) {
    *range = (tw_frequency_range){tw_light_frequency(&problem->units, band->least),
                                  tw_light_frequency(&problem->units, band->most)};
    return TW_OK;
  }
  double min[3], max[3], logarithms = 0;
  tw_mesh_bounds(mesh, min, max);
  for (int64_t element = 0; element < mesh->element_count; element++)
    logarithms += log(tw_element_longest_edge(mesh, element));
  TW_TRY(tw_unite_bounds(context, min, max));
  TW_TRY(tw_sum_reals(context, &logarithms, 1));
  const double diagonal = hypot(hypot(max[0] - min[0], max[1] - min[1]), max[2] - min[2]);
  const double edge = exp(logarithms / (double)mesh->total.elements);
  /* From a quarter wave across the mesh to four degrees of freedom in a wave. Whole octaves hide the sum's rounding. */
  const double least = M_PI / 2 / (diagonal * greatest_index(problem)), most = M_PI / 2 * (problem->order + 1) / edge;
  *range = (tw_frequency_range){least, least * exp2(fmin(fmax(round(log2(most / least)), 2), 12))};
  return TW_OK;
}
