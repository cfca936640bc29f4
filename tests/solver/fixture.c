#include "solver/fixture.h"

#include "basis/bernstein.h"
#include "basis/points.h"
#include "case/formula.h"
#include "mesh/geometry.h"

#include <stdio.h>
#include <stdlib.h>

int create_context(void **state) { return !(*state = tw_context_create()); }

int free_context(void **state) {
  tw_context_free(*state);
  return 0;
}

/* From -1 to 1. */
static double noise(uint64_t key) {
  for (int round = 0; round < 3; round++) key = (key ^ key >> 29) * 0x9e3779b97f4a7c15ULL + 1;
  return (double)(key >> 11) * 0x1p-52 - 1;
}

static int label_of_face(const tw_mesh *mesh, int64_t element, int face) {
  static const struct {
    int axis;
    double at;
    int label;
  } planes[] = {{0, 0, 1}, {0, 0.5, 2}, {0, 1, 3}, {1, 0, 4}, {1, 1, 4}, {2, 0, 5}, {2, 1, 5}};
  for (int i = 0; i < COUNT_OF(planes) && planes[i].axis < mesh->dimension; i++) {
    int on = 0;
    for (int corner = 0; corner <= mesh->dimension; corner++)
      on += corner != face && mesh->position[mesh->corner[element][corner]][planes[i].axis] == planes[i].at;
    if (on == mesh->dimension) return planes[i].label;
  }
  return 0;
}

static void label_mesh(tw_mesh *mesh, bool speckled) {
  static tw_group regions[] = {{"left", 1, 1, 0}, {"right", 2, 1, 0}};
  static tw_group faces[] = {{"start", 1, 1, 0}, {"middle", 2, 1, 0}, {"end", 3, 1, 0}, {"y", 4, 1, 0}, {"z", 5, 1, 0}};
  static int start[] = {0, 0, 1, 2, 3, 4, 5}, member[] = {0, 1, 2, 3, 4};
  mesh->regions = (tw_groups){2, 3, regions, start, member};
  mesh->face_groups = (tw_groups){5, 6, faces, start, member};
  for (int64_t element = 0; element < mesh->element_count; element++) {
    double centre[3];
    tw_element_centre(mesh, element, centre);
    mesh->region_label[element] = 1 + (speckled ? noise(mesh->origin[element]) > 0 : centre[0] > 0.5);
    for (int face = 0; face <= mesh->dimension; face++)
      mesh->face_label[element][face] = label_of_face(mesh, element, face);
  }
}

tw_status try_recipe(tw_context *context, recipe how, trial *t) {
  *t = (trial){.context = context};
  char text[2000];
  snprintf(text, sizeof text, "mesh: m.msh\n%s", how.text);
  TW_TRY(tw_case_parse(context, text, "c.yaml", NULL, 0, &t->problem));
  t->problem->order = how.order;
  t->problem->precision = how.precision;
  t->problem->integrator = how.integrator;
  t->problem->polarization = how.polarization;
  TW_TRY(tw_mesh_box(context, (double[]){0, 0, 0}, (double[]){1, 1, how.cells[2] > 0}, how.cells, &t->mesh));
  TW_TRY(tw_mesh_partition(context, t->mesh, NULL));
  label_mesh(t->mesh, how.speckled);
  for (int64_t vertex = 0; how.bend && vertex < t->mesh->vertex_count; vertex++) how.bend(t->mesh->position[vertex]);
  TW_TRY(tw_solver_create(context, t->problem, t->mesh, 0, &how.options, &t->solver));
  t->plan = tw_solver_plan(t->solver);
  return TW_OK;
}

trial plan_trial(tw_context *context, recipe how) {
  trial t;
  assert_ok(context, try_recipe(context, how, &t));
  return t;
}

trial start_trial(tw_context *context, recipe how) {
  const trial t = plan_trial(context, how);
  assert_ok(context, tw_solver_start(t.solver));
  return t;
}

trial start_at_random(tw_context *context, recipe how) {
  const trial t = plan_trial(context, how);
  tw_moment moment = tw_solver_moment(t.solver);
  moment.field_scale = 1;
  assert_ok(context, tw_solver_resume(t.solver, &moment));
  for (int64_t element = 0; element < t.mesh->element_count; element++) {
    double state[TW_FIELD_COUNT * TW_MAX_COEFFICIENTS];
    for (int i = 0; i < t.plan->stored_fields * t.plan->coefficients; i++)
      state[i] = (float)noise((uint64_t)t.mesh->origin[element] * COUNT_OF(state) + i);
    tw_solver_restore(t.solver, &element, 1, state);
  }
  assert_ok(context, tw_solver_restored(t.solver));
  return t;
}

void free_trial(trial *t) {
  tw_solver_free(t->solver);
  tw_mesh_free(t->mesh);
  tw_case_free(t->problem);
}

void advance(const trial *t, int64_t steps) { assert_ok(t->context, tw_solver_advance(t->solver, steps)); }
void finish(const trial *t) { advance(t, t->plan->steps - tw_solver_step(t->solver)); }

double energy_of(const trial *t) {
  double energy;
  assert_ok(t->context, tw_solver_energy(t->solver, &energy));
  return energy;
}

