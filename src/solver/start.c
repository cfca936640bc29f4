/* Bringing a solver's state to life, from the case's initial fields or from a saved state. */
#include "solver/selection.h"
#include "solver/signals.h"

static size_t rows_bytes(const tw_solver *solver, const tw_cohort *cohort, int rows) {
  return cohort->blocks * rows * tw_row_bytes(solver, cohort);
}

static tw_status allocate_cohort(tw_solver *solver, tw_cohort *cohort) {
  tw_launch *arrays = &cohort->arrays;
  TW_TRY(tw_draft_allocate(solver->backend, rows_bytes(solver, cohort, arrays->rows.state), &cohort->state));
  arrays->state = arrays->residual = cohort->state.kernel; /* ADER never touches a plain element's residual */
  if (solver->plan.integrator == TW_ADER && !arrays->traits.general) return TW_OK;
  return tw_backend_allocate(solver->backend, TW_KERNEL_MEMORY, rows_bytes(solver, cohort, arrays->rows.residual),
                             &arrays->residual);
}

static tw_status allocate_state(tw_solver *solver) {
  tw_backend *backend = solver->backend;
  const tw_mesh *mesh = solver->mesh;
  TW_TRY(tw_interpolation_points(&solver->pool, mesh->dimension, solver->problem->order, &solver->nodes.points));
  TW_TRY(tw_list_node_shapes(&solver->pool, mesh, &solver->nodes.points, &solver->nodes.shapes));
  TW_TRY(tw_arrange_elements(solver));
  for (int i = 0; i < solver->cohort_count; i++) TW_TRY(allocate_cohort(solver, &solver->cohorts[i]));
  void *failure;
  const unsigned long long none = TW_NO_FAILURE;
  TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, sizeof none, &failure));
  solver->arrays.failure = failure;
  return tw_backend_copy(backend, failure, &none, sizeof none);
}

/* These need the field scale. */
static tw_status make_tables(tw_solver *solver) {
  TW_TRY(tw_pack_elements(solver));
  TW_TRY(tw_connect_elements(solver));
  TW_TRY(tw_prepare_signals(solver));
  solver->wall_memory_step = solver->step;
  return tw_prepare_spectra(solver);
}

tw_status tw_reopen_state(tw_solver *solver) {
  for (tw_cohort *cohort = solver->cohorts; cohort < solver->cohorts + solver->cohort_count; cohort++)
    TW_TRY(tw_draft_reopen(solver->backend, rows_bytes(solver, cohort, cohort->arrays.rows.state), &cohort->state));
  return TW_OK;
}

static tw_status publish_state(tw_solver *solver) {
  for (tw_cohort *cohort = solver->cohorts; cohort < solver->cohorts + solver->cohort_count; cohort++)
    TW_TRY(tw_draft_publish(solver->backend, &cohort->state, rows_bytes(solver, cohort, cohort->arrays.rows.state)));
  if (solver->wall_words)
    TW_TRY(
        tw_mirror_upload(solver->backend, &solver->wall_memory, solver->wall_words * tw_layout_of(solver)->real_bytes));
  TW_TRY(tw_send_first_waves(solver));
  const bool may_grow = solver->plan.dt > solver->plan.stable_dt && !solver->physics.drive.signal_count;
  return may_grow ? tw_solver_energy(solver, &solver->first_energy) : TW_OK;
}

static tw_status start(tw_solver *solver) {
  TW_TRY(allocate_state(solver));
  TW_TRY(tw_set_initial_fields(solver));
  TW_TRY(make_tables(solver));
  return publish_state(solver);
}

tw_status tw_solver_start(tw_solver *solver) { return tw_agree(solver->context, start(solver)); }

tw_moment tw_solver_moment(const tw_solver *solver) {
  return (tw_moment){solver->step, tw_step_time(&solver->plan, solver->step), solver->plan.dt, solver->length_scale,
                     solver->field_scale};
}

/* Spectra go on with their samples' times, and those must fall on steps. */
static void divide_saved_step(tw_solver *solver, double saved) {
  const double asked = solver->longest_dt, ticks = (double)tw_ticks_per_step(solver);
  solver->longest_dt = saved / ceil(saved / asked * (1 - 1e-9));
  if (solver->longest_dt < asked * (1 - 1e-9))
    tw_note(solver->context, "the spectra need a step that divides the checkpoint's, so it is %.4g in place of %.4g",
            solver->longest_dt / ticks, asked / ticks);
}

static tw_status resume(tw_solver *solver, const tw_moment *moment) {
  if (solver->spectra) divide_saved_step(solver, moment->dt);
  const double dt = solver->plan.dt;
  const bool on_plan = fabs((double)moment->step * dt - moment->time) <= 1e-9 * dt + 1e-15 * moment->time;
  if (!on_plan || (solver->spectra && solver->longest_dt != dt))
    TW_TRY(tw_plan_steps(solver, moment->step, moment->time));
  solver->step = moment->step;
  solver->length_scale = moment->length_scale;
  solver->field_scale = moment->field_scale;
  TW_TRY(allocate_state(solver));
  return make_tables(solver);
}

tw_status tw_solver_resume(tw_solver *solver, const tw_moment *moment) {
  return tw_agree(solver->context, resume(solver, moment));
}

tw_status tw_solver_restored(tw_solver *solver) { return tw_agree(solver->context, publish_state(solver)); }
