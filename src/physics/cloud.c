#include "physics/cloud.h"

#include "base/comm.h"
#include "base/vector.h"
#include "basis/bernstein.h"
#include "basis/dense.h"
#include "mesh/geometry.h"

#include <math.h>
#include <string.h>

enum { MOST_DEGREE = 5, TERMS = TW_MAX_CLOUD_TERMS, BATCH = 64 };

tw_status tw_make_cloud_rule(tw_pool *pool, const tw_mesh *mesh, int order, tw_cloud_rule *rule) {
  const int coefficients = tw_coefficient_count(mesh->dimension, order);
  *rule = (tw_cloud_rule){.mesh = mesh, .coefficients = coefficients, .degree = (int)fmin(order + 1, MOST_DEGREE)};
  TW_TRY(
      tw_quadrature_points(pool, mesh->dimension, order, 2 * order + (mesh->dimension == 3 ? 8 : 14), &rule->points));
  TW_NEW(pool, rule->shapes, rule->points.count);
  for (int q = 0; q < rule->points.count; q++) tw_find_node_shapes(mesh, rule->points.barycentric[q], &rule->shapes[q]);
  return tw_projection_table(pool, mesh->dimension, order, &rule->points, &rule->projection);
}

/* A quadrature point of a member. */
typedef struct {
  double tangents[3][3];
  double squared, bump; /* the distance from the centre is in radii */
  int count, degree[TERMS];
  double term[TERMS];
} sample;

/* The real solid harmonics, or with `all` these times powers of r^2, which span all polynomials. */
static void list_terms(const tw_cloud_rule *rule, const double at[3], bool all, sample *s) {
  s->count = 0;
  double turn[2] = {1, 0};
  for (int m = 0; m <= rule->degree; m++) {
    double before = 0, legendre = 1;
    for (int l = m; l <= (rule->mesh->dimension == 3 ? rule->degree : m); l++) {
      double radial = legendre;
      for (int degree = l; degree <= (all ? rule->degree : l); degree += 2) {
        for (int part = 0; part <= (m > 0); part++) {
          s->degree[s->count] = l;
          s->term[s->count++] = radial * turn[part];
        }
        radial *= s->squared;
      }
      const double next = ((2 * l + 1) * at[2] * legendre - (l + m) * s->squared * before) / (l + 1 - m);
      before = legendre;
      legendre = next;
    }
    const double cosine = turn[0] * at[0] - turn[1] * at[1];
    turn[1] = turn[0] * at[1] + turn[1] * at[0];
    turn[0] = cosine;
  }
}

/* False outside the cloud. */
static bool take_sample(const tw_cloud_rule *rule, const tw_cloud *cloud, const tw_vicinity_member *member, int point,
                        sample *s) {
  double at[3];
  tw_map_point(rule->mesh, member->element, &rule->shapes[point], at, s->tangents);
  for (int c = 0; c < 3; c++) at[c] = (at[c] - member->centre[c]) / cloud->radius;
  s->squared = tw_dot(at, at);
  if (s->squared >= 1) return false;
  const double rest = (1 - s->squared) * (1 - s->squared);
  s->bump = rest * rest;
  list_terms(rule, at, cloud->speed == 0, s);
  return true;
}

/* The samples that wait to be added to the moments of each shape, for its wave number times the radius. */
typedef struct {
  int shapes, count;
  double squared_phase[TW_MAX_CLOUD_SHAPES];
  double weight[BATCH], squared[BATCH], terms[BATCH * TERMS];
  sample centre;
  double moments[TW_MAX_CLOUD_SHAPES][TERMS * TERMS]; /* [i][j] integrates field i times the cloud's term j */
} batch;

/* The weights times what makes a harmonic of this degree solve the wave equation: a Bessel function over its first
 * term. */
static void find_radial_factors(const batch *b, int dimension, int degree, double squared_phase, double *factor) {
  double power[BATCH], coefficient = 1;
  for (int q = 0; q < b->count; q++) factor[q] = power[q] = b->weight[q];
  for (int n = 1; fabs(coefficient) > 1e-9; n++) {
    coefficient *= -squared_phase / (2 * n * (2 * (degree + n - 1) + dimension));
    for (int q = 0; q < b->count; q++) factor[q] += coefficient * (power[q] *= b->squared[q]);
  }
}

static void add_moments(int dimension, batch *b) {
  const int terms = b->centre.count;
  for (int shape = 0; shape < b->shapes; shape++) {
    double factor[MOST_DEGREE + 1][BATCH], field[BATCH], row[TERMS];
    for (int l = 0; l <= MOST_DEGREE; l++) find_radial_factors(b, dimension, l, b->squared_phase[shape], factor[l]);
    for (int i = 0; i < terms; i++) {
      for (int q = 0; q < b->count; q++) field[q] = factor[b->centre.degree[i]][q] * b->terms[q * terms + i];
      tw_apply_table(b->terms, b->count, terms, 1, field, row);
      for (int j = 0; j < terms; j++) b->moments[shape][i * terms + j] += row[j];
    }
  }
  b->count = 0;
}

