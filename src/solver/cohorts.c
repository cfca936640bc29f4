/* Sorting the elements by what their kernels must do. */
#include "basis/modes.h"
#include "solver/state.h"

double tw_pass_cost(tw_traits traits, tw_integrator integrator) {
  const double aside =
      0.8 * traits.stretches + 0.4 * traits.variables + 0.1 * traits.currents + (traits.metrics ? 2 : 0);
  if (integrator == TW_LSERK) return (traits.general ? 1.4 : 1.2) + 0.7 * aside;
  return (traits.general ? 1.8 : 1) + aside;
}

static int count_stretches(const tw_solver *solver, int64_t element) {
  if (!tw_in_pml(&solver->physics.pml, solver->mesh, element)) return 0;
  double *sigma = solver->pml_rates[element];
  tw_pml_rates(&solver->physics.pml, solver->mesh, element, sigma);
  return (sigma[0] > 0) + (sigma[1] > 0) + (sigma[2] > 0) > 1 ? 2 : 1;
}

static tw_traits find_traits(const tw_solver *solver, int64_t element, bool curved, bool driven) {
  const tw_medium *medium = tw_medium_of(solver, element);
  const int metrics = medium->isotropic ? 1 : tw_is_instantaneous(medium) ? solver->mesh->dimension - 1 : TW_METRICS;
  const bool dual = tw_is_dual(solver->problem, solver->mesh);
  tw_traits traits = {.tensors = curved || !medium->isotropic,
                      .responds = !tw_is_instantaneous(medium),
                      .metrics = curved ? metrics : 0,
                      .stretches = count_stretches(solver, element),
                      .variables = medium->current.count,
                      .first_electric = dual,
                      .electric = solver->mesh->dimension == 3 ? 3 : 1 + dual,
                      .currents = driven ? solver->physics.drive.current_signals : 0};
  traits.general = traits.tensors || traits.stretches || traits.responds || traits.currents;
  return traits;
}

static bool equal_traits(tw_traits a, tw_traits b) {
  return a.tensors == b.tensors && a.stretches == b.stretches && a.responds == b.responds && a.metrics == b.metrics &&
         a.variables == b.variables && a.currents == b.currents;
}

static tw_rows count_rows(const tw_solver *solver, tw_traits traits) {
  const int count = solver->plan.coefficients, fields = solver->plan.stored_fields * count;
  tw_rows rows = {.rest = traits.stretches * fields + traits.electric * count * traits.variables};
  rows.state = fields + rows.rest;
  rows.work = rows.rest + (traits.metrics ? fields : 0);
  rows.residual = rows.state + (traits.metrics ? fields : 0);
  rows.out = fields + (traits.general ? rows.state : 0);
  rows.variables = TW_GEOMETRY_ROWS(solver->mesh->dimension) + (traits.general ? TW_GENERAL_ROWS : 0);
  rows.metrics = rows.variables + TW_VARIABLE_ROWS * traits.variables;
  rows.currents =
      rows.metrics + TW_POINT_ROWS(solver->mesh->dimension) * solver->metric_points.points.count * traits.metrics;
  rows.geometry = rows.currents + traits.electric * count * traits.currents;
  return rows;
}

static tw_status join_cohort(tw_solver *solver, int64_t element, tw_traits traits, int64_t *capacity) {
  int i = 0;
  while (i < solver->cohort_count && !equal_traits(solver->cohorts[i].arrays.traits, traits)) i++;
  if (i == solver->cohort_count) {
    TW_RESERVE(&solver->pool, solver->cohorts, *capacity, i + 1);
    solver->cohorts[solver->cohort_count++] =
        (tw_cohort){.arrays = {.traits = traits, .rows = count_rows(solver, traits)}};
  }
  solver->cohorts[i].elements++;
  solver->cohort_of[element] = (uint16_t)i;
  return TW_OK;
}

tw_status tw_form_cohorts(tw_solver *solver) {
  enum { CURVED = 1, DRIVEN = 2 };
  const tw_mesh *mesh = solver->mesh;
  const int order = solver->problem->order;
  if (mesh->node) {
    tw_mapped_points *at = &solver->metric_points;
    TW_TRY(tw_collapsed_points(&solver->pool, mesh->dimension, order, TW_METRIC_POINTS(mesh->dimension, order),
                               &at->points));
    TW_TRY(tw_list_node_shapes(&solver->pool, mesh, &at->points, &at->shapes));
  }
  TW_NEW(&solver->pool, solver->cohort_of, mesh->element_count);
  if (solver->problem->pml.region) TW_NEW(&solver->pool, solver->pml_rates, mesh->element_count);
  uint16_t *marks = solver->cohort_of;
  for (int64_t element = 0; element < mesh->element_count; element++)
    marks[element] = tw_element_is_curved(mesh, element) ? CURVED : 0;
  for (int64_t i = 0; i < solver->physics.drive.current_count; i++)
    marks[solver->physics.drive.current_element[i]] |= DRIVEN;
  int64_t capacity = 0;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const tw_traits traits = find_traits(solver, element, marks[element] & CURVED, marks[element] & DRIVEN);
    solver->cohort_of[element] = TW_INERT;
    if (!tw_medium_of(solver, element)->conductor) TW_TRY(join_cohort(solver, element, traits, &capacity));
  }
  return TW_OK;
}
