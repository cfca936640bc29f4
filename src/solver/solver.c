/* Planning a run: its physics, its step, its back end and its memory. */
#include "base/memory.h"
#include "basis/bernstein.h"
#include "solver/state.h"

#include <math.h>

enum {
  MESH_BYTES = 150,       /* of an element, in the mesh */
  BOOKKEEPING_BYTES = 56, /* of an element, on the host: its place, its weight and its key for sorting */
  FIXED_BYTES = 32 << 20  /* for reading fields, and tables */
};

/* A thread earns its barrier with this many DOF in a pass, and a GPU its start with this many in a run. */
static const double dof_for_a_thread = 15e3, dof_for_a_gpu = 1e9;

static int real_bytes(const tw_case *problem) { return problem->precision == TW_DOUBLE ? 8 : 4; }

static int element_dof(const tw_case *problem, int dimension) {
  return TW_STORED_FIELDS(dimension) * tw_coefficient_count(dimension, problem->order);
}

/* The state passes through the host's memory on its way to a GPU too. */
tw_status tw_solver_check_memory(tw_context *context, const tw_case *problem, int dimension, double elements) {
  const double share = (double)tw_node_rank_count(context) / tw_rank_count(context);
  const double bytes = MESH_BYTES + BOOKKEEPING_BYTES + real_bytes(problem) * element_dof(problem, dimension);
  if (tw_memory_require(context, share * elements * bytes, "the run") == TW_OK) return tw_agree(context, TW_OK);
  return tw_agree(context, TW_FAIL(context, TW_NO_MEMORY, "%s: %s; use fewer cells, a lower order or more machines",
                                   problem->mesh.place, tw_context_error(context)));
}

static tw_status plan_memory(tw_solver *solver) {
  const tw_layout *layout = &solver->engine.kernels.layout;
  tw_plan *plan = &solver->plan;
  const int dimension = solver->mesh->dimension;
  const double elements = (double)solver->mesh->element_count;
  const double state = layout->real_bytes * element_dof(solver->problem, dimension);
  const double faces = (dimension + 1) * (layout->slot_words * layout->real_bytes + 2.0 * sizeof(uint32_t));
  const double rest = faces + (TW_GEOMETRY_ROWS(dimension) + 1) * layout->real_bytes;
  const double kernel = FIXED_BYTES + elements * ((plan->integrator == TW_LSERK ? 2 : 1) * state + rest);
  const double host = elements * (BOOKKEEPING_BYTES + (solver->backend->gpu ? state : 0));
  plan->device_bytes = solver->backend->gpu ? kernel : 0;
  plan->host_bytes = elements * MESH_BYTES + host + kernel - plan->device_bytes;
  if (tw_backend_require(solver->backend, host, kernel, "the run") == TW_OK) return TW_OK;
  return TW_FAIL(solver->context, TW_NO_MEMORY, "%s: %s; use a coarser mesh, a lower order or more machines",
                 solver->problem->path, tw_context_error(solver->context));
}

static tw_status fit_to_backend(tw_solver *solver, tw_options options) {
  const tw_backend *backend = solver->backend;
  tw_plan *plan = &solver->plan;
  TW_TRY(tw_engine_init(solver->backend, solver->mesh->dimension, solver->problem->order, real_bytes(solver->problem),
                        &solver->engine));
  const double paying = ceil((double)plan->dof / tw_rank_count(solver->context) / dof_for_a_thread);
  const bool all = options.threads || backend->kind == TW_BACKEND_REFERENCE;
  plan->threads = solver->engine.threads = all ? backend->threads : (int)fmin(backend->threads, paying);
  plan->backend = backend->name;
  plan->device = backend->device;
  return plan_memory(solver);
}

/* A run that was not bound to the GPU goes to the CPU if the GPU cannot take it. */
static tw_status choose_backend(tw_solver *solver, tw_options options) {
  const tw_plan *plan = &solver->plan;
  const double work = (double)plan->dof * (double)plan->steps * plan->passes_per_step;
  TW_TRY(tw_backend_open(solver->context, &options, work > dof_for_a_gpu, &solver->backend));
  const tw_status status = fit_to_backend(solver, options);
  if (!solver->backend->gpu || options.backend == TW_BACKEND_CUDA) return status;
  if (status != TW_OK) tw_warn(solver->context, "running on the CPU, since %s", tw_context_error(solver->context));
  int64_t failures = status != TW_OK;
  TW_TRY(tw_sum(solver->context, &failures, 1));
  if (!failures) return TW_OK;
  tw_backend_close(solver->backend);
  TW_TRY(tw_backend_open(solver->context, &options, false, &solver->backend));
  return fit_to_backend(solver, options);
}

static tw_status plan_run(tw_solver *solver, tw_options options) {
  const tw_case *problem = solver->problem;
  const tw_mesh *mesh = solver->mesh;
  tw_plan *plan = &solver->plan;
  TW_TRY(tw_bind_physics(&solver->pool, problem, mesh, solver->port, &solver->physics));
  solver->media = solver->physics.media;
  solver->walls = solver->physics.walls;
  plan->levels = 1;
  plan->level_elements[0] = mesh->total.elements;
  plan->integrator = problem->integrator == TW_LSERK ? TW_LSERK : TW_ADER;
  plan->passes_per_step = plan->integrator == TW_LSERK ? 5 : 1;
  plan->element_updates = mesh->total.elements * plan->passes_per_step;
  plan->coefficients = tw_coefficient_count(mesh->dimension, problem->order);
  plan->stored_fields = TW_STORED_FIELDS(mesh->dimension);
  plan->dof = mesh->total.elements * element_dof(problem, mesh->dimension);
  TW_TRY(tw_find_stable_step(solver));
  TW_TRY(tw_plan_steps(solver, 0, 0));
  if (problem->time.step > 0 && plan->dt > plan->stable_dt)
    tw_warn(solver->context, "%s: the step %.4g is above %.4g, the longest that is known to be stable",
            problem->time.step_place, plan->dt, plan->stable_dt);
  return choose_backend(solver, options);
}

static tw_status create(tw_context *context, const tw_case *problem, const tw_mesh *mesh, int port, tw_options options,
                        tw_solver **solver) {
  tw_pool pool = {.context = context};
  TW_NEW(&pool, *solver, 1);
  **solver = (tw_solver){.pool = pool, .context = context, .problem = problem, .mesh = mesh, .port = port};
  return plan_run(*solver, options);
}

tw_status tw_solver_create(tw_context *context, const tw_case *problem, const tw_mesh *mesh, int port,
                           const tw_options *options, tw_solver **solver) {
  const tw_status status =
      tw_agree(context, create(context, problem, mesh, port, options ? *options : (tw_options){0}, solver));
  if (status == TW_OK) return TW_OK;
  tw_solver_free(*solver);
  *solver = NULL;
  return status;
}

void tw_solver_free(tw_solver *solver) {
  if (!solver) return;
  tw_halo_free(&solver->halo);
  tw_backend_close(solver->backend);
  tw_pool_free(&solver->pool);
}

const tw_plan *tw_solver_plan(const tw_solver *solver) { return &solver->plan; }
int64_t tw_solver_step(const tw_solver *solver) { return solver->step; }
const int64_t *tw_solver_element_order(const tw_solver *solver) { return solver->element_at; }

const tw_physics *tw_solver_physics(const tw_solver *solver) { return &solver->physics; }