double *fields_of(const trial *t, double delay) {
  const int64_t count = t->mesh->element_count;
  int64_t *elements = calloc(count + 1, sizeof *elements);
  double *fields = calloc(count + 1, sizeof *fields * TW_FIELD_COUNT * t->plan->coefficients);
  for (int64_t element = 0; element < count; element++) elements[element] = element;
  assert_ok(t->context, tw_solver_read(t->solver, elements, count, delay, fields));
  free(elements);
  return fields;
}

double relative_difference(const trial *part, const trial *whole, double delay) {
  const int values = TW_FIELD_COUNT * part->plan->coefficients;
  double *some = fields_of(part, delay), *all = fields_of(whole, delay), difference = 0, size = 0;
  for (int64_t i = 0; i < whole->mesh->element_count * values; i++) size = fmax(size, fabs(all[i]));
  for (int64_t i = 0; i < part->mesh->element_count * values; i++) {
    const double here = fabs(some[i] - all[part->mesh->origin[i / values] * values + i % values]);
    if (isnan(here) || here > difference) difference = here;
  }
  free(some);
  free(all);
  return difference / size;
}

double error_of(const trial *t) {
  const int order = t->problem->order, count = t->plan->coefficients;
  tw_pool pool = {.context = t->context};
  tw_points rule;
  tw_evaluator *evaluator;
  assert_ok(t->context, tw_quadrature_points(&pool, t->mesh->dimension, order, 2 * order + 2, &rule));
  assert_ok(t->context, tw_evaluator_create(t->context, &t->problem->outputs[0].exact, &evaluator));
  double *fields = fields_of(t, 0), sum = 0;
  for (int64_t element = 0; element < t->mesh->element_count; element++)
    for (int i = 0; i < rule.count; i++) {
      double point[3], error[TW_FIELD_COUNT];
      tw_element_point(t->mesh, element, rule.barycentric[i], point);
      tw_evaluate(evaluator, (const double(*)[3])point, 1, t->problem->time.end, error);
      for (int field = 0; field < TW_FIELD_COUNT; field++) {
        for (int p = 0; p < count; p++)
          error[field] -= fields[(element * TW_FIELD_COUNT + field) * count + p] * rule.values[p * rule.count + i];
        sum += rule.weight[i] * tw_element_volume(t->mesh, element) *
               pow(error[field] * (field < 3 ? 1 : t->problem->units.impedance), 2);
      }
    }
  free(fields);
  tw_evaluator_free(evaluator);
  tw_pool_free(&pool);
  return sqrt(sum / tw_mesh_volume(t->mesh));
}

void jitter(double point[3]) {
  const uint64_t key = (uint64_t)llround(1e3 * point[0] + 1e7 * point[1] + 1e11 * point[2]);
  for (int c = 0; c < 3; c++)
    if (point[c] > 0 && point[c] < 1 && (c > 0 || point[c] != 0.5)) point[c] += 0.05 * noise(3 * key + c);
}

/* Shrinks the direction `along`, which need not have length 1. */
static void squash(double point[3], const double along[3], double factor) {
  const double shift = (factor - 1) * tw_dot(point, along) / tw_dot(along, along);
  for (int c = 0; c < 3; c++) point[c] += shift * along[c];
}

/* A cell's elements lie around its diagonal from the origin. */
static void equilateral(double point[3]) { squash(point, (double[]){1, 1, 0}, 1 / sqrt(3)); }
static void nearly_regular(double point[3]) { squash(point, (double[]){1, 1, 1}, 0.5); }
static void flat(double point[3]) { point[1] *= 0.02; }
static void obtuse(double point[3]) { squash(point, (double[]){1, -1, 0}, 0.02); }
static void acute(double point[3]) { squash(point, (double[]){1, 1, 0}, 0.02); }
static void needle(double point[3]) { point[0] *= 50; }
static void sliver(double point[3]) { squash(point, (double[]){1, -1, 1}, 0.02); }
static void cap(double point[3]) { squash(point, (double[]){1, 1, 1}, 0.02); }

static void graded(double point[3]) {
  for (int c = 0; c < 3; c++) point[c] = expm1(5 * point[c]);
}

const shape shapes[] = {
    {"cells", {NULL, NULL}}, {"jittered", {jitter, jitter}}, {"regular", {equilateral, nearly_regular}},
    {"flat", {flat, flat}},  {"needle", {needle, needle}},   {"sliver", {obtuse, sliver}},
    {"cap", {acute, cap}},   {"graded", {graded, graded}}};
const int shape_count = COUNT_OF(shapes);

double greatest_growth(const trial *t, int64_t steps, int looks) {
  double least = energy_of(t), growth = 0;
  for (int look = 0; look < looks; look++) {
    if (tw_solver_advance(t->solver, steps / looks) == TW_DIVERGED) return INFINITY;
    const double energy = energy_of(t);
    if (!isfinite(energy)) return INFINITY;
    growth = fmax(growth, energy / least);
    least = fmin(least, energy);
  }
  return growth;
}

tw_options chosen_backend(void) {
  const char *name = getenv("TETWAVE_BACKEND");
  return (tw_options){name && strcmp(name, "cuda") == 0 ? TW_BACKEND_CUDA : TW_BACKEND_CPU, 1};
}
