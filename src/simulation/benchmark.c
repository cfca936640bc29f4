#include "simulation/benchmark.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "simulation/describe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BATCHES = 5 };

/* Hardware draws less power on zeros, and can then run faster. These waves are far shorter than a cell, and reach the
 * other components in the first step. */
static const char *const box_cases[] = {
    [2] = "mesh: {box: {min: [0, 0], max: [1, 1], cells: [1, 1]}}\n"
          "initial: {ez: sin(37*x+59*y)}\n"
          "time: {end: 100}\n",
    [3] = "mesh: {box: {min: [0, 0, 0], max: [1, 1, 1], cells: [1, 1, 1]}}\n"
          "initial: {ex: sin(37*x+59*y+83*z), hz: sin(71*x+43*y+29*z)}\n"
          "time: {end: 100}\n",
};

/* Sizes in DOF: one that is far beyond the cache, and one that is set up in a moment. */
typedef struct {
  const char *name;
  tw_backend_kind kind;
  double large, small;
} backend_sizes;

static const backend_sizes backends[] = {
    {"cpu", TW_BACKEND_CPU, 30e6, 3e6},
    {"cuda", TW_BACKEND_CUDA, 80e6, 10e6},
    {"reference", TW_BACKEND_REFERENCE, 1e6, 5e4},
};

/* Owns the case and the simulation. */
typedef struct {
  int dimension;
  tw_case *problem;
  tw_simulation *simulation;
} timed_box;

static const backend_sizes *sizes_of_kind(tw_backend_kind kind) {
  for (size_t i = 0; i < sizeof backends / sizeof *backends; i++)
    if (backends[i].kind == kind) return &backends[i];
  return &backends[0];
}

static const backend_sizes *sizes_in_use(const tw_simulation *simulation) {
  const backend_sizes *sizes = backends;
  while (strcmp(sizes->name, simulation->scene.plan->backend) != 0) sizes++;
  return sizes;
}

/* Leaves *index alone if there is no word. NULL ends the list. */
static tw_status choose_word(tw_context *context, const char *what, const char *word, const char *const *known,
                             int *index) {
  int count = 0;
  while (known[count]) count++;
  return word ? tw_choose(context, what, word, known, count, index) : TW_OK;
}

static tw_status apply_workload(tw_context *context, const tw_workload *workload, tw_case *problem) {
  if (workload->order < 0 || workload->order > TW_MAX_ORDER)
    return TW_FAIL(context, TW_BAD_INPUT, "the order cannot be %d; give 1 to %d", workload->order, TW_MAX_ORDER);
  if (workload->elements < 0) return TW_FAIL(context, TW_BAD_INPUT, "the number of elements is negative");
  int precision = (int)problem->precision, integrator = (int)problem->integrator;
  TW_TRY(choose_word(context, "precision", workload->precision, tw_precision_names, &precision));
  TW_TRY(choose_word(context, "integrator", workload->integrator, tw_integrator_names, &integrator));
  if (workload->order) problem->order = workload->order;
  problem->precision = (tw_precision)precision;
  problem->integrator = (tw_integrator)integrator;
  return TW_OK;
}

static tw_status parse_box_case(tw_context *context, const tw_workload *workload, timed_box *box) {
  box->dimension = workload->dimension ? workload->dimension : 3;
  if (box->dimension != 2 && box->dimension != 3)
    return TW_FAIL(context, TW_BAD_INPUT, "the dimension cannot be %d; give 2 or 3", box->dimension);
  TW_TRY(tw_case_parse(context, box_cases[box->dimension], "benchmark", NULL, 0, &box->problem));
  return apply_workload(context, workload, box->problem);
}

static double elements_for(const timed_box *box, double dof) {
  const int fields = box->dimension == 2 ? TW_FIELD_COUNT / 2 : TW_FIELD_COUNT;
  return dof / (fields * tw_coefficient_count(box->dimension, box->problem->order));
}

/* Nearly a cube, of cubic cells. */
static tw_status build_box(tw_context *context, const tw_options *options, double elements, timed_box *box) {
  tw_simulation_free(box->simulation);
  tw_case_mesh *mesh = &box->problem->mesh;
  double cells = elements / (box->dimension == 2 ? 2 : 6);
  for (int axis = 0; axis < box->dimension; axis++) {
    mesh->max[axis] = fmax(1, round(pow(cells, 1.0 / (box->dimension - axis))));
    mesh->cells[axis] = (int64_t)mesh->max[axis];
    cells /= mesh->max[axis];
  }
  return tw_simulation_create(context, box->problem, options, &box->simulation);
}

static void free_box(timed_box *box) {
  tw_simulation_free(box->simulation);
  tw_case_free(box->problem);
}

