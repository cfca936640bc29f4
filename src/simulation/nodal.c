/* Reading and setting the fields at the elements' nodes. */
#include "base/comm.h"
#include "basis/bernstein.h"
#include "mesh/curved.h"
#include "output/sweep.h"
#include "simulation/simulation.h"

#include <math.h>

typedef struct {
  tw_pool pool;
  const tw_scene *scene;
  tw_points nodes;
  double *out;
} transfer;

void tw_simulation_shape(const tw_simulation *simulation, int64_t *elements, int *nodes_per_element) {
  *elements = simulation->scene.mesh->element_count;
  *nodes_per_element = simulation->scene.plan->coefficients;
}

static tw_status with_nodes(const tw_scene *scene, tw_status (*fill)(transfer *job), double *out) {
  transfer job = {.pool = {.context = scene->context}, .scene = scene, .out = out};
  tw_status status = tw_interpolation_points(&job.pool, scene->mesh->dimension, scene->problem->order, &job.nodes);
  if (status == TW_OK) status = fill(&job);
  tw_pool_free(&job.pool);
  return status;
}

static tw_status fill_positions(transfer *job) {
  const tw_mesh *mesh = job->scene->mesh;
  tw_node_shapes *shapes;
  TW_TRY(tw_list_node_shapes(&job->pool, mesh, &job->nodes, &shapes));
#pragma omp parallel for num_threads(job->scene->plan->threads)
  for (int64_t element = 0; element < mesh->element_count; element++)
    tw_map_points(mesh, element, &job->nodes, shapes, (double(*)[3])job->out + element * job->nodes.count, NULL);
  return TW_OK;
}

tw_status tw_simulation_nodes(const tw_simulation *simulation, double *positions) {
  return with_nodes(&simulation->scene, fill_positions, positions);
}

static void evaluate_element(void *user, const tw_visit *visit) {
  const transfer *job = user;
  const int count = job->nodes.count;
  double values[TW_FIELD_COUNT * TW_MAX_COEFFICIENTS], *out = job->out + visit->element * count * TW_FIELD_COUNT;
  tw_apply_table(job->nodes.values, count, count, TW_FIELD_COUNT, visit->coefficients, values);
  for (int node = 0; node < count; node++)
    for (int field = 0; field < TW_FIELD_COUNT; field++) *out++ = values[field * count + node];
}

static tw_status fill_fields(transfer *job) { return tw_sweep(job->scene, 0, evaluate_element, NULL, job); }

tw_status tw_simulation_get_fields(tw_simulation *simulation, double *fields) {
  TW_TRY(tw_simulation_start(simulation));
  return tw_agree(simulation->scene.context, with_nodes(&simulation->scene, fill_fields, fields));
}

/* The new energy is the caller's doing, and no sign of an unstable step. */
tw_status tw_simulation_set_fields(tw_simulation *simulation, const double *fields) {
  TW_TRY(tw_simulation_start(simulation));
  TW_TRY(tw_solver_replace_fields(simulation->scene.solver, fields));
  json_decref(simulation->summary);
  simulation->summary = NULL;
  simulation->scene.energy.known = false;
  double energy;
  TW_TRY(tw_simulation_energy(simulation, &energy));
  if (tw_simulation_step(simulation) == 0)
    simulation->energy_start = simulation->energy_given = simulation->ending.energy.peak = energy;
  simulation->energy_given = fmax(simulation->energy_given, energy);
  return TW_OK;
}
