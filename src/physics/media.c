#include "physics/media.h"

#include "mesh/geometry.h"
#include "physics/conductor.h"
#include "physics/groups.h"
#include "physics/poles.h"

#include <lapacke.h>
#include <string.h>

static bool equal_tensors(const double a[3][3], const double b[3][3]) {
  bool equal = true;
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++) equal &= a[i][j] == b[i][j];
  return equal;
}

static bool equal_poles(const tw_case_pole *a, const tw_case_pole *b) {
  return a->strength == b->strength && a->frequency == b->frequency && a->damping == b->damping && a->time == b->time &&
         a->skew == b->skew;
}

static bool equal_materials(const void *value, const void *other) {
  const tw_case_material *a = value, *b = other;
  bool equal =
      equal_tensors(a->epsilon, b->epsilon) && equal_tensors(a->mu, b->mu) && a->conductivity == b->conductivity;
  for (int kind = 0; kind < TW_POLE_KINDS; kind++) {
    equal &= a->pole_count[kind] == b->pole_count[kind];
    for (int i = 0; equal && i < a->pole_count[kind]; i++) equal = equal_poles(&a->poles[kind][i], &b->poles[kind][i]);
  }
  return equal;
}

/* Copies the components from `first` to `last`, which are those that take part, and gives the others their least
 * eigenvalue. So a tensor is isotropic where the problem sees it so. */
static double reduce_tensor(const double given[3][3], int first, int last, double tensor[3][3]) {
  double block[3][3], values[3], work[16];
  memcpy(block, given, sizeof block);
  const lapack_int failed =
      LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'N', 'U', last - first + 1, &block[first][first], 3, values, work, 16);
  const double least = failed ? NAN : values[0];
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      tensor[i][j] = first <= i && i <= last && first <= j && j <= last ? given[i][j] : (i == j) * least;
  return least;
}

static bool is_isotropic(const double tensor[3][3]) {
  const double t = tensor[0][0];
  return equal_tensors(tensor, (const double[3][3]){{t}, {0, t}, {0, 0, t}});
}

static void derive_wave(tw_medium *medium) {
  const double epsilon = medium->least_epsilon, mu = medium->least_mu;
  medium->speed = 1 / sqrt(epsilon * mu);
  medium->impedance = sqrt(medium->dual ? epsilon / mu : mu / epsilon);
}

void tw_add_epsilon(tw_medium *medium, double amount) {
  medium->least_epsilon += amount;
  for (int c = 0; c < 3; c++) medium->epsilon[c][c] += amount;
  derive_wave(medium);
}

static tw_status describe_medium(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh,
                                 const tw_case_material *material, tw_medium *medium) {
  const bool flat = mesh->dimension == 2, dual = tw_is_dual(problem, mesh), ez = flat && !dual;
  for (int c = 0; flat && c < 2; c++)
    if (material->epsilon[c][2] != 0 || material->mu[c][2] != 0)
      return TW_FAIL(pool->context, TW_BAD_INPUT,
                     "%s: %s couples z with %c, which would mix the two polarizations of a 2D mesh; make those entries "
                     "0, or use a periodic 3D mesh",
                     material->place, material->epsilon[c][2] != 0 ? "epsilon" : "mu", "xy"[c]);
  medium->material = material;
  medium->least_epsilon = reduce_tensor(material->epsilon, ez ? 2 : 0, dual ? 1 : 2, medium->epsilon);
  medium->least_mu = reduce_tensor(material->mu, dual ? 2 : 0, ez ? 1 : 2, medium->mu);
  medium->isotropic = is_isotropic(medium->epsilon) && is_isotropic(medium->mu);
  medium->dual = dual;
  derive_wave(medium);
  if (!isnormal(medium->speed) || !isnormal(medium->impedance))
    return TW_FAIL(pool->context, TW_BAD_INPUT, "%s: epsilon and mu are out of range; check their exponents",
                   material->place);
  return tw_exact_current(pool, &problem->units, material, medium->least_epsilon, &medium->current);
}

/* Keeps metals and fast poles from setting the step. */
static tw_status remove_stiffness(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_medium *media) {
  tw_frequency_range range;
  TW_TRY(tw_find_frequency_range(pool->context, problem, mesh, &range));
  TW_TRY(tw_choose_conductors(pool, problem, mesh, range, media));
  for (int label = 0; label < mesh->regions.label_count; label++) {
    tw_medium *medium = &media[label];
    if (medium->conductor || tw_is_instantaneous(medium)) continue;
    TW_TRY(tw_slowed_current(pool, &problem->units, medium->material, medium->least_epsilon, range, &medium->current,
                             &medium->added_epsilon));
    tw_add_epsilon(medium, medium->added_epsilon);
  }
  return TW_OK;
}

void tw_settle_field(const tw_medium *medium, double field[3]) {
  double epsilon[3][3], flux[3];
  memcpy(epsilon, medium->epsilon, sizeof epsilon);
  for (int c = 0; c < 3; c++) flux[c] = tw_dot(epsilon[c], field) - medium->added_epsilon * field[c];
  if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', 3, 1, epsilon[0], 3, flux, 3) == 0) memcpy(field, flux, sizeof flux);
}

tw_status tw_bind_media(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_medium **media) {
  static const tw_assignment_kind kind = {"region", "Its regions", "materials", equal_materials};
  static const tw_case_material vacuum = {.epsilon = {{1}, {0, 1}, {0, 0, 1}}, .mu = {{1}, {0, 1}, {0, 0, 1}}};
  tw_assignment *assignments;
  TW_NEW(pool, assignments, problem->material_count);
  for (int i = 0; i < problem->material_count; i++)
    assignments[i] = (tw_assignment){problem->materials[i].group, problem->materials[i].place, &problem->materials[i]};
  const void **given;
  TW_TRY(tw_assign_groups(pool, &mesh->regions, &kind, assignments, problem->material_count, &given));
  TW_NEW(pool, *media, mesh->regions.label_count);
  bool instantaneous = true;
  for (int label = 0; label < mesh->regions.label_count; label++) {
    TW_TRY(describe_medium(pool, problem, mesh, given[label] ? given[label] : &vacuum, &(*media)[label]));
    instantaneous &= tw_is_instantaneous(&(*media)[label]);
  }
  return instantaneous ? TW_OK : remove_stiffness(pool, problem, mesh, *media);
}
