/* Planning a run: its physics, its step, its back end and its memory. */
#include "backend/cpu.h"
#include "base/memory.h"
#include "basis/bernstein.h"
#include "solver/sides.h"

#include <math.h>

enum {
  MESH_BYTES = 150,         /* of an element, in the mesh */
  BOOKKEEPING_BYTES = 64,   /* of an element, on the host: its place, its weight and its key for sorting */
  LEAST_FOR_THREADS = 4096, /* elements, in planning */
  FIXED_BYTES = 32 << 20    /* for reading fields, and tables */
};

/* A thread earns its barrier with this many DOF in a pass. */
static const double dof_for_a_thread = 15e3;
/* For choosing a back end, from an H100 beside 16 Xeon cores: the DOF in a second of a thread among many and of the
 * GPU, and the seconds for its start, for a launch, and for a pass over one block of plain elements. */
static const double thread_speed = 0.5e9, gpu_speed = 150e9, gpu_start = 0.4, gpu_launch = 3e-6, gpu_block = 8e-6;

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

tw_status tw_require_planned_memory(tw_solver *solver) {
  const tw_plan *plan = &solver->plan;
  const double host = plan->host_bytes - (double)solver->mesh->element_count * MESH_BYTES;
  if (tw_backend_require(solver->backend, host, plan->device_bytes, "the run") == TW_OK) return TW_OK;
  return TW_FAIL(solver->context, TW_NO_MEMORY, "%s: %s; use a coarser mesh, a lower order%s or more machines",
                 solver->problem->path, tw_context_error(solver->context),
                 solver->spectra ? ", fewer frequencies" : "");
}

static tw_status plan_memory(tw_solver *solver) {
  const tw_layout *layout = tw_layout_of(solver);
  tw_plan *plan = &solver->plan;
  const bool on_gpu = solver->backend->gpu, local = plan->levels > 1;
  const double face =
      (local ? 1.25 : 1) * layout->slot_words * layout->real_bytes + (local ? 8.0 : 2.0) * sizeof(uint32_t);
  double kernel = FIXED_BYTES, state = 0;
  for (const tw_cohort *cohort = solver->cohorts; cohort < solver->cohorts + solver->cohort_count; cohort++) {
    const tw_rows *rows = &cohort->arrays.rows;
    const bool has_residual = plan->integrator == TW_LSERK || (on_gpu && cohort->arrays.traits.general);
    const double row = (double)cohort->elements * layout->real_bytes;
    state += row * rows->state;
    kernel += row * (rows->state + has_residual * rows->residual + rows->geometry + 1) +
              (double)cohort->elements * (solver->mesh->dimension + 1) * face;
  }
  plan->device_bytes = on_gpu ? kernel : 0;
  plan->host_bytes = (double)solver->mesh->element_count * (MESH_BYTES + BOOKKEEPING_BYTES) + (on_gpu ? state : kernel);
  return tw_require_planned_memory(solver);
}

/* Of a step, in the units of a plain element's DOF in a pass. */
static double work_of_step(const tw_solver *solver) {
  const tw_plan *plan = &solver->plan;
  return (double)plan->element_updates * plan->update_cost * element_dof(solver->problem, solver->mesh->dimension);
}

static double passes_of_step(const tw_solver *solver) {
  return (double)(solver->plan.passes_per_step * tw_ticks_per_step(solver));
}

/* Of so many that a rank may use. */
static int paying_threads(const tw_solver *solver, int threads) {
  const double work = work_of_step(solver) / passes_of_step(solver) / tw_rank_count(solver->context);
  return (int)fmin(threads, ceil(work / dof_for_a_thread));
}

static double cost_of(const tw_solver *solver, int cohort) {
  return tw_pass_cost(solver->cohorts[cohort].arrays.traits, solver->plan.integrator);
}

static tw_status order_launches(tw_solver *solver) {
  TW_NEW(&solver->pool, solver->launch_order, solver->cohort_count);
  for (int i = 0; i < solver->cohort_count; i++)
    solver->launch_order[i] = (tw_keyed){(uint64_t)(UINT32_MAX / cost_of(solver, i)), i};
  return tw_sort(solver->context, solver->launch_order, solver->cohort_count);
}

static tw_status fit_to_backend(tw_solver *solver, tw_options options) {
  const tw_backend *backend = solver->backend;
  tw_plan *plan = &solver->plan;
  bool with_general = false;
  for (int i = 0; i < solver->cohort_count; i++) with_general |= solver->cohorts[i].arrays.traits.general;
  TW_TRY(tw_engine_init(solver->backend, solver->mesh->dimension, solver->problem->order, real_bytes(solver->problem),
                        with_general, &solver->engine));
  for (tw_cohort *cohort = solver->cohorts; cohort < solver->cohorts + solver->cohort_count; cohort++)
    cohort->lanes = solver->engine.kernels[cohort->arrays.traits.general].layout.lanes;
  const bool all = options.threads || backend->kind == TW_BACKEND_REFERENCE;
  plan->threads = all ? backend->threads : paying_threads(solver, backend->threads);
  solver->engine.team = tw_team_of(options.threads ? plan->threads : 1, plan->threads);
  plan->backend = backend->name;
  plan->device = backend->device;
  return plan_memory(solver);
}

