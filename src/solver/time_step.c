/* The integrator, the size and number of the steps, and each element's level. */
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "solver/element_step.h"
#include "solver/sides.h"

enum {
  BINS_PER_LEVEL = 8,
  BINS = BINS_PER_LEVEL * TW_MAX_LEVELS,
  COST_UNIT = 16,   /* costs are summed as integers, so that the ranks do not change them */
  LEVEL_WASTE = 10, /* in elements: a level's last blocks are not full, and its launch takes time */
  LEAST_STEPS = 32  /* of the top level, so that rounding up their number costs little */
};

static const double most_steps = 1e15, endless_steps = 0x1p40;
/* Faces between levels cost extra. */
static const double local_overhead = 1.2;
/* How far the steps may move a spectrum, and the Q of its peaks. */
static const double spectrum_error = 1e-4, spectrum_q = 50;

typedef struct {
  tw_solver *solver;
  tw_steps *own;            /* of each element */
  tw_steps least, accurate; /* of all elements, and for the results */
  double *ader;             /* each element's step that is both stable and accurate */
  double least_ader;
  int64_t ader_cost[BINS], runge_kutta_cost;
  int64_t elements; /* that have fields */
} survey;

typedef struct {
  double step, cost; /* level 0's, and per time */
  int top;
} ladder;

static int passes_of(tw_integrator integrator) { return integrator == TW_LSERK ? 5 : 1; }

/* Without a band, nothing says that ADER's damping would show. */
static bool may_take_runge_kutta(const tw_case *problem) {
  return problem->integrator == TW_LSERK || (problem->integrator == TW_INTEGRATOR_AUTO && problem->band.place);
}

static bool has_output(const tw_case *problem, tw_output_type type) {
  for (int i = 0; i < problem->output_count; i++)
    if (problem->outputs[i].type == type) return true;
  return false;
}

/* The omega dt at which ADER has this Q of its own. */
static double step_for_q(double own_q) { return cbrt(2.4 / own_q); }

/* ADER must not change a resonance's Q of 1e5 by more than 1e-3, or a spectrum's peak by more than its share.
 * Runge-Kutta is limited by its error in phase. */
static tw_steps accurate_steps(const tw_case *problem) {
  if (!problem->band.place) return (tw_steps){{INFINITY, INFINITY, INFINITY}};
  const double frequency = tw_light_frequency(&problem->units, problem->band.most);
  const double own_q = has_output(problem, TW_RESONANCES) ? 1e5 / 1e-3 : spectrum_q / spectrum_error;
  const double ader = problem->integrator == TW_ADER ? 0.1 : step_for_q(own_q);
  return (tw_steps){{[TW_ADER] = ader / frequency, [TW_LSERK] = 0.12 / frequency}};
}

/* ADER takes the jumps between elements by Euler's rule. That moves a spectrum by about omega dt (k h)^N N! / (2N +
 * 1)!, which shows below order 4. A mesh that would need less than a quarter of the step has a far greater error
 * itself. */
static double accurate_ader_step(const survey *s, int64_t element) {
  const tw_solver *solver = s->solver;
  const tw_case *problem = solver->problem;
  const double longest = s->accurate.of[TW_ADER];
  if (problem->order >= 4 || problem->integrator == TW_ADER || !problem->band.place) return longest;
  const tw_medium *medium = tw_medium_of(solver, element);
  if (medium->conductor || tw_in_pml(&solver->physics.pml, solver->mesh, element)) return longest;
  const double frequency = tw_light_frequency(&problem->units, problem->band.most);
  const double index = creal(csqrt(tw_permittivity(medium, frequency) * medium->least_mu));
  const double phase = frequency * index * tw_element_mean_edge(solver->mesh, element);
  double error = 1.0 / (2 * problem->order + 1);
  for (int n = 1; n <= problem->order; n++) error *= phase / (problem->order + n);
  return fmin(longest, fmax(spectrum_error / error, step_for_q(spectrum_q / spectrum_error) / 4) / frequency);
}

