#include "output/scene.h"

double tw_scene_time(const tw_scene *scene, int64_t step) {
  const tw_plan *plan = scene->plan;
  return step == plan->steps ? scene->problem->time.end : plan->origin + (double)step * plan->dt;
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
