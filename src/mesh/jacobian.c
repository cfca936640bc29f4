/* The Jacobian is a polynomial. It is no less than its least Bernstein coefficient, and equals those at the corners.
 * Halving the element again and again brings the two bounds together. */
#include "mesh/jacobian.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "basis/dense.h"
#include "mesh/curved.h"
#include "mesh/geometry.h"

#include <math.h>
#include <string.h>

static const double least_share = 1e-4;
enum { MOST_HALVINGS = 36 };

/* A product's terms are kept by their exponents on corners 1 to 3, read as digits, so that places add. */
enum { BASE = 3 * (TW_MAX_GEOMETRIC_ORDER - 1) + 1, PLACES = BASE * BASE * BASE, MOST_TERMS = 220 };

typedef struct {
  int count, exponents[MOST_TERMS][4], place[MOST_TERMS];
  double multinomial[MOST_TERMS];
} terms;

typedef struct {
  int dimension, order;
  terms of_map, of_product[3];                    /* of one, two and three tangents */
  double to_control[TW_MAX_NODES * TW_MAX_NODES]; /* [coefficient][node] */
} tables;

/* A part of an element, in the straight twin's barycentric coordinates past the first. */
typedef struct {
  double control[TW_MAX_NODES][3]; /* the map's Bernstein coefficients */
  double corner[4][3];             /* what the twin would have */
} piece;

static void list_terms(int dimension, int degree, terms *list) {
  list->count = tw_coefficient_count(dimension, degree);
  for (int i = 0; i < list->count; i++) {
    int *exponents = list->exponents[i];
    tw_exponents(dimension, degree, i, exponents);
    list->place[i] = exponents[1] + BASE * (exponents[2] + BASE * exponents[3]);
    list->multinomial[i] = tw_multinomial(exponents);
  }
}

static tw_status make_tables(const tw_mesh *mesh, tables *made) {
  const int dimension = made->dimension = mesh->dimension, order = made->order = mesh->geometric_order;
  list_terms(dimension, order, &made->of_map);
  for (int i = 0; i < dimension; i++) list_terms(dimension, (i + 1) * (order - 1), &made->of_product[i]);
  const ptrdiff_t count = made->of_map.count;
  double values[TW_MAX_NODES * TW_MAX_NODES];
  for (int node = 0; node < count; node++) {
    double barycentric[4];
    for (int i = 0; i < 4; i++) barycentric[i] = (double)made->of_map.exponents[node][i] / order;
    tw_bernstein_values(dimension, order, barycentric, values + node * count);
    for (int i = 0; i < count; i++) made->to_control[node * count + i] = i == node;
  }
  return tw_dense_solve(mesh->pool.context, (int)count, values, (int)count, made->to_control);
}

static void take_element(const tables *t, const tw_mesh *mesh, int64_t element, piece *whole) {
  const int count = t->of_map.count;
  tw_frame frame;
  tw_element_frame(mesh, element, &frame);
  *whole = (piece){.corner = {{0}, {1}, {0, 1}, {0, 0, 1}}};
  for (int node = 0; node < count; node++) {
    double at[4];
    tw_barycentric(&frame, mesh->node[element * count + node], at);
    for (int i = 0; i < count; i++)
      for (int c = 0; c < 3; c++) whole->control[i][c] += t->to_control[i * count + node] * at[c + 1];
  }
}

/* tangent[term][edge], with the multinomials taken in. */
static void find_tangents(const tables *t, const piece *part, double (*tangent)[3][3]) {
  const terms *list = &t->of_product[0];
  for (int term = 0; term < list->count; term++)
    for (int edge = 0; edge < t->dimension; edge++) {
      int exponents[4];
      memcpy(exponents, list->exponents[term], sizeof exponents);
      exponents[edge + 1]++;
      const double *to = part->control[tw_coefficient_index(t->dimension, exponents)];
      for (int c = 0; c < 3; c++)
        tangent[term][edge][c] = t->order * list->multinomial[term] * (to[c] - part->control[term][c]);
    }
}

