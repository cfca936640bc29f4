/* A simulation's life, and stepping it by hand. */
#include "simulation/simulation.h"

#include "output/sampler.h"

#include <math.h>

static tw_status make_mesh(tw_scene *scene, const tw_options *options) {
  const tw_case_mesh *source = &scene->problem->mesh;
  if (source->path) return tw_mesh_read(scene->context, source->path, &scene->mesh);
  const double elements = 6 * (double)source->cells[0] * (double)source->cells[1] * (double)source->cells[2];
  TW_TRY(tw_solver_check_memory(scene->context, scene->problem, options, elements));
  return tw_mesh_box(scene->context, source->min, source->max, source->cells, &scene->mesh);
}

static tw_status set_up(tw_simulation *simulation, const tw_options *options) {
  tw_scene *scene = &simulation->scene;
  TW_TRY(make_mesh(scene, options));
  TW_TRY(tw_solver_create(scene->context, scene->problem, scene->mesh, options, &scene->solver));
  scene->plan = tw_solver_plan(scene->solver);
  return tw_outputs_prepare(&simulation->pool, scene, &simulation->outputs);
}

tw_status tw_simulation_create(tw_context *context, const tw_case *problem, const tw_options *options,
                               tw_simulation **simulation) {
  *simulation = NULL;
  tw_pool pool = {.context = context};
  tw_simulation *made;
  TW_NEW(&pool, made, 1);
  *made = (tw_simulation){.pool = pool,
                          .scene = {.context = context, .problem = problem},
                          .first_warning = tw_warning_count(context),
                          .created_at = tw_seconds()};
  const tw_status status = set_up(made, options ? options : &(tw_options){0});
  made->setup_seconds = tw_seconds() - made->created_at;
  if (status == TW_OK)
    *simulation = made;
  else
    tw_simulation_free(made);
  return status;
}

void tw_simulation_free(tw_simulation *simulation) {
  if (!simulation) return;
  tw_report_free(simulation->summary);
  tw_solver_free(simulation->scene.solver);
  tw_mesh_free(simulation->scene.mesh);
  tw_pool_free(&simulation->pool);
}

static tw_status make_fields(tw_simulation *simulation) {
  tw_scene *scene = &simulation->scene;
  TW_TRY(tw_solver_start(scene->solver));
  TW_TRY(tw_scene_energy(scene, &simulation->energy_start));
  if (!isfinite(simulation->energy_start))
    return TW_FAIL(scene->context, TW_BAD_INPUT, "%s: the energy of the initial fields overflows; scale them down",
                   scene->problem->path);
  if (simulation->energy_start == 0)
    tw_warn(scene->context, "%s: the fields start at zero and will stay so; set them under \"initial\"",
            scene->problem->path);
  return TW_OK;
}

tw_status tw_simulation_start(tw_simulation *simulation) {
  if (simulation->started) return TW_OK;
  if (simulation->failed_to_start)
    return TW_FAIL(simulation->scene.context, TW_BAD_INPUT, "this simulation failed to start; create a new one");
  const double began = tw_seconds();
  const tw_status status = make_fields(simulation);
  simulation->setup_seconds += tw_seconds() - began;
  simulation->started = status == TW_OK;
  simulation->failed_to_start = status != TW_OK;
  return status;
}

int64_t tw_simulation_step(const tw_simulation *simulation) {
  return simulation->started ? tw_solver_step(simulation->scene.solver) : 0;
}

int64_t tw_simulation_steps_left(const tw_simulation *simulation) {
  const int64_t left = simulation->scene.plan->steps - tw_simulation_step(simulation);
  return left > 0 ? left : 0;
}

double tw_simulation_time(const tw_simulation *simulation) {
  const tw_scene *scene = &simulation->scene;
  const int64_t step = tw_simulation_step(simulation);
  return step == scene->plan->steps ? scene->problem->time.end : (double)step * scene->plan->dt;
}

tw_status tw_simulation_advance(tw_simulation *simulation, int64_t steps) {
  if (steps < 0) return TW_FAIL(simulation->scene.context, TW_BAD_INPUT, "a simulation cannot step backwards");
  TW_TRY(tw_simulation_start(simulation));
  if (steps == 0) return TW_OK;
  tw_report_free(simulation->summary);
  simulation->summary = NULL;
  const double began = tw_seconds();
  const tw_status status = tw_solver_advance(simulation->scene.solver, steps);
  simulation->stepping_seconds += tw_seconds() - began;
  return status;
}

tw_status tw_simulation_sample(tw_simulation *simulation, const double *points, int64_t count, double *fields) {
  if (count < 0) return TW_FAIL(simulation->scene.context, TW_BAD_INPUT, "the number of points is negative");
  TW_TRY(tw_simulation_start(simulation));
  tw_pool pool = {.context = simulation->scene.context};
  tw_sampler sampler;
  tw_status status = tw_sampler_create(&pool, &simulation->scene, (const double(*)[3])points, NULL, count, &sampler);
  if (status == TW_OK) status = tw_sampler_read(&sampler, 0, fields);
  tw_pool_free(&pool);
  return status;
}

tw_status tw_simulation_energy(tw_simulation *simulation, double *energy) {
  TW_TRY(tw_simulation_start(simulation));
  return tw_scene_energy(&simulation->scene, energy);
}

tw_status tw_simulation_check_energy(tw_simulation *simulation) {
  const double allowed_growth = 1.01;
  const tw_scene *scene = &simulation->scene;
  double energy;
  TW_TRY(tw_simulation_energy(simulation, &energy));
  if (energy <= allowed_growth * simulation->energy_start) return TW_OK;
  return TW_FAIL(scene->context, TW_DIVERGED,
                 "%s: the run is unstable: with no source, the energy grew from %.3g to %.3g by time %g. The step is "
                 "%.3g and the stable step is %.3g; set a shorter time.step, or none",
                 scene->problem->path, simulation->energy_start, energy, tw_simulation_time(simulation),
                 scene->plan->dt, scene->plan->stable_dt);
}

double tw_gdof_per_pass(const tw_plan *plan, int64_t steps, double seconds) {
  return seconds > 0 ? 1e-9 * (double)plan->dof * plan->passes_per_step * (double)steps / seconds : 0;
}
