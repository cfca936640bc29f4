/* A simulation's life, and stepping it by hand. */
#include "simulation/simulation.h"

#include "base/comm.h"
#include "case/measured/materials.h"
#include "output/resolution.h"
#include "output/sampler.h"
#include "output/spectral/scattering.h"
#include "physics/pml.h"
#include "physics/pml_mesh.h"

#include <math.h>

static tw_status make_box(tw_scene *scene) {
  const tw_case_mesh *box = &scene->problem->mesh;
  const int dimension = box->cells[2] ? 3 : 2;
  const double elements =
      (double)box->cells[0] * (double)box->cells[1] * (dimension == 3 ? 6 * (double)box->cells[2] : 2);
  TW_TRY(tw_solver_check_memory(scene->context, scene->problem, dimension, elements));
  TW_TRY(tw_mesh_box(scene->context, box->min, box->max, box->cells, &scene->mesh));
  return tw_mesh_join_sides(scene->mesh, scene->problem->periodic);
}

static tw_status fetch_mesh(tw_scene *scene, const tw_mesh_arrays *arrays) {
  const tw_case *problem = scene->problem;
  if (arrays) return tw_mesh_create_cell(scene->context, arrays, problem->periodic, &scene->mesh);
  if (problem->mesh.path) return tw_mesh_read_cell(scene->context, problem->mesh.path, problem->periodic, &scene->mesh);
  return make_box(scene);
}

static tw_status make_mesh(tw_scene *scene, const tw_mesh_arrays *arrays) {
  TW_TRY(fetch_mesh(scene, arrays));
  TW_TRY(tw_case_check_dimension(scene->context, scene->problem, scene->mesh->dimension));
  TW_TRY(tw_fit_mesh_to_pml(scene->context, scene->problem, scene->mesh));
  TW_TRY(tw_solver_partition(scene->context, scene->problem, scene->mesh));
  return tw_survey_mesh(scene->context, scene->mesh, &scene->survey);
}

static tw_status share_plan(tw_simulation *simulation) {
  const tw_scene *scene = &simulation->scene;
  simulation->host_bytes = scene->plan->host_bytes;
  simulation->device_bytes = scene->plan->device_bytes;
  TW_TRY(tw_sum_reals(scene->context, &simulation->host_bytes, 1));
  TW_TRY(tw_sum_reals(scene->context, &simulation->device_bytes, 1));
  return tw_survey_element(scene->context, scene->mesh, scene->plan->limiting_element, &simulation->limiting_element);
}

static tw_status set_up_turn(tw_simulation *simulation) {
  tw_scene *scene = &simulation->scene;
  simulation->turn = (tw_pool){.context = scene->context};
  TW_TRY(
      tw_solver_create(scene->context, scene->problem, scene->mesh, scene->port, &simulation->options, &scene->solver));
  scene->plan = tw_solver_plan(scene->solver);
  TW_TRY(share_plan(simulation));
  simulation->cut = (tw_cut){.pool = &simulation->turn, .scene = scene};
  if (scene->port == 0) TW_TRY(tw_warn_of_coarse_regions(scene));
  TW_TRY(tw_outputs_prepare(&simulation->turn, scene, &simulation->outputs));
  TW_TRY(tw_ending_prepare(&simulation->turn, scene, &simulation->outputs, &simulation->ending));
  simulation->setup_seconds = tw_seconds() - simulation->created_at;
  return TW_OK;
}

static tw_status set_up(tw_context *context, const tw_case *problem, const tw_mesh_arrays *arrays,
                        const tw_options *options, tw_simulation **made) {
  tw_pool pool = {.context = context};
  TW_NEW(&pool, *made, 1);
  tw_simulation *simulation = *made;
  *simulation = (tw_simulation){.pool = pool,
                                .options = *options,
                                .scene = {.context = context, .problem = problem},
                                .first_warning = tw_warning_count(context),
                                .created_at = tw_seconds()};
  tw_scene *scene = &simulation->scene;
  tw_warn_of_poor_fits(context, problem);
  TW_TRY(make_mesh(scene, arrays));
  TW_TRY(tw_scattering_create(&simulation->pool, problem, &scene->scattering));
  return set_up_turn(simulation);
}

static void end_turn(tw_simulation *simulation) {
  json_decref(simulation->summary);
  tw_solver_free(simulation->scene.solver);
  tw_pool_free(&simulation->turn);
}

tw_status tw_simulation_drive_port(tw_simulation *simulation, int port) {
  end_turn(simulation);
  const tw_scene was = simulation->scene;
  *simulation = (tw_simulation){
      .pool = simulation->pool,
      .options = simulation->options,
      .scene = {was.context, was.problem, was.mesh, was.survey, .port = port, .scattering = was.scattering},
      .first_warning = simulation->first_warning,
      .mesh_fingerprint = simulation->mesh_fingerprint,
      .created_at = tw_seconds()};
  const tw_status status = tw_agree(was.context, set_up_turn(simulation));
  simulation->failed_to_start = status != TW_OK;
  return status;
}

tw_status tw_simulation_create_on(tw_context *context, const tw_case *problem, const tw_mesh_arrays *arrays,
                                  const tw_options *options, tw_simulation **simulation) {
  const tw_status status =
      tw_agree(context, set_up(context, problem, arrays, options ? options : &(tw_options){0}, simulation));
  if (status == TW_OK) return TW_OK;
  tw_simulation_free(*simulation);
  *simulation = NULL;
  return status;
}

