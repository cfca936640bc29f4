#include "output/scene.h"

/* What a metal has added to its epsilon only eases the step, and slows no wave. */
static double wave_speed(const tw_medium *medium) {
  const double excess = fmax(0, medium->added_epsilon - tw_bound_strength(medium->material));
  return 1 / sqrt(fmax(medium->least_epsilon - excess, fmin(medium->least_epsilon, 1)) * medium->least_mu);
}

static double round_trip(const tw_scene *scene, const tw_medium *media) {
  double speed = INFINITY, diagonal = 0;
  for (int label = 0; label < scene->mesh->regions.label_count; label++)
    if (!media[label].conductor) speed = fmin(speed, wave_speed(&media[label]));
  for (int axis = 0; axis < 3; axis++) diagonal = hypot(diagonal, scene->survey.max[axis] - scene->survey.min[axis]);
  return 2 * diagonal / speed;
}

void tw_scene_find_times(tw_scene *scene) {
  const tw_case *problem = scene->problem;
  const tw_physics *physics = tw_solver_physics(scene->solver);
  const double light = tw_light_time(&problem->units, 1);
  scene->times.sources_end = physics->drive.end / light;
  scene->times.round_trip = round_trip(scene, physics->media) / light;
  scene->times.longest_period = problem->band.place ? 1 / problem->band.least : 0;
  const double guess = scene->times.sources_end + 2 * (scene->times.round_trip + scene->times.longest_period);
  scene->times.likely_end = fmin(scene->plan->end, tw_stops_by_itself(problem) ? guess : INFINITY);
}

tw_status tw_scene_energy(tw_scene *scene, double *energy) {
  const int64_t step = tw_solver_step(scene->solver);
  if (!scene->energy.known || scene->energy.step != step) {
    TW_TRY(tw_solver_energy(scene->solver, &scene->energy.value));
    scene->energy.known = true;
    scene->energy.step = step;
  }
  *energy = scene->energy.value;
  return TW_OK;
}
