#include "solver/fixture.h"

#include "basis/bernstein.h"
#include "basis/points.h"
#include "case/formula.h"
#include "mesh/curved.h"
#include "mesh/geometry.h"
#include "mesh/jacobian.h"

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

static void label_mesh(tw_mesh *mesh, recipe how) {
  static tw_group regions[] = {{"left", 1, 1, 0}, {"right", 2, 1, 0}, {"layer", 3, 1, 0}};
  static tw_group faces[] = {{"start", 1, 1, 0}, {"middle", 2, 1, 0}, {"end", 3, 1, 0}, {"y", 4, 1, 0}, {"z", 5, 1, 0}};
  static int start[] = {0, 0, 1, 2, 3, 4, 5}, member[] = {0, 1, 2, 3, 4};
  mesh->regions = (tw_groups){2 + how.layered, 3 + how.layered, regions, start, member};
  mesh->face_groups = (tw_groups){5, 6, faces, start, member};
  for (int64_t element = 0; element < mesh->element_count; element++) {
    double centre[3];
    tw_element_centre(mesh, element, centre);
    mesh->region_label[element] = 1 + (how.speckled ? noise(mesh->origin[element]) > 0 : centre[0] > 0.5);
    for (int axis = 0; how.layered && axis < 2; axis++)
      if (centre[axis] > 1 - 1 / (double)how.cells[axis]) mesh->region_label[element] = 3;
    for (int face = 0; face <= mesh->dimension; face++)
      mesh->face_label[element][face] = label_of_face(mesh, element, face);
  }
}

static tw_status curve_mesh(tw_mesh *mesh, bend_function *warp) {
  mesh->geometric_order = 3;
  const int count = tw_coefficient_count(mesh->dimension, 3);
  TW_NEW(&mesh->pool, mesh->node, mesh->element_count * count);
  for (int64_t i = 0; i < mesh->element_count * count; i++) {
    int w[4];
    tw_exponents(mesh->dimension, 3, (int)(i % count), w);
    tw_element_point(mesh, i / count, (double[]){w[0] / 3.0, w[1] / 3.0, w[2] / 3.0, w[3] / 3.0}, mesh->node[i]);
    warp(mesh->node[i]);
  }
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++) warp(mesh->position[vertex]);
  return tw_check_jacobians(mesh);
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
  label_mesh(t->mesh, how);
  for (int64_t vertex = 0; how.bend && vertex < t->mesh->vertex_count; vertex++) how.bend(t->mesh->position[vertex]);
  if (how.warp) TW_TRY(curve_mesh(t->mesh, how.warp));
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
  moment.step = (int64_t)(0.45 * tw_solver_physics(t.solver)->drive.end / t.plan->dt);
  moment.time = (double)moment.step * t.plan->dt;
  assert_ok(context, tw_solver_resume(t.solver, &moment));
  for (int64_t element = 0; element < t.mesh->element_count; element++) {
    double state[TW_FIELD_COUNT * TW_MAX_COEFFICIENTS];
    for (int i = 0; i < t.plan->stored_fields * t.plan->coefficients; i++)
      state[i] = (float)noise((uint64_t)t.mesh->origin[element] * COUNT_OF(state) + i);
    tw_solver_restore(t.solver, element, state, NULL);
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
  if (delay > 0 && t->plan->levels > 1) {
    assert_ok(t->context, tw_solver_expect(t->solver, NULL, 0, delay));
    advance(t, 1);
    delay -= t->plan->dt;
  }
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
      tw_true_point(t->mesh, element, rule.barycentric[i], point);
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

static void swirl_by(double point[3], double strength) {
  const double x = M_PI * point[0], y = M_PI * point[1], z = M_PI * point[2];
  point[0] += strength * sin(x) * cos(2 * y + z);
  point[1] += strength * sin(y) * sin(2 * x - z);
  point[2] += 0.75 * strength * sin(z) * cos(x + y);
}

void swirl(double point[3]) { swirl_by(point, 0.08); }
/* The full swirl would invert the thin elements of a crowded mesh. */
static void gentle_swirl(double point[3]) { swirl_by(point, 0.04); }

void crowd(double point[3]) {
  const double size = fmax(point[0], fmax(point[1], point[2]));
  for (int c = 0; c < 3; c++) point[c] *= size * size;
}

/* Curves the elements near x = 0, and the wall there. */
static void dent(double point[3]) {
  if (point[0] < 0.02) point[0] += 0.005 * (1 - point[0] / 0.02) * sin(3 * point[1] + point[2]);
}

static void crowd_along_x(double point[3]) {
  if (point[0] < 0.5) point[0] *= pow(2 * point[0], 3);
}

recipe everything(int dimension, int order, tw_integrator integrator) {
  static char text[900];
  snprintf(
      text, sizeof text,
      "materials: {left: {epsilon: [[3, 0.4, 0], [0.4, 2, 0], [0, 0, 2.5]], mu: [1, 1.2, 0.9], conductivity: 0.3,\n"
      "  drude: [{frequency: 0.4, damping: 0.1}], lorentz: [{strength: 1, frequency: 0.8, damping: 0.2}]}}\n"
      "boundaries: {start: {conductivity: 500}, middle: {resistance: 0.8}}\n"
      "pml: {region: layer}\nband: {from: 0.5, to: 1}\ntime: {end: 50}\n"
      "sources: [{type: dipole, at: [0.6, 0.4%s], direction: [%s]}]",
      dimension == 3 ? ", 0.3" : "", dimension == 3 || order % 2 ? "1, 2, 0" : "0, 0, 1");
  return (recipe){{6, dimension == 3 ? 2 : 5, dimension == 3},
                  crowd_along_x,
                  dent,
                  .layered = true,
                  order,
                  TW_DOUBLE,
                  integrator,
                  order % 2 ? TW_HZ : TW_EZ,
                  text,
                  chosen_backend()};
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

const shape shapes[] = {{"cells", {NULL, NULL}, NULL},
                        {"jittered", {jitter, jitter}, NULL},
                        {"regular", {equilateral, nearly_regular}, NULL},
                        {"flat", {flat, flat}, NULL},
                        {"needle", {needle, needle}, NULL},
                        {"sliver", {obtuse, sliver}, NULL},
                        {"cap", {acute, cap}, NULL},
                        {"graded", {graded, graded}, NULL},
                        {"crowded", {crowd, crowd}, NULL},
                        {"curved", {NULL, NULL}, swirl},
                        {"both", {crowd, crowd}, gentle_swirl}};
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