static tw_status find_least(survey *s) {
  tw_solver *solver = s->solver;
  const tw_mesh *mesh = solver->mesh;
  const bool walls_count = may_take_runge_kutta(solver->problem) && tw_has_walls_from(solver, TW_CONDUCTING);
  double ader = INFINITY, accurate_ader = INFINITY, runge_kutta = INFINITY, radius = INFINITY,
         inverse_radius = INFINITY;
#pragma omp parallel for reduction(min                                                                                 \
                                   : ader, accurate_ader, runge_kutta, radius, inverse_radius)                         \
    num_threads(solver->plan.threads)
  for (int64_t element = 0; element < mesh->element_count; element++) {
    s->own[element] = tw_stable_steps(solver, element, walls_count);
    s->ader[element] = tw_lesser(s->own[element].of[TW_ADER], accurate_ader_step(s, element));
    accurate_ader = tw_lesser(accurate_ader, s->ader[element]);
    const double own = tw_element_inradius(mesh, element);
    ader = tw_lesser(ader, s->own[element].of[TW_ADER]);
    runge_kutta = tw_lesser(runge_kutta, s->own[element].of[TW_LSERK]);
    radius = tw_lesser(radius, own);
    inverse_radius = tw_lesser(inverse_radius, 1 / own);
  }
  double least[] = {ader, runge_kutta, radius, inverse_radius, accurate_ader};
  TW_TRY(tw_min_reals(solver->context, least, 5));
  s->least_ader = least[4];
  s->least = (tw_steps){{[TW_ADER] = least[0], [TW_LSERK] = least[1]}};
  solver->length_scale = ldexp(1, (ilogb(least[2]) - ilogb(least[3])) / 2);
  if (isfinite(least[0])) return TW_OK;
  return TW_FAIL(solver->context, TW_BAD_INPUT, "%s: good conductors fill the whole mesh, so there are no fields",
                 solver->problem->path);
}

static double first_step(const survey *s, tw_integrator integrator) {
  return integrator == TW_ADER ? s->least_ader : fmin(s->least.of[integrator], s->accurate.of[integrator]);
}

/* How many times the least step an element can take, in levels. Equal elements differ by rounding. */
static double headroom(const survey *s, int64_t element) {
  return tw_lesser(log2(s->ader[element] / first_step(s, TW_ADER)) + 1e-6, TW_MAX_LEVELS - 1);
}

static tw_status sum_costs(survey *s) {
  const tw_solver *solver = s->solver;
  for (int64_t element = 0; element < solver->mesh->element_count; element++) {
    if (solver->cohort_of[element] == TW_INERT) continue;
    const tw_traits traits = tw_traits_of(solver, element);
    s->ader_cost[(int)(headroom(s, element) * BINS_PER_LEVEL)] += (int64_t)(COST_UNIT * tw_pass_cost(traits, TW_ADER));
    s->runge_kutta_cost += (int64_t)(COST_UNIT * tw_pass_cost(traits, TW_LSERK));
    s->elements++;
  }
  TW_TRY(tw_sum(solver->context, &s->elements, 1));
  TW_TRY(tw_sum(solver->context, s->ader_cost, BINS));
  return tw_sum(solver->context, &s->runge_kutta_cost, 1);
}

/* Level 0 may step by less than it could, `lowered` bins, if more elements then reach a higher level. */
static ladder price_ladder(const survey *s, int lowered, int top) {
  double cost = COST_UNIT * LEVEL_WASTE * (2 - ldexp(1, -top));
  for (int bin = 0; bin < BINS; bin++)
    cost += ldexp((double)s->ader_cost[bin], -(int)fmin(top, floor((double)(bin + lowered) / BINS_PER_LEVEL)));
  const double step = first_step(s, TW_ADER) * exp2(-(double)lowered / BINS_PER_LEVEL);
  return (ladder){step, cost * (top ? local_overhead : 1) / step, top};
}

static ladder choose_ladder(const survey *s) {
  const tw_case *problem = s->solver->problem;
  const double given = tw_light_time(&problem->units, problem->time.step);
  const bool divides_span = problem->time.end > 0 && !problem->band.place;
  const double span = divides_span ? tw_light_time(&problem->units, problem->time.end) : INFINITY;
  ladder best = price_ladder(s, 0, 0);
  for (int top = 1; problem->time.local && top < TW_MAX_LEVELS; top++)
    for (int lowered = 0; lowered < (given > 0 ? 1 : BINS_PER_LEVEL); lowered++) {
      const ladder tried = price_ladder(s, lowered, top);
      if (tried.cost < 0.98 * best.cost && ldexp(given > 0 ? given : tried.step, top) * LEAST_STEPS <= span)
        best = tried;
    }
  return best;
}