tw_status tw_simulation_create(tw_context *context, const tw_case *problem, const tw_options *options,
                               tw_simulation **simulation) {
  return tw_simulation_create_on(context, problem, NULL, options, simulation);
}

void tw_simulation_free(tw_simulation *simulation) {
  if (!simulation) return;
  end_turn(simulation);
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
  simulation->energy_given = simulation->ending.energy.peak = simulation->energy_start;
  return TW_OK;
}

tw_status tw_simulation_note_start(tw_simulation *simulation, double began, tw_status status) {
  status = tw_agree(simulation->scene.context, status);
  simulation->setup_seconds += tw_seconds() - began;
  simulation->started = status == TW_OK;
  simulation->failed_to_start = status != TW_OK;
  return status;
}

tw_status tw_simulation_start(tw_simulation *simulation) {
  if (simulation->started) return TW_OK;
  if (simulation->failed_to_start)
    return TW_FAIL(simulation->scene.context, TW_BAD_INPUT, "this simulation failed to start; create a new one");
  const double began = tw_seconds();
  return tw_simulation_note_start(simulation, began, make_fields(simulation));
}

int64_t tw_simulation_step(const tw_simulation *simulation) {
  return simulation->started ? tw_solver_step(simulation->scene.solver) : 0;
}

int64_t tw_simulation_steps_left(const tw_simulation *simulation) {
  const int64_t left = simulation->scene.plan->steps - tw_simulation_step(simulation);
  return left > 0 ? left : 0;
}

int64_t tw_least_steps_taken(const tw_simulation *simulation) {
  return tw_simulation_step(simulation) * tw_least_steps(simulation->scene.plan);
}

int64_t tw_least_steps_in_all(const tw_simulation *simulation) {
  return tw_ending_likely_step(&simulation->ending, tw_simulation_step(simulation)) *
         tw_least_steps(simulation->scene.plan);
}

double tw_simulation_time(const tw_simulation *simulation) {
  return tw_scene_time(&simulation->scene, tw_simulation_step(simulation));
}

/* This waits for the first step, as the caller may set the fields until then. */
static void warn_if_idle(const tw_simulation *simulation) {
  const tw_scene *scene = &simulation->scene;
  if (simulation->energy_start == 0 && scene->times.sources_end == 0)
    tw_warn(scene->context,
            "%s: the fields start at zero and will stay so; add a source, or set them under \"initial\"",
            scene->problem->path);
}

tw_status tw_simulation_advance(tw_simulation *simulation, int64_t steps) {
  if (steps < 0) return TW_FAIL(simulation->scene.context, TW_BAD_INPUT, "a simulation cannot step backwards");
  TW_TRY(tw_simulation_start(simulation));
  if (steps == 0) return TW_OK;
  if (tw_simulation_step(simulation) == 0) warn_if_idle(simulation);
  json_decref(simulation->summary);
  simulation->summary = NULL;
  const double began = tw_seconds();
  const tw_status status = tw_agree(simulation->scene.context, tw_solver_advance(simulation->scene.solver, steps));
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
  return tw_agree(pool.context, status);
}

tw_status tw_simulation_energy(tw_simulation *simulation, double *energy) {
  TW_TRY(tw_simulation_start(simulation));
  return tw_agree(simulation->scene.context, tw_scene_energy(&simulation->scene, energy));
}

/* What a skewed pole stores is only estimated, and a PML does not keep the energy of the fields that start in it. */
static double allowed_growth(const tw_case *problem) {
  for (int m = 0; m < problem->material_count; m++)
    for (int i = 0; i < problem->materials[m].pole_count[TW_LORENTZ]; i++)
      if (tw_is_skewed(&problem->materials[m].poles[TW_LORENTZ][i])) return 1e3;
  return problem->pml.region ? 100 : 1.01;
}

tw_status tw_simulation_check_energy(tw_simulation *simulation) {
  const tw_scene *scene = &simulation->scene;
  double energy;
  TW_TRY(tw_simulation_energy(simulation, &energy));
  if (simulation->energy_given_at < scene->times.sources_end) {
    simulation->energy_given = fmax(simulation->energy_given, energy);
    simulation->energy_given_at = tw_simulation_time(simulation);
  }
  if (isfinite(energy) && energy <= allowed_growth(scene->problem) * simulation->energy_given) return TW_OK;
  const double least_steps = (double)tw_least_steps(scene->plan);
  return TW_FAIL(scene->context, TW_DIVERGED,
                 "%s: the run is unstable: with no source at work, the energy grew from %.3g to %.3g by time %g%s. The "
                 "step is %.3g and the stable step is %.3g; set a shorter time.step, or none",
                 scene->problem->path, simulation->energy_given, energy, tw_simulation_time(simulation),
                 tw_time_unit(scene->problem), scene->plan->dt / least_steps, scene->plan->stable_dt / least_steps);
}

double tw_gdof_per_pass(const tw_plan *plan, int64_t steps, double seconds) {
  const double dof_of_a_step = (double)plan->element_updates * plan->stored_fields * plan->coefficients;
  return seconds > 0 ? 1e-9 * dof_of_a_step * (double)steps / seconds : 0;
}
