/* The dry run: what can be learnt about a simulation without making its fields. */
#include "base/comm.h"
#include "basis/points.h"
#include "output/spot_check.h"
#include "simulation/benchmark.h"
#include "simulation/describe.h"

static tw_status try_initial_fields(const tw_scene *scene) {
  tw_pool pool = {.context = scene->context};
  tw_points nodes;
  tw_status status = tw_interpolation_points(&pool, scene->mesh->dimension, scene->problem->order, &nodes);
  if (status == TW_OK) status = tw_spot_check(scene, &scene->problem->initial, nodes.barycentric[0], 0);
  tw_pool_free(&pool);
  return status;
}

tw_status tw_simulation_check(const tw_simulation *simulation, char **report) {
  *report = NULL;
  double seconds;
  TW_TRY(tw_agree(simulation->scene.context, try_initial_fields(&simulation->scene)));
  TW_TRY(tw_estimate_seconds(simulation, &seconds));
  const int turns = tw_turn_count(simulation->scene.problem);
  json_t *estimate = json_pack("{sf}", "estimated_seconds", turns * seconds);
  if (turns > 1) estimate = tw_json_merge(estimate, json_pack("{si}", "turns", turns));
  return tw_report_finish(simulation->scene.context, tw_json_merge(tw_describe_simulation(simulation), estimate),
                          report);
}
