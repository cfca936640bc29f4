#include "output/ringdown/gauge.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "basis/modes.h"
#include "mesh/geometry.h"
#include "output/sweep.h"

#include <string.h>

/* A mode's 1 / (2 Q) is this times the sum, over the elements, of k r times the share of its energy that lies in the
 * highest degree. docs/resonances.md says how it was found. */
static double loss_factor(int dimension, int order) { return (dimension == 2 ? 2.0 : 5.0) / (2 * order + dimension); }

static double mode_value(int dimension, const int degrees[4], const double barycentric[4]) {
  double value = 1, below = barycentric[0];
  for (int axis = 0, lower = 0; axis < dimension; lower += degrees[++axis]) {
    below += barycentric[axis + 1];
    value *= tw_mode_factor(axis, lower, degrees[axis + 1], barycentric[axis + 1] / below);
  }
  return value;
}

static int highest_count(const tw_scene *scene) {
  return tw_coefficient_count(scene->mesh->dimension - 1, scene->problem->order);
}

/* For tw_apply_table: from Bernstein coefficients to the orthonormal modes of the highest degree, which come last. */
static tw_status make_table(tw_pool *pool, const tw_scene *scene, double **table) {
  const int dimension = scene->mesh->dimension, order = scene->problem->order;
  const int count = scene->plan->coefficients, highest = highest_count(scene);
  tw_points rule;
  TW_TRY(tw_quadrature_points(pool, dimension, order, 2 * order, &rule));
  TW_NEW(pool, *table, (int64_t)count * highest);
  for (int mode = 0; mode < highest; mode++) {
    int degrees[4];
    tw_exponents(dimension, order, count - highest + mode, degrees);
    for (int i = 0; i < rule.count; i++) {
      const double weighted = rule.weight[i] * mode_value(dimension, degrees, rule.barycentric[i]);
      for (int k = 0; k < count; k++) (*table)[k * highest + mode] += weighted * rule.values[k * rule.count + i];
    }
  }
  return TW_OK;
}

typedef struct {
  const tw_scene *scene;
  double *table;
  double *weight; /* of each element: twice the energy of its highest degree, times its inradius over its wave speed */
} survey;

static void weigh_element(void *user, const tw_visit *visit) {
  const survey *found = user;
  const tw_scene *scene = found->scene;
  const tw_physics *physics = tw_solver_physics(scene->solver);
  const tw_medium *medium = &physics->media[scene->mesh->region_label[visit->element]];
  if (medium->conductor || tw_in_pml(&physics->pml, scene->mesh, visit->element)) return;
  const int count = highest_count(scene);
  const double impedance = scene->problem->units.impedance;
  double highest[TW_FIELD_COUNT * TW_MAX_COEFFICIENTS], squares[2] = {0};
  tw_apply_table(found->table, scene->plan->coefficients, count, TW_FIELD_COUNT, visit->coefficients, highest);
  for (int i = 0; i < TW_FIELD_COUNT * count; i++) squares[i >= 3 * count] += highest[i] * highest[i];
  found->weight[visit->element] =
      (medium->least_epsilon * squares[0] + medium->least_mu * impedance * impedance * squares[1]) *
      tw_element_volume(scene->mesh, visit->element) * tw_element_inradius(scene->mesh, visit->element) / medium->speed;
}

/* Takes it out of the survey. */
static tw_status take_heaviest(survey *found, double centre[3]) {
  const tw_mesh *mesh = found->scene->mesh;
  int64_t heaviest = -1;
  for (int64_t element = 0; element < mesh->element_count; element++)
    if (heaviest < 0 || found->weight[element] > found->weight[heaviest]) heaviest = element;
  double greatest = heaviest < 0 ? 0 : found->weight[heaviest];
  TW_TRY(tw_max_reals(found->scene->context, &greatest, 1));
  if (heaviest >= 0 && found->weight[heaviest] != greatest) heaviest = -1;
  tw_element_facts facts;
  TW_TRY(tw_survey_element(found->scene->context, mesh, heaviest, &facts));
  if (heaviest >= 0 && facts.number == mesh->element_number[heaviest]) found->weight[heaviest] = 0;
  memcpy(centre, facts.centre, sizeof facts.centre);
  return TW_OK;
}

static tw_status choose(tw_pool *scratch, const tw_scene *scene, tw_gauge *gauge, double *total) {
  survey found = {.scene = scene};
  TW_TRY(make_table(scratch, scene, &found.table));
  TW_NEW(scratch, found.weight, scene->mesh->element_count);
  TW_TRY(tw_sweep(scene, 0, weigh_element, NULL, &found));
  for (int64_t element = 0; element < scene->mesh->element_count; element++) *total += found.weight[element];
  for (int i = 0; i < TW_GAUGED_ELEMENTS; i++) TW_TRY(take_heaviest(&found, gauge->choice.points[i]));
  return tw_sum_reals(scene->context, total, 1);
}

static tw_status make_sampler(tw_pool *pool, const tw_scene *scene, tw_gauge *gauge) {
  const int count = scene->plan->coefficients, highest = highest_count(scene);
  double *table, *mix;
  TW_TRY(make_table(pool, scene, &table));
  TW_NEW(pool, mix, count);
  for (int k = 0; k < count; k++)
    for (int j = 0; j < highest; j++) mix[k] += table[k * highest + j] * sin(1 + j * j);
  TW_TRY(tw_sampler_create(pool, scene, (const double(*)[3])gauge->choice.points, NULL, TW_GAUGED_ELEMENTS,
                           &gauge->sampler));
  gauge->sampler.weights = mix;
  return TW_OK;
}

tw_status tw_gauge_set(tw_pool *pool, tw_scene *scene, double squares, tw_gauge *gauge) {
  const tw_units *units = &scene->problem->units;
  const int dimension = scene->mesh->dimension;
  tw_pool scratch = {.context = scene->context};
  double total = 0, energy, fields[TW_GAUGED_ELEMENTS][TW_FIELD_COUNT], gauged = 0;
  const tw_status status = choose(&scratch, scene, gauge, &total);
  tw_pool_free(&scratch);
  TW_TRY(status);
  TW_TRY(tw_scene_energy(scene, &energy));
  TW_TRY(make_sampler(pool, scene, gauge));
  TW_TRY(tw_sampler_read(&gauge->sampler, 0, (double *)fields));
  for (int i = 0; i < TW_GAUGED_ELEMENTS; i++) gauged += tw_squared_field(scene, fields[i]);
  const double weighted_energy = total / 2 * pow(units->length, dimension) / (units->impedance * units->light_speed);
  const double loss = loss_factor(dimension, scene->problem->order) * tw_light_frequency(units, 1) * weighted_energy;
  gauge->choice.scale = gauged > 0 && energy > 0 ? loss / energy * squares / gauged : 0;
  return TW_OK;
}

tw_status tw_gauge_read(const tw_gauge *gauge, double *fields) {
  return gauge->choice.scale > 0 ? tw_sampler_read(&gauge->sampler, 0, fields) : TW_OK;
}

tw_status tw_gauge_keep(tw_pool *pool, const tw_scene *scene, tw_gauge *gauge, tw_archive *archive) {
  TW_TRY(tw_archive_numbers(archive, "gauge", TW_DOUBLES, sizeof gauge->choice / sizeof(double), &gauge->choice));
  return archive->reading && gauge->choice.scale > 0 ? make_sampler(pool, scene, gauge) : TW_OK;
}