/* Whether a GPU would end the run sooner. The slowest rank sets the pace. Collective. */
static tw_status weigh_gpu(const tw_solver *solver, int asked_threads, bool *pays) {
  const tw_case *problem = solver->problem;
  int threads;
  TW_TRY(tw_cpu_threads(solver->context, asked_threads, &threads));
  /* A run with no end time lasts some tens of periods at least. */
  const double steps = problem->time.end > 0 ? (double)solver->plan.steps : 30 / (problem->band.most * solver->plan.dt);
  const double work = steps * work_of_step(solver) / tw_rank_count(solver->context);
  double least_pass = gpu_launch * solver->cohort_count;
  for (int i = 0; i < solver->cohort_count; i++) least_pass = fmax(least_pass, gpu_block * cost_of(solver, i));
  enum { ON_CPU, ON_GPU, CHOICES };
  double seconds[CHOICES] = {[ON_CPU] = work / (thread_speed * paying_threads(solver, threads)),
                             [ON_GPU] = gpu_start + steps * passes_of_step(solver) * least_pass + work / gpu_speed};
  TW_TRY(tw_max_reals(solver->context, seconds, CHOICES));
  *pays = seconds[ON_GPU] < seconds[ON_CPU];
  return TW_OK;
}

/* A run that was not bound to the GPU goes to the CPU if the GPU cannot take it. */
static tw_status choose_backend(tw_solver *solver, tw_options options) {
  bool worth_a_gpu;
  TW_TRY(weigh_gpu(solver, options.threads, &worth_a_gpu));
  TW_TRY(tw_backend_open(solver->context, &options, worth_a_gpu, &solver->backend));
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

/* The part of the plan that does not depend on the partition. */
static tw_status plan_elements(tw_solver *solver, int threads) {
  const tw_mesh *mesh = solver->mesh;
  tw_plan *plan = &solver->plan;
  TW_TRY(tw_cpu_threads(solver->context, threads, &plan->threads));
  if (mesh->element_count < LEAST_FOR_THREADS) plan->threads = 1;
  plan->coefficients = tw_coefficient_count(mesh->dimension, solver->problem->order);
  plan->stored_fields = TW_STORED_FIELDS(mesh->dimension);
  plan->dof = mesh->total.elements * element_dof(solver->problem, mesh->dimension);
  TW_TRY(tw_index_driven_sides(solver));
  TW_TRY(tw_halo_list(&solver->pool, mesh, &solver->halo));
  TW_TRY(tw_form_cohorts(solver));
  return tw_choose_steps(solver);
}

static tw_status plan_run(tw_solver *solver, int port, tw_options options) {
  const tw_case *problem = solver->problem;
  tw_plan *plan = &solver->plan;
  TW_TRY(tw_bind_physics(&solver->pool, problem, solver->mesh, port, &solver->physics));
  TW_TRY(plan_elements(solver, options.threads));
  TW_TRY(tw_settle_levels(solver));
  TW_TRY(tw_plan_steps(solver, 0, 0));
  if (problem->time.step > 0 && plan->dt > plan->stable_dt)
    tw_warn(solver->context, "%s: the step %.4g is above %.4g, the longest that is known to be stable",
            problem->time.step_place, problem->time.step, plan->stable_dt / (double)tw_ticks_per_step(solver));
  TW_TRY(order_launches(solver));
  return choose_backend(solver, options);
}

static tw_status allocate(tw_context *context, const tw_case *problem, const tw_mesh *mesh, tw_solver **solver) {
  tw_pool pool = {.context = context};
  TW_NEW(&pool, *solver, 1);
  **solver = (tw_solver){.pool = pool, .context = context, .problem = problem, .mesh = mesh};
  return TW_OK;
}

tw_status tw_solver_create(tw_context *context, const tw_case *problem, const tw_mesh *mesh, int port,
                           const tw_options *options, tw_solver **solver) {
  tw_status status = allocate(context, problem, mesh, solver);
  if (status == TW_OK) status = plan_run(*solver, port, options ? *options : (tw_options){0});
  status = tw_agree(context, status);
  if (status == TW_OK) return TW_OK;
  tw_solver_free(*solver);
  *solver = NULL;
  return status;
}

static tw_status partition(tw_solver *solver, tw_mesh *mesh) {
  TW_TRY(tw_bind_matter(&solver->pool, solver->problem, mesh, &solver->physics));
  TW_TRY(plan_elements(solver, 0));
  float *cost;
  TW_NEW(&solver->pool, cost, mesh->element_count);
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const double pass = tw_pass_cost(tw_traits_of(solver, element), solver->plan.integrator);
    cost[element] =
        (float)ldexp(pass, solver->cohort_of[element] == TW_INERT ? -TW_MAX_LEVELS : -solver->level_of[element]);
  }
  return tw_mesh_partition(solver->context, mesh, cost);
}

tw_status tw_solver_partition(tw_context *context, const tw_case *problem, tw_mesh *mesh) {
  if (tw_rank_count(context) == 1) return TW_OK;
  tw_solver *solver = NULL;
  tw_status status = allocate(context, problem, mesh, &solver);
  if (status == TW_OK) status = partition(solver, mesh);
  tw_solver_free(solver);
  return tw_agree(context, status);
}

void tw_solver_free(tw_solver *solver) {
  if (!solver) return;
  tw_halo_free(&solver->halo);
  tw_backend_close(solver->backend);
  tw_pool_free(&solver->pool);
}

const tw_plan *tw_solver_plan(const tw_solver *solver) { return &solver->plan; }
int64_t tw_solver_step(const tw_solver *solver) { return solver->step; }
const int64_t *tw_solver_element_order(const tw_solver *solver) { return solver->order; }

const tw_physics *tw_solver_physics(const tw_solver *solver) { return &solver->physics; }