static tw_status time_steps(tw_simulation *simulation, int64_t steps, double *seconds) {
  const double before = simulation->stepping_seconds;
  TW_TRY(tw_simulation_advance(simulation, steps));
  *seconds = simulation->stepping_seconds - before;
  return tw_max_reals(simulation->scene.context, seconds, 1);
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The speed of each batch, in rising order. The batches take about `budget` seconds together, after a warm-up that also
 * finds their length. */
static tw_status measure(tw_simulation *simulation, double budget, double speeds[BATCHES]) {
  double seconds;
  TW_TRY(tw_simulation_advance(simulation, 1));
  int64_t steps = 1;
  for (;; steps *= 2) {
    TW_TRY(time_steps(simulation, steps, &seconds));
    if (seconds > budget / BATCHES / 4) break;
  }
  steps = (int64_t)ceil((double)steps * budget / BATCHES / seconds);
  for (int batch = 0; batch < BATCHES; batch++) {
    TW_TRY(time_steps(simulation, steps, &seconds));
    speeds[batch] = tw_gdof_per_pass(simulation->scene.plan, steps, seconds);
  }
  qsort(speeds, BATCHES, sizeof *speeds, compare_doubles);
  return TW_OK;
}

/* The size depends on the back end, and the automatic choice of that may depend on the size. */
static tw_status build_large_box(tw_context *context, const tw_options *options, timed_box *box) {
  const backend_sizes *expected = sizes_of_kind(options ? options->backend : TW_BACKEND_AUTO);
  TW_TRY(build_box(context, options, elements_for(box, expected->large), box));
  const backend_sizes *chosen = sizes_in_use(box->simulation);
  return chosen == expected ? TW_OK : build_box(context, options, elements_for(box, chosen->large), box);
}

static tw_status benchmark(tw_context *context, const tw_workload *workload, const tw_options *options, timed_box *box,
                           char **report) {
  TW_TRY(parse_box_case(context, workload, box));
  TW_TRY(workload->elements ? build_box(context, options, (double)workload->elements, box)
                            : build_large_box(context, options, box));
  double speeds[BATCHES];
  TW_TRY(measure(box->simulation, 1.0, speeds));
  json_t *results = json_pack("{sf sf s[ff]}", "setup_seconds", box->simulation->setup_seconds, "gdof_per_pass",
                              speeds[BATCHES / 2], "gdof_per_pass_range", speeds[0], speeds[BATCHES - 1]);
  return tw_report_finish(context, tw_json_merge(tw_describe_method(box->simulation), results), report);
}

tw_status tw_benchmark(tw_context *context, const tw_workload *workload, const tw_options *options, char **report) {
  *report = NULL;
  timed_box box = {0};
  const tw_status status = benchmark(context, workload, options, &box, report);
  free_box(&box);
  return tw_agree(context, status);
}

static tw_status time_small_box(tw_context *context, const tw_simulation *simulation, timed_box *box, double *seconds) {
  const tw_scene *scene = &simulation->scene;
  const tw_plan *plan = scene->plan;
  const backend_sizes *sizes = sizes_in_use(simulation);
  const int ranks = tw_rank_count(scene->context);
  const tw_workload workload = {.order = scene->problem->order,
                                .precision = tw_precision_names[scene->problem->precision],
                                .integrator = tw_integrator_names[plan->integrator],
                                .dimension = scene->mesh->dimension};
  TW_TRY(parse_box_case(context, &workload, box));
  TW_TRY(build_box(context, &(tw_options){sizes->kind, plan->threads},
                   elements_for(box, fmin((double)plan->dof / ranks, sizes->small)), box));
  double speeds[BATCHES];
  TW_TRY(measure(box->simulation, 0.05, speeds));
  *seconds = plan->update_cost * tw_gdof_per_pass(plan, tw_ending_likely_step(&simulation->ending, 0), 1) /
             (ranks * speeds[BATCHES / 2]);
  return TW_OK;
}

/* The box has a context of its own, so that its notes and warnings do not pass for the simulation's. */
static tw_status estimate_alone(const tw_simulation *simulation, double *seconds) {
  tw_context *context = simulation->scene.context, *quiet = tw_context_create();
  if (!quiet) return TW_FAIL(context, TW_NO_MEMORY, "out of memory");
  timed_box box = {0};
  const tw_status status = time_small_box(quiet, simulation, &box, seconds);
  if (status != TW_OK) tw_set_error(context, "cannot estimate the run time: %s", tw_context_error(quiet));
  free_box(&box);
  tw_context_free(quiet);
  return status;
}

tw_status tw_estimate_seconds(const tw_simulation *simulation, double *seconds) {
  tw_context *context = simulation->scene.context;
  TW_TRY(tw_agree(context, tw_rank(context) == 0 ? estimate_alone(simulation, seconds) : TW_OK));
  return tw_broadcast(context, seconds, sizeof *seconds, 0);
}