static void find_jacobian(const tables *t, const piece *part, double *coefficients) {
  const terms *one = &t->of_product[0], *two = &t->of_product[1], *all = &t->of_product[t->dimension - 1];
  double tangent[TW_MAX_NODES][3][3] = {{{0}}}, normal[PLACES][3], volume[PLACES];
  find_tangents(t, part, tangent);
  for (int i = 0; i < two->count; i++) memset(normal[two->place[i]], 0, sizeof *normal);
  for (int i = 0; i < one->count; i++)
    for (int j = 0; j < one->count; j++) {
      double product[3];
      tw_cross(tangent[i][0], tangent[j][1], product);
      for (int c = 0; c < 3; c++) normal[one->place[i] + one->place[j]][c] += product[c];
    }
  for (int i = 0; i < all->count; i++) volume[all->place[i]] = t->dimension == 2 ? normal[all->place[i]][2] : 0;
  for (int i = 0; t->dimension == 3 && i < two->count; i++)
    for (int j = 0; j < one->count; j++)
      volume[two->place[i] + one->place[j]] += tw_dot(normal[two->place[i]], tangent[j][2]);
  for (int i = 0; i < all->count; i++) coefficients[i] = volume[all->place[i]] / all->multinomial[i];
}

static void find_longest_edge(const tables *t, const piece *part, int ends[2]) {
  double longest = -1;
  for (int i = 1; i <= t->dimension; i++)
    for (int j = 0; j < i; j++) {
      const double *a = part->corner[i], *b = part->corner[j], edge[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
      if (tw_dot(edge, edge) <= longest) continue;
      longest = tw_dot(edge, edge);
      ends[0] = i;
      ends[1] = j;
    }
}

/* Moves one corner half way to another, by de Casteljau's rule. */
static void halve(const tables *t, const piece *whole, int moved, int kept, piece *half) {
  *half = *whole;
  for (int c = 0; c < 3; c++) half->corner[moved][c] = (whole->corner[moved][c] + whole->corner[kept][c]) / 2;
  for (int i = 0; i < t->of_map.count; i++) {
    int exponents[4];
    memcpy(exponents, t->of_map.exponents[i], sizeof exponents);
    memset(half->control[i], 0, sizeof *half->control);
    double weight = ldexp(1, -exponents[moved]);
    for (int taken = 1; exponents[moved] >= 0; taken++) {
      for (int c = 0; c < 3; c++)
        half->control[i][c] += weight * whole->control[tw_coefficient_index(t->dimension, exponents)][c];
      weight *= (double)exponents[moved]-- / taken;
      exponents[kept]++;
    }
  }
}

static bool is_positive(const tables *t, const piece *part, int halvings) {
  const terms *all = &t->of_product[t->dimension - 1];
  double coefficients[MOST_TERMS];
  find_jacobian(t, part, coefficients);
  bool proven = true;
  for (int i = 0; i < all->count; i++) {
    const bool at_corner = all->multinomial[i] == 1;
    if (at_corner && !(ldexp(coefficients[i], halvings) >= least_share)) return false;
    proven &= coefficients[i] > 0;
  }
  if (proven || halvings == MOST_HALVINGS) return proven;
  int ends[2] = {0};
  find_longest_edge(t, part, ends);
  for (int i = 0; i < 2; i++) {
    piece half;
    halve(t, part, ends[i], ends[1 - i], &half);
    if (!is_positive(t, &half, halvings + 1)) return false;
  }
  return true;
}

static tw_status check(const tw_mesh *mesh, int64_t *place) {
  tables t;
  TW_TRY(make_tables(mesh, &t));
  for (int64_t element = 0; element < mesh->element_count; element++) {
    if (!tw_element_is_curved(mesh, element)) continue;
    piece whole;
    take_element(&t, mesh, element, &whole);
    if (is_positive(&t, &whole, 0)) continue;
    *place = mesh->origin[element];
    return TW_FAIL(mesh->pool.context, TW_BAD_INPUT,
                   "%s: the curved %s is inverted: its Jacobian falls to zero or below. Mesh again with smaller "
                   "elements there (in Gmsh, Mesh.MeshSizeFromCurvature), and let no curved wall just touch another",
                   mesh->name, tw_element_place(mesh, element).text);
  }
  return TW_OK;
}

tw_status tw_check_jacobians(const tw_mesh *mesh) {
  if (mesh->geometric_order == 1) return TW_OK;
  int64_t place = 0;
  const tw_status status = check(mesh, &place);
  return tw_agree_on_first(mesh->pool.context, status, place);
}
