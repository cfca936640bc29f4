/* Putting the caller's fields in place of a solver's. The state is saved, changed and restored, which closes its step.
 */
#include "base/comm.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "solver/fields.h"

enum { BATCH = 2048 };

static const double *fields_of(const tw_solver *solver, const double *fields, int64_t element) {
  return fields + element * solver->plan.coefficients * TW_FIELD_COUNT;
}

/* Until the first step of a run without sources, nothing else depends on the field scale. */
static bool may_rescale(const tw_solver *solver) { return solver->step == 0 && !solver->physics.drive.signal_count; }

static tw_status refuse_value(const tw_solver *solver, int64_t element, int field, double value) {
  const tw_whereabouts place = tw_element_place(solver->mesh, element);
  if (isfinite(value) && !tw_has_field(solver, field))
    return TW_FAIL(solver->context, TW_BAD_INPUT, "%s is %g in %s, but with `polarization: %s` there is none; give 0",
                   tw_field_names[field], value, place.text, tw_polarization_names[solver->problem->polarization]);
  return TW_FAIL(solver->context, TW_BAD_INPUT, "%s is %g in %s; %s", tw_field_names[field], value, place.text,
                 isfinite(value) ? "scale the fields down, as their energy would overflow" : "give finite fields");
}

/* Sets *largest to the values' size as an electric field. */
static tw_status check_values(const tw_solver *solver, const double *fields, double *largest) {
  const bool narrow = solver->problem->precision == TW_SINGLE && !may_rescale(solver);
  double unit[TW_FIELD_COUNT], limit[TW_FIELD_COUNT];
  for (int field = 0; field < TW_FIELD_COUNT; field++) {
    unit[field] = field < 3 ? 1 : solver->problem->units.impedance;
    limit[field] = !tw_has_field(solver, field) ? 0 : narrow ? 1e15 * solver->field_scale : 1e100;
  }
  for (int64_t node = 0; node < solver->mesh->element_count * solver->plan.coefficients; node++)
    for (int field = 0; field < TW_FIELD_COUNT; field++) {
      const double value = fields[node * TW_FIELD_COUNT + field], size = unit[field] * fabs(value);
      if (!(size <= limit[field])) return refuse_value(solver, node / solver->plan.coefficients, field, value);
      *largest = tw_greater(*largest, size);
    }
  return TW_OK;
}

static void replace_element(tw_solver *solver, int64_t element, const double *given, const double *extra) {
  if (solver->cohort_of[element] == TW_INERT) return;
  const int count = solver->plan.coefficients;
  double values[TW_MOST_VALUES], stored[TW_MOST_VALUES];
  for (int node = 0; node < count; node++)
    for (int field = 0; field < TW_FIELD_COUNT; field++) values[field * count + node] = *given++;
  tw_to_stored(solver, element, values, stored);
  tw_solver_restore(solver, element, stored, extra);
}

static tw_status replace_batch(tw_pool *pool, tw_solver *solver, const int64_t *elements, int count,
                               const double *fields) {
  int64_t start[BATCH + 1] = {0};
  for (int i = 0; i < count; i++) start[i + 1] = start[i] + tw_solver_extra_size(solver, elements[i]);
  double *state, *extra;
  TW_NEW(pool, extra, start[count]);
  if (start[count]) {
    TW_NEW(pool, state, (int64_t)count * solver->plan.stored_fields * solver->plan.coefficients);
    TW_TRY(tw_solver_save(solver, elements, count, state, extra));
  }
#pragma omp parallel for num_threads(solver->plan.threads)
  for (int i = 0; i < count; i++)
    replace_element(solver, elements[i], fields_of(solver, fields, elements[i]), extra + start[i]);
  return TW_OK;
}

static tw_status replace_all(tw_solver *solver, const double *fields) {
  TW_TRY(tw_reopen_state(solver));
  for (int64_t first = 0, left = solver->mesh->element_count; left > 0; first += BATCH, left -= BATCH) {
    tw_pool pool = {.context = solver->context};
    const tw_status status =
        replace_batch(&pool, solver, solver->order + first, left < BATCH ? (int)left : BATCH, fields);
    tw_pool_free(&pool);
    TW_TRY(status);
  }
  return TW_OK;
}

tw_status tw_solver_replace_fields(tw_solver *solver, const double *fields) {
  double largest = 0;
  TW_TRY(tw_agree(solver->context, check_values(solver, fields, &largest)));
  TW_TRY(tw_max_reals(solver->context, &largest, 1));
  if (may_rescale(solver)) solver->field_scale = tw_field_scale_for(largest);
  TW_TRY(tw_agree(solver->context, replace_all(solver, fields)));
  tw_launch *arrays = &solver->arrays;
  arrays->open_dt = arrays->dt = arrays->carry = arrays->gain = 0;
  return tw_solver_restored(solver);
}
