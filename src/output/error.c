/* The distance from an exact solution at the end time: the square root of the integral of
 *     eps_r |E - E_exact|^2 + mu_r |Z0 (H - H_exact)|^2. */
#include "base/comm.h"
#include "basis/bernstein.h"
#include "basis/points.h"
#include "case/formula.h"
#include "mesh/curved.h"
#include "output/kind.h"
#include "output/spot_check.h"
#include "output/sweep.h"

#include <math.h>

/* One thread's values at an element's quadrature points. */
typedef struct {
  tw_evaluator *evaluator; /* exists only during the sweep */
  double (*points)[3], *measure;
  double *exact, *computed; /* [field][point] */
} workspace;

typedef struct {
  const tw_scene *scene;
  tw_points rule;
  tw_node_shapes *shapes;
  workspace *of_thread;
  double *of_slot, integral;
} error_state;

static tw_status prepare(tw_output *output) {
  const tw_scene *scene = output->scene;
  error_state *state;
  TW_NEW(output->pool, state, 1);
  output->state = state;
  state->scene = scene;
  /* The error's leading term has degree N + 1. */
  const int order = scene->problem->order;
  TW_TRY(tw_quadrature_points(output->pool, scene->mesh->dimension, order, 2 * (order + 1), &state->rule));
  TW_TRY(tw_list_node_shapes(output->pool, scene->mesh, &state->rule, &state->shapes));
  TW_NEW(output->pool, state->of_slot, tw_batch_capacity(scene));
  TW_NEW(output->pool, state->of_thread, scene->plan->threads);
  const int64_t count = state->rule.count;
  for (int thread = 0; thread < scene->plan->threads; thread++) {
    TW_NEW(output->pool, state->of_thread[thread].points, count);
    TW_NEW(output->pool, state->of_thread[thread].measure, count);
    TW_NEW(output->pool, state->of_thread[thread].exact, TW_FIELD_COUNT * count);
    TW_NEW(output->pool, state->of_thread[thread].computed, TW_FIELD_COUNT * count);
  }
  return tw_spot_check(scene, &output->request->exact, state->rule.barycentric[0], scene->times.likely_end);
}

/* The integral over the element of the squared difference of E (from field 0) or H (from field 3). */
static double square(const tw_points *rule, const workspace *work, int first_field) {
  double sum = 0;
  for (int field = first_field; field < first_field + 3; field++)
    for (int i = 0; i < rule->count; i++) {
      const double difference = work->computed[field * rule->count + i] - work->exact[field * rule->count + i];
      sum += work->measure[i] * difference * difference;
    }
  return sum;
}

static void integrate_element(void *user, const tw_visit *visit) {
  const error_state *state = user;
  const tw_scene *scene = state->scene;
  const tw_points *rule = &state->rule;
  const workspace *work = &state->of_thread[visit->thread];
  tw_map_points(scene->mesh, visit->element, rule, state->shapes, work->points, work->measure);
  tw_evaluate(work->evaluator, (const double(*)[3])work->points, rule->count, scene->plan->end, work->exact);
  tw_apply_table(rule->values, scene->plan->coefficients, rule->count, TW_FIELD_COUNT, visit->coefficients,
                 work->computed);
  const tw_medium *medium = &tw_solver_physics(scene->solver)->media[scene->mesh->region_label[visit->element]];
  const double epsilon = medium->least_epsilon, mu = medium->least_mu;
  const double impedance = scene->problem->units.impedance;
  state->of_slot[visit->slot] = epsilon * square(rule, work, 0) + mu * impedance * impedance * square(rule, work, 3);
}

static tw_status add_batch(void *user, int64_t first, int count) {
  error_state *state = user;
  if (first == 0) state->integral = 0;
  for (int slot = 0; slot < count; slot++) state->integral += state->of_slot[slot];
  return TW_OK;
}

static tw_status integrate(error_state *state, const tw_field_formulas *exact) {
  tw_status status = TW_OK;
  int made = 0;
  while (status == TW_OK && made < state->scene->plan->threads) {
    status = tw_evaluator_create(state->scene->context, exact, &state->of_thread[made].evaluator);
    if (status == TW_OK) made++;
  }
  if (status == TW_OK) status = tw_sweep(state->scene, 0, integrate_element, add_batch, state);
  while (made > 0) tw_evaluator_free(state->of_thread[--made].evaluator);
  return status;
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  error_state *state = output->state;
  const tw_scene *scene = output->scene;
  TW_TRY(integrate(state, &output->request->exact));
  TW_TRY(tw_sum_reals(scene->context, &state->integral, 1));
  const double l2 = sqrt(state->integral * pow(scene->problem->units.length, scene->mesh->dimension));
  if (isfinite(l2))
    tw_note(scene->context, "%s: the L2 distance from the exact fields is %.3g", output->file_name, l2);
  else
    tw_warn(scene->context, "%s: the exact fields are not finite everywhere, so neither is the error",
            output->request->place);
  tw_file_printf(&output->file, "%.*g,%.17g\n", instant->time_digits, instant->time, l2);
  return TW_OK;
}

const tw_output_kind tw_error_output = {
    .extension = "csv", .header = "time,l2\n", .prepare = prepare, .record = record, .keep = tw_keep_nothing};
