/* Stepping in time. */
#include "mesh/geometry.h"
#include "solver/selection.h"
#include "solver/signals.h"

enum {
  MOST_IN_A_BATCH = 1 << 16, /* steps between looks for a failure */
  BLOCKS_PER_POLL = 512      /* in a CPU's pass, to keep messages moving */
};

tw_launch tw_launch_over(const tw_solver *solver, const tw_cohort *cohort, int64_t first, int64_t count) {
  const tw_launch *own = &cohort->arrays;
  tw_launch launch = solver->arrays;
  launch.first = first;
  launch.count = count;
  launch.traits = own->traits;
  launch.rows = own->rows;
  launch.state = own->state;
  launch.residual = own->residual;
  launch.geometry = own->geometry;
  launch.levels = own->levels;
  for (int phase = 0; phase < TW_PHASES; phase++) launch.slots[phase] = own->slots[phase];
  launch.stamp += (unsigned long long)cohort->first_place;
  return launch;
}

static tw_status advance_blocks(tw_solver *solver, tw_launch_group *group, tw_pass_kind kind, const tw_cohort *cohort,
                                int64_t first, int64_t end) {
  if (first == end) return TW_OK;
  tw_launch launch = tw_launch_over(solver, cohort, first, end - first);
  return tw_engine_launch_in(&solver->engine, group, kind, &launch);
}

static tw_status advance_interior(tw_solver *solver, tw_pass_kind kind, int due, bool polling) {
  tw_launch_group group = {0};
  for (int i = 0; i < solver->cohort_count; i++) {
    const tw_cohort *cohort = &solver->cohorts[solver->launch_order[i].value];
    const int64_t end = cohort->end_due[due], some = polling ? (int64_t)BLOCKS_PER_POLL * solver->plan.threads : end;
    for (int64_t first = cohort->border_blocks; first < end; first += some) {
      TW_TRY(advance_blocks(solver, &group, kind, cohort, first, first + some < end ? first + some : end));
      if (polling) tw_halo_poll(&solver->halo, solver->arrays.tick, due);
    }
  }
  return TW_OK;
}

/* The interior's work hides the exchange: a GPU does it meanwhile, and a CPU between polls. */
static tw_status advance_with_halo(tw_solver *solver, tw_pass_kind kind, int due) {
  const bool on_gpu = solver->backend->gpu;
  tw_launch_group group = {0};
  for (const tw_cohort *cohort = solver->cohorts; cohort < solver->cohorts + solver->cohort_count; cohort++)
    TW_TRY(advance_blocks(solver, &group, kind, cohort, cohort->first_due[due], cohort->border_blocks));
  TW_TRY(tw_backend_mark(solver->backend));
  if (on_gpu) TW_TRY(advance_interior(solver, kind, due, false));
  TW_TRY(tw_halo_begin(&solver->halo, solver->arrays.tick, due));
  if (!on_gpu) TW_TRY(advance_interior(solver, kind, due, true));
  return tw_halo_end(&solver->halo, solver->arrays.tick, due);
}

static tw_status advance_elements(tw_solver *solver, tw_pass_kind kind, int due) {
  TW_TRY(solver->halo.count ? advance_with_halo(solver, kind, due) : advance_interior(solver, kind, due, false));
  solver->arrays.tick++;
  return TW_OK;
}

/* Turns the waves that the last pass sent into those that arrive. */
static tw_status pass_faces(tw_solver *solver, int due) {
  if (!solver->faces_due[due]) return TW_OK;
  tw_launch launch = solver->arrays;
  launch.count = solver->faces_due[due];
  launch.tick--;
  return tw_engine_launch(&solver->engine, TW_FACE_PASS, &launch);
}

static tw_status observe(tw_solver *solver, int64_t tick) {
  TW_TRY(tw_observe_expected(solver, tick));
  return tw_sample_spectra(solver, tick);
}

static tw_status take_ader_step(tw_solver *solver) {
  tw_launch *arrays = &solver->arrays;
  arrays->gain = 1;
  for (int64_t tick = 0; tick < tw_ticks_per_step(solver); tick++) {
    const int due = tw_due_level(solver, tick);
    TW_TRY(observe(solver, tick));
    TW_TRY(tw_cue_signals(solver, tick));
    TW_TRY(advance_elements(solver, solver->plan.levels > 1 ? TW_LOCAL_PASS : TW_ADER_PASS, due));
    TW_TRY(pass_faces(solver, due));
    arrays->open_dt = arrays->dt;
  }
  return TW_OK;
}

static tw_status take_runge_kutta_step(tw_solver *solver) {
  TW_TRY(observe(solver, 0));
  for (int stage = 0; stage < solver->plan.passes_per_step; stage++) {
    solver->arrays.carry = tw_stages[stage].carry;
    solver->arrays.gain = tw_stages[stage].gain;
    TW_TRY(tw_cue_signals(solver, stage));
    TW_TRY(pass_faces(solver, 0));
    TW_TRY(advance_elements(solver, TW_STAGE_PASS, 0));
  }
  return TW_OK;
}

/* A stage with no step and no gain only sends. */
tw_status tw_send_first_waves(tw_solver *solver) {
  return solver->plan.integrator == TW_LSERK ? advance_elements(solver, TW_STAGE_PASS, 0) : TW_OK;
}

static tw_status report_failure(const tw_solver *solver, int64_t step, int64_t place) {
  const tw_plan *plan = &solver->plan;
  const tw_case *problem = solver->problem;
  while (solver->element_at[place] < 0) place--;
  return TW_FAIL(solver->context, TW_DIVERGED, "%s: the fields stopped being finite at time %.6g%s, in %s; %s",
                 problem->path, tw_step_time(&solver->plan, step), tw_time_unit(problem),
                 tw_element_place(solver->mesh, solver->element_at[place]).text,
                 plan->dt > plan->stable_dt ? "leave out `time.step`, which is above the stable step"
                                            : "try `precision: double`, or a shorter `time.step`");
}

static tw_status take_batch(tw_solver *solver, int64_t steps) {
  const int64_t first = solver->step;
  for (; solver->step < first + steps; solver->step++) {
    solver->arrays.dt = tw_scaled_time(solver, tw_tick_time(solver, solver->step));
    solver->arrays.stamp = (unsigned long long)(solver->step - first) << TW_FAILURE_ELEMENT_BITS;
    TW_TRY(solver->plan.integrator == TW_ADER ? take_ader_step(solver) : take_runge_kutta_step(solver));
  }
  unsigned long long failure;
  TW_TRY(tw_backend_copy(solver->backend, &failure, solver->arrays.failure, sizeof failure));
  const int64_t failed_step = first + 1 + (int64_t)(failure >> TW_FAILURE_ELEMENT_BITS);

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
