/* Bringing a solver's state to life, from the case's initial fields or from a saved state. */
#include "solver/fields.h"

#include <math.h>

static size_t state_bytes(const tw_solver *solver) { return solver->blocks * tw_block_state_bytes(solver); }

static tw_status allocate_state(tw_solver *solver) {
  tw_backend *backend = solver->backend;
  TW_TRY(tw_arrange_elements(solver));
  TW_TRY(tw_pack_elements(solver));
  TW_TRY(tw_draft_allocate(backend, state_bytes(solver), &solver->state));
  solver->arrays.state = solver->arrays.residual = solver->state.kernel; /* ADER never touches the residual */
  if (solver->plan.integrator == TW_LSERK)
    TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, state_bytes(solver), &solver->arrays.residual));
  void *failure;
  TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, sizeof TW_NO_FAILURE, &failure));
  solver->arrays.failure = failure;
  return tw_backend_copy(backend, failure, &(unsigned long long){TW_NO_FAILURE}, sizeof TW_NO_FAILURE);
}

static tw_status publish_state(tw_solver *solver) {
  TW_TRY(tw_draft_publish(solver->backend, &solver->state, state_bytes(solver)));
  TW_TRY(tw_send_first_waves(solver));
  return solver->plan.dt > solver->plan.stable_dt ? tw_solver_energy(solver, &solver->first_energy) : TW_OK;
}

static tw_status start(tw_solver *solver) {
  TW_TRY(allocate_state(solver));
  TW_TRY(tw_set_initial_fields(solver));
  return publish_state(solver);
}

tw_status tw_solver_start(tw_solver *solver) { return tw_agree(solver->context, start(solver)); }

tw_moment tw_solver_moment(const tw_solver *solver) {
  const tw_plan *plan = &solver->plan;
  const double time = solver->step == plan->steps ? plan->end : plan->origin + (double)solver->step * plan->dt;
  return (tw_moment){solver->step, time, solver->length_scale, solver->field_scale};
}

static tw_status resume(tw_solver *solver, const tw_moment *moment) {
  const double dt = solver->plan.dt;
  const bool on_plan = fabs((double)moment->step * dt - moment->time) <= 1e-9 * dt + 1e-15 * moment->time;
  if (!on_plan) TW_TRY(tw_plan_steps(solver, moment->step, moment->time));
  solver->step = moment->step;
  solver->length_scale = moment->length_scale;
  solver->field_scale = moment->field_scale;
  return allocate_state(solver);
}

tw_status tw_solver_resume(tw_solver *solver, const tw_moment *moment) {
  return tw_agree(solver->context, resume(solver, moment));
}

void tw_solver_restore(tw_solver *solver, const int64_t *elements, int64_t count, const double *state) {
  const int64_t values = solver->plan.stored_fields * solver->plan.coefficients;
#pragma omp parallel for num_threads(solver->plan.threads)
  for (int64_t i = 0; i < count; i++)
    tw_put_stored(solver, solver->state.host, solver->place_of[elements[i]], state + i * values);
}

tw_status tw_solver_restored(tw_solver *solver) { return tw_agree(solver->context, publish_state(solver)); }
