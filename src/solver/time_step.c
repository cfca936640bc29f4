/* The size and number of the steps. docs/method.md says how the constants were found. */
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "solver/state.h"

/* dt = C r / (c (N + 1) (N + 3)), by dimension and integrator. */
static const double courant[2][3] = {{[TW_ADER] = 3.1, [TW_LSERK] = 7.8}, {[TW_ADER] = 2.4, [TW_LSERK] = 6.0}};

static const double most_steps = 1e15, endless_steps = 0x1p40;

tw_status tw_find_stable_step(tw_solver *solver) {
  const tw_mesh *mesh = solver->mesh;
  enum { CROSSING, RADIUS, INVERSE_RADIUS, MEASURES };
  double least[MEASURES] = {INFINITY, INFINITY, INFINITY};
  int64_t limiting = -1;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const double radius = tw_element_inradius(mesh, element), crossing = radius / tw_medium_of(solver, element)->speed;
    if (crossing < least[CROSSING]) limiting = element;
    least[CROSSING] = tw_lesser(least[CROSSING], crossing);
    least[RADIUS] = tw_lesser(least[RADIUS], radius);
    least[INVERSE_RADIUS] = tw_lesser(least[INVERSE_RADIUS], 1 / radius);
  }
  const double own = least[CROSSING];
  TW_TRY(tw_min_reals(solver->context, least, MEASURES));
  const int64_t own_origin = limiting >= 0 && own == least[CROSSING] ? mesh->origin[limiting] : INT64_MAX;
  int64_t first_origin = own_origin;
  TW_TRY(tw_min(solver->context, &first_origin, 1));

  tw_plan *plan = &solver->plan;
  const int order = solver->problem->order;
  plan->limiting_element = own_origin == first_origin ? limiting : -1;
  solver->length_scale = ldexp(1, (ilogb(least[RADIUS]) - ilogb(least[INVERSE_RADIUS])) / 2);
  plan->stable_dt = courant[mesh->dimension - 2][plan->integrator] * least[CROSSING] / ((order + 1) * (order + 3)) *
                    (solver->problem->units.length / solver->problem->units.light_speed);
  return TW_OK;
}

tw_status tw_plan_steps(tw_solver *solver, int64_t step, double time) {
  const tw_case_time *given = &solver->problem->time;
  tw_plan *plan = &solver->plan;
  const double longest = given->step > 0 ? given->step : plan->stable_dt,
               span = given->end > 0 ? given->end - time : endless_steps * longest;
  /* A step that divides the span is kept, however the division rounds. */
  const double steps = span > 0 ? ceil(span / longest * (1 - 1e-13)) : 0;
  if (!(steps < most_steps))
    return TW_FAIL(
        solver->context, TW_BAD_INPUT,
        "%s: reaching this time takes %.3g steps of %.3g, and the limit is %g; check its unit and the mesh's",
        given->place, steps, longest, most_steps);
  plan->dt = steps > 0 ? span / steps : longest;
  plan->steps = step + (int64_t)steps;
  plan->origin = time - (double)step * plan->dt;
  plan->end = given->end > 0 ? given->end : time + span;
  return TW_OK;
}

void tw_solver_end_at(tw_solver *solver, int64_t step) {
  tw_plan *plan = &solver->plan;
  if (step != plan->steps) plan->end = plan->origin + (double)step * plan->dt;
  plan->steps = step;
}