static tw_status find_limiting_element(const survey *s) {
  tw_solver *solver = s->solver;
  const tw_integrator integrator = solver->plan.integrator;
  int64_t element = 0;
  while (element < solver->mesh->element_count && s->own[element].of[integrator] != s->least.of[integrator]) element++;
  const int64_t own_origin = element < solver->mesh->element_count ? solver->mesh->origin[element] : INT64_MAX;
  int64_t first_origin = own_origin;
  TW_TRY(tw_min(solver->context, &first_origin, 1));
  solver->plan.limiting_element = own_origin == first_origin ? element : -1;
  return TW_OK;
}

/* The case may leave it to the cost. */
static tw_integrator choose_integrator(const survey *s, ladder ader) {
  const tw_case *problem = s->solver->problem;
  const double cost =
      passes_of(TW_LSERK) * (double)(s->runge_kutta_cost + COST_UNIT * LEVEL_WASTE) / first_step(s, TW_LSERK);
  return problem->integrator == TW_LSERK || (may_take_runge_kutta(problem) && cost < ader.cost) ? TW_LSERK : TW_ADER;
}

static double global_update_rate(const survey *s) {
  const tw_case *problem = s->solver->problem;
  const tw_integrator integrator = choose_integrator(s, price_ladder(s, 0, 0));
  const double step =
      problem->time.step > 0 ? problem->time.step : first_step(s, integrator) / tw_light_time(&problem->units, 1);
  return (double)s->elements * passes_of(integrator) / step;
}

static tw_status choose(survey *s) {
  tw_solver *solver = s->solver;
  const tw_case *problem = solver->problem;
  tw_plan *plan = &solver->plan;
  TW_TRY(find_least(s));
  TW_TRY(sum_costs(s));
  ladder chosen = choose_ladder(s);
  plan->integrator = choose_integrator(s, chosen);
  plan->passes_per_step = passes_of(plan->integrator);
  plan->global_update_rate = global_update_rate(s);
  if (plan->integrator == TW_LSERK) chosen = (ladder){.step = first_step(s, TW_LSERK)};

  const double unit = tw_light_time(&problem->units, 1), lowered = log2(first_step(s, TW_ADER) / chosen.step);
  plan->stable_dt = s->least.of[plan->integrator] / unit;
  solver->longest_dt = problem->time.step > 0 ? problem->time.step : chosen.step / unit;
  for (int64_t element = 0; chosen.top && element < solver->mesh->element_count; element++)
    solver->level_of[element] = (uint8_t)tw_lesser(headroom(s, element) + lowered, chosen.top);
  return find_limiting_element(s);
}

tw_status tw_choose_steps(tw_solver *solver) {
  survey s = {.solver = solver, .accurate = accurate_steps(solver->problem)};
  TW_NEW(&solver->pool, solver->level_of, solver->mesh->element_count);
  TW_NEW(&solver->pool, s.own, solver->mesh->element_count);
  TW_NEW(&solver->pool, s.ader, solver->mesh->element_count);
  TW_TRY(choose(&s));
  tw_pool_release(&solver->pool, s.ader);
  tw_pool_release(&solver->pool, s.own);
  return TW_OK;
}

/* Spectra and fits need samples that fall on even steps, in a run that is later resumed to another end time too. */
tw_status tw_plan_steps(tw_solver *solver, int64_t step, double time) {
  const tw_case_time *given = &solver->problem->time;
  tw_plan *plan = &solver->plan;
  const double longest = solver->longest_dt, ticks = (double)tw_ticks_per_step(solver);
  const double span = given->end > 0 ? given->end - time : endless_steps / ticks * longest;
  /* A step that divides the span is kept, however the division rounds. */
  const double steps = span > 0 ? ceil(span / longest * (1 - 1e-13)) : 0;
  if (!(steps * ticks < most_steps))
    return TW_FAIL(
        solver->context, TW_BAD_INPUT,
        "%s: reaching this time takes %.3g steps of %.3g, and the limit is %g; check its unit and the mesh's",
        given->place, steps * ticks, longest / ticks, most_steps);
  const bool is_even = steps > 0 && !solver->problem->band.place;
  const double left = span - (steps - 1) * longest;
  plan->dt = is_even ? span / steps : longest;
  plan->last_dt = is_even || given->end == 0 || longest - left < 1e-13 * span ? plan->dt : left;
  plan->steps = step + (int64_t)steps;
  plan->origin = time - (double)step * plan->dt;
  plan->end = given->end > 0 ? given->end : time + span;
  return TW_OK;
}

void tw_solver_end_at(tw_solver *solver, int64_t step) {
  tw_plan *plan = &solver->plan;
  if (step == plan->steps) return;
  plan->end = tw_step_time(plan, step);
  plan->steps = step;
  plan->last_dt = plan->dt;
}
