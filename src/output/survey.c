#include "output/survey.h"

#include "base/comm.h"
#include "mesh/curved.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"

#include <math.h>
#include <stdio.h>

tw_status tw_survey_element(tw_context *context, const tw_mesh *mesh, int64_t element, tw_element_facts *facts) {
  const int ranks = tw_rank_count(context);
  int64_t first = element < 0 ? INT64_MAX : mesh->origin[element] * ranks + tw_rank(context);
  TW_TRY(tw_min(context, &first, 1));
  *facts = (tw_element_facts){0};
  if (element >= 0) {
    facts->number = mesh->element_number[element];
    facts->inradius = tw_element_inradius(mesh, element);
    const double share = 1.0 / (mesh->dimension + 1);
    tw_true_point(mesh, element, (double[4]){share, share, share, mesh->dimension == 3 ? share : 0}, facts->centre);
  }
  return tw_broadcast(context, facts, sizeof *facts, (int)(first % ranks));
}

static tw_status find_smallest(tw_context *context, const tw_mesh *mesh, tw_element_facts *facts) {
  int64_t smallest = -1;
  double own = INFINITY;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const double inradius = tw_element_inradius(mesh, element);
    if (inradius >= own) continue;
    own = inradius;
    smallest = element;
  }
  double least = own;
  TW_TRY(tw_min_reals(context, &least, 1));
  return tw_survey_element(context, mesh, own == least ? smallest : -1, facts);
}

tw_status tw_survey_mesh(tw_context *context, const tw_mesh *mesh, tw_survey *survey) {
  tw_mesh_bounds(mesh, survey->min, survey->max);
  survey->volume = tw_mesh_volume(mesh);
  TW_TRY(tw_unite_bounds(context, survey->min, survey->max));
  TW_TRY(tw_sum_reals(context, &survey->volume, 1));
  return find_smallest(context, mesh, &survey->smallest);
}

tw_coordinates tw_point_text(int dimension, const double point[3]) {
  tw_coordinates words;
  if (dimension == 2)
    snprintf(words.text, sizeof words.text, "(%g, %g)", point[0], point[1]);
  else
    snprintf(words.text, sizeof words.text, "(%g, %g, %g)", point[0], point[1], point[2]);
  return words;
}
