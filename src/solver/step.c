/* Stepping in time. */
#include "mesh/geometry.h"
#include "solver/state.h"

enum {
  MOST_IN_A_BATCH = 1 << 16, /* steps between looks for a failure */
  POLLS = 8                  /* in a CPU's pass, to keep messages moving */
};

/* The five-stage, fourth-order scheme of Carpenter and Kennedy (1994). */
static const struct {
  double carry, gain;
} stages[] = {{0, 1432997174477.0 / 9575080441755},
              {-567301805773.0 / 1357537059087, 5161836677717.0 / 13612068292357},
              {-2404267990393.0 / 2016746695238, 1720146321549.0 / 2090206949498},
              {-3550918686646.0 / 2091501179385, 3134564353537.0 / 4481467310338},
              {-1275806237668.0 / 842570457699, 2277821191437.0 / 14882151754819}};

static tw_status advance_blocks(tw_solver *solver, tw_pass_kind kind, int64_t first, int64_t end) {
  return tw_engine_launch(&solver->engine, kind, tw_launch_over(solver, first, end - first));
}

/* The interior's work hides the exchange: a GPU does it meanwhile, and a CPU between polls. */
static tw_status advance_with_halo(tw_solver *solver, tw_pass_kind kind) {
  const int64_t border = solver->border_blocks, interior = solver->blocks - border;
  const bool on_gpu = solver->backend->gpu;
  TW_TRY(advance_blocks(solver, kind, 0, border));
  TW_TRY(tw_backend_mark(solver->backend));
  if (on_gpu) TW_TRY(advance_blocks(solver, kind, border, solver->blocks));
  TW_TRY(tw_halo_begin(&solver->halo, solver->parity));
  for (int part = 0; !on_gpu && part < POLLS; part++) {
    TW_TRY(advance_blocks(solver, kind, border + interior * part / POLLS, border + interior * (part + 1) / POLLS));
    tw_halo_poll(&solver->halo);
  }
  return tw_halo_end(&solver->halo);
}

static tw_status take_pass(tw_solver *solver, tw_pass_kind kind) {
  TW_TRY(solver->halo.count ? advance_with_halo(solver, kind) : advance_blocks(solver, kind, 0, solver->blocks));
  tw_launch faces = tw_launch_over(solver, 0, solver->mixer_count);
  faces.mixers = solver->mixers[solver->parity];
  solver->parity ^= 1;
  return tw_engine_launch(&solver->engine, TW_FACE_PASS, faces);
}

static tw_status take_step(tw_solver *solver) {
  tw_launch *arrays = &solver->arrays;
  arrays->dt = tw_scaled_time(solver, solver->plan.dt);
  if (solver->plan.integrator == TW_ADER) {
    TW_TRY(take_pass(solver, TW_ADER_PASS));
    arrays->open_dt = arrays->dt;
    return TW_OK;
  }
  for (size_t stage = 0; stage < sizeof stages / sizeof *stages; stage++) {
    arrays->carry = stages[stage].carry;
    arrays->gain = stages[stage].gain;
    TW_TRY(take_pass(solver, TW_STAGE_PASS));
  }
  return TW_OK;
}

/* A stage with no step and no gain only sends. */
tw_status tw_send_first_waves(tw_solver *solver) {
  return solver->plan.integrator == TW_LSERK ? take_pass(solver, TW_STAGE_PASS) : TW_OK;
}

static tw_status report_failure(const tw_solver *solver, int64_t step, int64_t place) {
  const tw_plan *plan = &solver->plan;
  const tw_case *problem = solver->problem;
  const int64_t last = solver->mesh->element_count - 1;
  return TW_FAIL(solver->context, TW_DIVERGED, "%s: the fields stopped being finite at time %.6g%s, in %s; %s",
                 problem->path, plan->origin + (double)step * plan->dt, problem->units.si ? " s" : "",
                 tw_element_place(solver->mesh, solver->element_at[place < last ? place : last]).text,
                 plan->dt > plan->stable_dt ? "leave out `time.step`, which is above the stable step"
                                            : "try `precision: double`, or a shorter `time.step`");
}

static tw_status take_batch(tw_solver *solver, int64_t steps) {
  for (int64_t step = 0; step < steps; step++) {
    solver->arrays.stamp = (unsigned long long)step << TW_FAILURE_ELEMENT_BITS;
    TW_TRY(take_step(solver));
  }
  unsigned long long failure;
  TW_TRY(tw_backend_copy(solver->backend, &failure, solver->arrays.failure, sizeof failure));
  const int64_t failed_step = solver->step + 1 + (int64_t)(failure >> TW_FAILURE_ELEMENT_BITS);
  solver->step += steps;
  const tw_status status = failure == TW_NO_FAILURE ? TW_OK : report_failure(solver, failed_step, (uint32_t)failure);
  return tw_agree_on_first(solver->context, status, failed_step);
}

/* An unstable run that ends before its fields overflow has failed too. */
static tw_status check_growth(tw_solver *solver) {
  double energy;
  TW_TRY(tw_solver_energy(solver, &energy));
  if (energy <= 1.01 * solver->first_energy) return TW_OK;
  return TW_FAIL(solver->context, TW_DIVERGED,
                 "%s: this step is unstable, and the energy has grown %.3g times by the end time; leave it out",
                 solver->problem->time.step_place, energy / solver->first_energy);
}

static tw_status advance(tw_solver *solver, int64_t steps) {
  for (; steps > 0; steps -= MOST_IN_A_BATCH)
    TW_TRY(take_batch(solver, steps < MOST_IN_A_BATCH ? steps : MOST_IN_A_BATCH));
  return solver->first_energy > 0 && solver->step == solver->plan.steps ? check_growth(solver) : TW_OK;
}

tw_status tw_solver_advance(tw_solver *solver, int64_t steps) {
  return tw_agree(solver->context, advance(solver, steps));
}
