/* The fields at time 0, interpolated from the case's expressions. */
#include "basis/points.h"
#include "case/formula.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "solver/fields.h"
#include "solver/sides.h"

#include <omp.h>

typedef struct {
  tw_solver *solver;
  tw_evaluator **evaluators; /* one for each thread */
} interpolation;

static void evaluate(const interpolation *job, int64_t element, double (*points)[3], double *values) {
  const tw_mapped_points *nodes = &job->solver->nodes;
  tw_map_points(job->solver->mesh, element, &nodes->points, nodes->shapes, points, NULL);
  tw_evaluate(job->evaluators[omp_get_thread_num()], (const double(*)[3])points, job->solver->plan.coefficients, 0,
              values);
}

/* The index of the first value that cannot be used, or -1. Raises *largest to the others' size as an electric field. */
static int find_fault(const interpolation *job, const double *values, double *largest) {
  const tw_case *problem = job->solver->problem;
  for (int field = 0; field < TW_FIELD_COUNT; field++) {
    if (!problem->initial.text[field]) continue;
    const double unit = field < 3 ? 1 : problem->units.impedance;
    const double limit = tw_has_field(job->solver, field) ? 1e100 : 0; /* so that the energy is finite */
    double most = 0;
    for (int i = field * job->solver->plan.coefficients; i < (field + 1) * job->solver->plan.coefficients; i++) {
      if (!(fabs(values[i]) <= limit)) return i;
      most = tw_greater(most, fabs(values[i]));
    }
    *largest = tw_greater(*largest, unit * most);
  }
  return -1;
}

static tw_status refuse_element(const interpolation *job, int64_t element) {
  const tw_solver *solver = job->solver;
  double points[TW_MAX_COEFFICIENTS][3], values[TW_MOST_VALUES], largest = 0;
  evaluate(job, element, points, values);
  const int fault = find_fault(job, values, &largest), field = fault / job->solver->plan.coefficients;
  const double *point = points[fault % job->solver->plan.coefficients];
  const tw_place place = solver->problem->initial.place[field];
  if (!tw_has_field(solver, field))
    return TW_FAIL(solver->context, TW_BAD_INPUT,
                   "%s: with `polarization: %s` there is no %s; give %s, or the other polarization", place,
                   tw_polarization_names[solver->problem->polarization], tw_field_names[field],
                   solver->problem->polarization == TW_EZ ? "ez, hx and hy" : "hz, ex and ey");
  return TW_FAIL(
      solver->context, TW_BAD_INPUT,
      "%s: %s is %s at (%g, %g, %g); look for a division by zero, or the root or logarithm of a negative number", place,
      tw_field_names[field], isfinite(values[fault]) ? "above 1e100" : "not finite", point[0], point[1], point[2]);
}

static void settle(const tw_medium *medium, int64_t count, double *values) {
  for (int64_t i = 0; medium->added_epsilon != 0 && i < count; i++) {
    double field[3] = {values[i], values[count + i], values[2 * count + i]};
    tw_settle_field(medium, field);
    for (int c = 0; c < 3; c++) values[c * count + i] = field[c];
  }
}

static bool interpolate_element(const interpolation *job, int64_t place, double *largest) {
  tw_solver *solver = job->solver;
  const int64_t element = solver->element_at[place];
  tw_prefetch_place(solver, place);
  double points[TW_MAX_COEFFICIENTS][3], values[TW_MOST_VALUES], stored[TW_MOST_VALUES];
  evaluate(job, element, points, values);
  if (find_fault(job, values, largest) >= 0) return false;
  settle(tw_medium_of(solver, element), solver->plan.coefficients, values);
  tw_to_stored(solver, element, values, stored);
  tw_solver_restore(solver, element, stored, NULL);
  return true;
}

static tw_status interpolate_all(const interpolation *job, double *largest) {
  const tw_solver *solver = job->solver;
  int64_t faulty = INT64_MAX;
  double greatest = 0;
#pragma omp parallel for num_threads(solver->plan.threads) reduction(min : faulty) reduction(max : greatest)
  for (int64_t place = 0; place < solver->places; place++)
    if (solver->element_at[place] >= 0 && solver->element_at[place] < faulty &&
        !interpolate_element(job, place, &greatest))
      faulty = solver->element_at[place];
  const bool failed = faulty < INT64_MAX;
  TW_TRY(tw_agree_on_first(solver->context, failed ? refuse_element(job, faulty) : TW_OK,
                           failed ? solver->mesh->origin[faulty] : 0));
  *largest = greatest;
  return tw_max_reals(solver->context, largest, 1);
}

static tw_status interpolate(tw_pool *pool, interpolation *job) {
  tw_solver *solver = job->solver;
  if (!(job->evaluators = tw_pool_alloc(pool, solver->plan.threads, sizeof(void *)))) return TW_NO_MEMORY;
  for (int thread = 0; thread < solver->plan.threads; thread++)
    TW_TRY(tw_evaluator_create(solver->context, &solver->problem->initial, &job->evaluators[thread]));
  double largest;
  TW_TRY(interpolate_all(job, &largest));
  const double scale = tw_field_scale_for(fmax(largest, solver->physics.drive.typical_field));
  if (scale == solver->field_scale) return TW_OK;
  solver->field_scale = scale;
  return interpolate_all(job, &largest);
}

tw_status tw_set_initial_fields(tw_solver *solver) {
  solver->field_scale = tw_field_scale_for(solver->physics.drive.typical_field);
  if (!tw_has_initial_fields(solver->problem)) return TW_OK;
  tw_pool pool = {.context = solver->context};
  interpolation job = {.solver = solver};
  const tw_status status = interpolate(&pool, &job);
  for (int thread = 0; job.evaluators && thread < solver->plan.threads; thread++)
    tw_evaluator_free(job.evaluators[thread]);
  tw_pool_free(&pool);
  return status;
}