/* The polynomial for each wave number. Only the first field is not 0 at the centre. */
static tw_status fit_shapes(tw_context *context, const tw_cloud_rule *rule, const tw_vicinity *vicinity, batch *b,
                            tw_cloud *cloud) {
  const int dimension = rule->mesh->dimension;
  list_terms(rule, (double[3]){0}, cloud->speed == 0, &b->centre);
  const int terms = b->centre.count;
  for (int64_t i = 0; i < vicinity->count; i++)
    for (int q = 0; q < rule->points.count; q++) {
      sample s;
      if (!take_sample(rule, cloud, &vicinity->member[i], q, &s)) continue;
      const double volume = fabs(tw_determinant(s.tangents)) / (dimension == 3 ? 6 : 2);
      b->weight[b->count] = volume * rule->points.weight[q] * s.bump;
      b->squared[b->count] = s.squared;
      memcpy(b->terms + (ptrdiff_t)b->count * terms, s.term, (size_t)terms * sizeof *s.term);
      if (++b->count == BATCH) add_moments(dimension, b);
    }
  add_moments(dimension, b);
  for (int shape = 0; shape < b->shapes; shape++) {
    double *moments = b->moments[shape];
    TW_TRY(tw_sum_reals(context, moments, terms * terms));
    for (int i = 1; i < terms; i++) moments[i * terms + i] *= 1 + 1e-9; /* terms look alike in a thin layer */
    cloud->polynomial[shape][0] = 1;
    TW_TRY(tw_dense_solve(context, terms, moments, 1, cloud->polynomial[shape]));
  }
  return TW_OK;
}

/* The cloud grows as the bump's spectrum falls: about as exp(phase^2 / 20). Chebyshev's interpolation follows that. */
static int count_shapes(double squared_phases) {
  int count = 1;
  for (double error = squared_phases / 40; error > 2e-4 && count < TW_MAX_CLOUD_SHAPES;)
    error *= squared_phases / 80 / ++count;
  return count;
}

tw_status tw_fit_cloud(tw_context *context, const tw_cloud_rule *rule, const tw_vicinity *vicinity, double least,
                       double most, tw_cloud *cloud) {
  /* Only on a mesh that is far too coarse for the band is the radius beyond its limit. */
  const double crossing_time = cloud->speed > 0 ? fmin(cloud->radius / cloud->speed, TW_MOST_CLOUD_PHASE / most) : 0;
  const double low = pow(least * crossing_time, 2), high = pow(most * crossing_time, 2);
  const int count = cloud->shape_count = count_shapes(high - low);
  double derivatives[TW_MAX_CLOUD_SHAPES * TW_MAX_CLOUD_SHAPES];
  batch samples = {.shapes = count};
  memset(cloud->polynomial, 0, sizeof cloud->polynomial);
  for (int i = 0; i < count; i++) {
    const double squared_phase = (low + high) / 2 + (high - low) / 2 * cos(M_PI * (i + 0.5) / count);
    samples.squared_phase[i] = squared_phase;
    for (int n = 0; n < count; n++) derivatives[i * count + n] = n ? pow(-squared_phase / pow(crossing_time, 2), n) : 1;
  }
  TW_TRY(fit_shapes(context, rule, vicinity, &samples, cloud));
  return tw_dense_solve(context, count, derivatives, TERMS, &cloud->polynomial[0][0]);
}

/* det(A) inverse(A) times a vector. */
static void pull_back(double edges[3][3], double tangents[3][3], const double vector[3], double pulled[3]) {
  const double determinant = tw_determinant(edges);
  pulled[0] = pulled[1] = pulled[2] = 0;
  for (int i = 0; i < 3; i++) {
    double normal[3];
    tw_cross(tangents[(i + 1) % 3], tangents[(i + 2) % 3], normal);
    for (int c = 0; c < 3; c++) pulled[c] += tw_dot(normal, vector) / determinant * edges[i][c];
  }
}

void tw_add_cloud(const tw_cloud_rule *rule, const tw_cloud *cloud, const tw_vicinity_member *member,
                  const double moment[3], double *current) {
  const int count = rule->coefficients;
  double edges[3][3];
  tw_element_edges(rule->mesh, member->element, edges);
  for (int q = 0; q < rule->points.count; q++) {
    sample s;
    if (!take_sample(rule, cloud, member, q, &s)) continue;
    double vector[3];
    pull_back(edges, s.tangents, moment, vector);
    for (int shape = 0; shape < cloud->shape_count; shape++) {
      const double density = s.bump * tw_dot_product(s.count, cloud->polynomial[shape], s.term);
      for (int c = 0; c < 3; c++)
        for (int p = 0; p < count; p++)
          current[(shape * 3 + c) * count + p] += density * vector[c] * rule->projection[q * count + p];
    }
  }
}
