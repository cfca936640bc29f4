#include "physics/membrane.h"

#include "base/vector.h"
#include "basis/bernstein.h"
#include "basis/operators.h"
#include "mesh/extent.h"
#include "mesh/map.h"

#include <lapacke.h>
#include <string.h>

enum { BLOCK = 8, MOST_ITERATIONS = 40, AMPLE_UNKNOWNS = 20000 };
static const double penalty = 1e30; /* times a diagonal entry, holds its unknown */

static int root_of(int *parent, int item) {
  while (parent[item] != item) item = parent[item] = parent[parent[item]];
  return item;
}

static tw_status make_singletons(tw_pool *pool, int count, int **parent) {
  TW_NEW(pool, *parent, count);
  for (int i = 0; i < count; i++) (*parent)[i] = i;
  return TW_OK;
}

static int on_an_edge(const tw_membrane *m) { return tw_coefficient_count(m->dimension - 1, m->degree); }

/* The place among all faces' coefficients of one on an edge, which is 3 * face + edge. */
static int edge_slot(const tw_membrane *m, int64_t edge, int i) {
  return (int)(edge / 3) * m->per_face +
         tw_turned_index(m->dimension, m->degree, (int)(edge % 3), m->per_face - on_an_edge(m) + i);
}

/* Faces share coefficients only through edges that they share, so a sheet has its own on either side. */
static tw_status number_unknowns(tw_pool *pool, tw_membrane *m) {
  const tw_section *section = m->section;
  const int slots = (int)section->count * m->per_face;
  int *parent, *number;
  TW_TRY(make_singletons(pool, slots, &parent));
  TW_NEW(pool, number, slots);
  TW_NEW(pool, m->unknown, slots);
  for (int64_t edge = 0; edge < 3 * section->count; edge++) {
    const int64_t other = section->face[edge / 3].neighbour[edge % 3];
    for (int i = 0; other > edge && i < on_an_edge(m); i++) {
      const int root = root_of(parent, edge_slot(m, other, i));
      parent[root_of(parent, edge_slot(m, edge, i))] = root;
    }
  }
  for (const int64_t *face = section->order; face < section->order + section->count; face++) {
    int least = INT32_MAX;
    for (int slot = (int)*face * m->per_face; slot < (*face + 1) * m->per_face; slot++) {
      int *given = &number[root_of(parent, slot)];
      if (!*given) *given = ++m->count;
      m->unknown[slot] = *given - 1;
      if (*given < least) least = *given;
    }
    if (m->count - least > m->bandwidth) m->bandwidth = m->count - least;
  }
  return TW_OK;
}

static tw_status tabulate_basis(tw_pool *pool, tw_membrane *m) {
  const tw_points *points = &m->rule->points;
  TW_NEW(pool, m->basis, points->count * m->per_face);
  for (int q = 0; q < points->count; q++) {
    double values[TW_MAX_ON_FACE], lower[TW_MAX_ON_FACE];
    tw_bernstein_values(m->dimension, m->degree, points->barycentric[q], values);
    tw_bernstein_values(m->dimension, m->degree - 1, points->barycentric[q], lower);
    for (int p = 0; p < m->per_face; p++) {
      double partial[3] = {0}, *entry = m->basis[q * m->per_face + p];
      for (int v = 0; v <= m->dimension; v++) {
        int exponents[4];
        tw_exponents(m->dimension, m->degree, p, exponents);
        if (exponents[v]-- > 0) partial[v] = m->degree * lower[tw_coefficient_index(m->dimension, exponents)];
      }
      entry[0] = values[p];
      for (int v = 1; v <= m->dimension; v++) entry[v] = partial[v] - partial[0];
    }
  }
  return TW_OK;
}

static void to_gradient(const tw_face_point *point, double along_a, double along_b, double gradient[3]) {
  const double aa = tw_dot(point->a, point->a), ab = tw_dot(point->a, point->b), bb = tw_dot(point->b, point->b);
  for (int c = 0; c < 3; c++)
    gradient[c] = ((bb * along_a - ab * along_b) * point->a[c] + (aa * along_b - ab * along_a) * point->b[c]) /
                  (aa * bb - ab * ab);
}

static void integrate_face(const tw_membrane *m, int64_t face) {
  const int size = m->per_face;
  double *mass = m->mass + face * size * size, *stiffness = m->stiffness + face * size * size;
  for (int q = 0; q < m->rule->points.count; q++) {
    const tw_face_point *point = &m->section->face[face].points[q];
    double(*basis)[3] = m->basis + q * size, gradient[TW_MAX_ON_FACE][3];
    for (int p = 0; p < size; p++) to_gradient(point, basis[p][1], basis[p][2], gradient[p]);
    for (int i = 0; i < size; i++)
      for (int j = 0; j < size; j++) {
        mass[i * size + j] += point->area * basis[i][0] * basis[j][0];
        stiffness[i * size + j] += point->area * tw_dot(gradient[i], gradient[j]);
      }
  }
}

tw_status tw_make_membrane(const tw_port_site *site, const tw_section *section, tw_membrane *m) {
  tw_pool *pool = site->binding->scratch;
  /* The gradients have the fields' degree, unless the faces are so many that a lower one is ample. */
  int degree = (int)fmin(site->binding->problem->order + 1, TW_MAX_DEGREE);
  while (degree > 2 && section->count * degree * degree > 2 * AMPLE_UNKNOWNS) degree--;
  const int dimension = site->binding->mesh->dimension - 1;
  *m = (tw_membrane){section, &site->rule, dimension, degree, .per_face = tw_coefficient_count(dimension, degree)};
  TW_TRY(number_unknowns(pool, m));
  TW_TRY(tabulate_basis(pool, m));
  TW_NEW(pool, m->mass, section->count * m->per_face * m->per_face);
  TW_NEW(pool, m->stiffness, section->count * m->per_face * m->per_face);
  for (int64_t face = 0; face < section->count; face++) integrate_face(m, face);
  return TW_OK;
}

void tw_membrane_gradient(const tw_membrane *m, const double *potential, int64_t face, int point, double gradient[3]) {
  double along[3] = {0};
  for (int p = 0; p < m->per_face; p++)
    for (int v = 1; v < 3; v++)
      along[v] += potential[m->unknown[face * m->per_face + p]] * m->basis[point * m->per_face + p][v];
  to_gradient(&m->section->face[face].points[point], along[1], along[2], gradient);
}

/* ---- Solving ---- */

typedef struct {
  tw_pool *pool;
  const tw_membrane *m;
  bool *is_held;
  int *piece; /* a held unknown's root names its piece of the rim */
  double *band, *diagonal;
} problem;

static tw_status checked(const problem *p, lapack_int info) {
  if (info == 0) return TW_OK;
  return TW_FAIL(p->pool->context, TW_BAD_INPUT, "its mode cannot be found (LAPACK gave %d); mend its thinnest faces",
                 (int)info);
}

static tw_status hold_rims(problem *p, tw_rim held) {
  const tw_membrane *m = p->m;
  TW_NEW(p->pool, p->is_held, m->count);
  TW_TRY(make_singletons(p->pool, m->count, &p->piece));
  for (int64_t edge = 0; edge < 3 * m->section->count; edge++)
    for (int i = 0; m->section->face[edge / 3].rim[edge % 3] == held && i < on_an_edge(m); i++) {
      const int unknown = m->unknown[edge_slot(m, edge, i)],
                root = root_of(p->piece, m->unknown[edge_slot(m, edge, 0)]);
      p->is_held[unknown] = true;
      p->piece[root_of(p->piece, unknown)] = root;
    }
  return TW_OK;
}

/* Factors stiffness + shift * mass, of which LAPACK keeps the lower band by columns. */
static tw_status factor(const problem *p, double shift) {
  const tw_membrane *m = p->m;
  const int64_t rows = m->bandwidth + 1, size = m->per_face;
  memset(p->band, 0, sizeof *p->band * (size_t)(rows * m->count));
  for (int64_t slot = 0; slot < m->section->count * size; slot++)
    for (int j = 0; j < size; j++) {
      const int row = m->unknown[slot], column = m->unknown[slot - slot % size + j];
      if (row >= column)
        p->band[column * rows + row - column] += m->stiffness[slot * size + j] + shift * m->mass[slot * size + j];
    }
  for (int i = 0; i < m->count; i++) p->diagonal[i] = p->band[i * rows] *= p->is_held[i] ? penalty : 1;
  return checked(p, LAPACKE_dpbtrf(LAPACK_COL_MAJOR, 'L', m->count, m->bandwidth, p->band, (int)rows));
}

static tw_status solve(const problem *p, int count, double *functions) {
  const tw_membrane *m = p->m;
  return checked(p, LAPACKE_dpbtrs_work(LAPACK_COL_MAJOR, 'L', m->count, m->bandwidth, count, p->band, m->bandwidth + 1,
                                        functions, m->count));
}

/* A piece's size is the spread of the centres of the faces along it. */
static tw_status find_smallest_piece(const problem *p, int *count, int *smallest) {
  const tw_membrane *m = p->m;
  tw_extent *extents;
  TW_NEW(p->pool, extents, m->count);
  for (int i = 0; i < m->count; i++) extents[i] = tw_empty_extent();
  for (int64_t slot = 0; slot < m->section->count * m->per_face; slot++)
    tw_extend(&extents[root_of(p->piece, m->unknown[slot])],
              m->section->face[slot / m->per_face].points[m->rule->points.count / 2].position);
  double least = INFINITY;
  for (int i = 0; i < m->count; i++) {
    if (!p->is_held[i] || p->piece[i] != i) continue;
    ++*count;
    double size = 0;
    for (int c = 0; c < 3; c++) size += extents[i].max[c] - extents[i].min[c];
    if (size < least) *smallest = i;
    least = fmin(least, size);
  }
  return TW_OK;
}

static tw_status charge_a_rim(const problem *p, tw_membrane_modes *modes) {
  int smallest = 0;
  TW_TRY(find_smallest_piece(p, &modes->rims, &smallest));
  if (modes->rims < 2) return TW_OK;
  TW_TRY(factor(p, 0));
  TW_NEW(p->pool, modes->charged, p->m->count);
  for (int i = 0; i < p->m->count; i++) modes->charged[i] = root_of(p->piece, i) == smallest ? p->diagonal[i] : 0;
  return solve(p, 1, modes->charged);
}

static void weigh(const tw_membrane *m, int count, const double *functions, double *loads) {
  const int size = m->per_face;
  memset(loads, 0, sizeof *loads * count * m->count);
  for (int f = 0; f < count; f++, functions += m->count, loads += m->count)
    for (int64_t slot = 0; slot < m->section->count * size; slot++) {
      const int *unknown = m->unknown + (slot - slot % size);
      for (int j = 0; j < size; j++) loads[m->unknown[slot]] += m->mass[slot * size + j] * functions[unknown[j]];
    }
}

static void multiply_pairs(int count, int length, const double *a, const double *b, double *products) {
  for (int i = 0; i < count * count; i++)
    products[i] = tw_dot_product(length, a + (ptrdiff_t)(i / count) * length, b + (ptrdiff_t)(i % count) * length);
}

/* A step of inverse iteration on a block of functions, which then become its Ritz vectors. */
static tw_status iterate(const problem *p, int count, double *functions, double *work, double *eigenvalues) {
  const int length = p->m->count;
  double *loads = work, *next = work + count * length, stiffness[BLOCK * BLOCK], mass[BLOCK * BLOCK];
  weigh(p->m, count, functions, loads);
  memcpy(next, loads, sizeof *next * count * length);
  TW_TRY(solve(p, count, next));
  multiply_pairs(count, length, next, loads, stiffness);
  weigh(p->m, count, next, loads);
  multiply_pairs(count, length, next, loads, mass);
  TW_TRY(checked(p, LAPACKE_dsygv(LAPACK_COL_MAJOR, 1, 'V', 'L', count, stiffness, count, mass, count, eigenvalues)));
  tw_apply_table(next, count, length, count, stiffness, functions);
  return TW_OK;
}

static tw_status find_lowest(const problem *p, tw_membrane_modes *modes) {
  const int length = p->m->count, constant = modes->rims == 0;
  int count = 0;
  for (int i = 0; i < length && count < BLOCK; i++) count += !p->is_held[i];
  modes->count = (int)fmin(count - constant, TW_MEMBRANE_MODES);
  if (modes->count <= 0) return TW_OK;
  const double shift = constant / pow(p->m->section->area, 2.0 / p->m->dimension);
  TW_TRY(factor(p, shift));
  double *functions, *work, eigenvalues[BLOCK] = {0}, *last = &eigenvalues[constant + modes->count - 1];
  TW_NEW(p->pool, functions, count * length);
  TW_NEW(p->pool, work, 2 * count * length);
  for (int i = 0; i < count * length; i++)
    functions[i] = p->is_held[i % length] ? 0 : ldexp((double)tw_hash((uint64_t)i + 1), -64) - 0.5;
  for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const double before = *last;
    TW_TRY(iterate(p, count, functions, work, eigenvalues));
    if (fabs(*last - before) < 1e-12 * *last) break;
  }
  for (int i = 0; i < modes->count; i++) {
    modes->wave_number[i] = sqrt(eigenvalues[constant + i] - shift);
    modes->potential[i] = functions + (constant + i) * length;
  }
  return TW_OK;
}

tw_status tw_find_membrane_modes(tw_pool *pool, const tw_membrane *membrane, tw_rim held, tw_membrane_modes *modes) {
  problem p = {.pool = pool, .m = membrane};
  *modes = (tw_membrane_modes){0};
  TW_NEW(pool, p.band, (int64_t)(membrane->bandwidth + 1) * membrane->count);
  TW_NEW(pool, p.diagonal, membrane->count);
  TW_TRY(hold_rims(&p, held));
  TW_TRY(charge_a_rim(&p, modes));
  TW_TRY(find_lowest(&p, modes));
  tw_pool_release(pool, p.band);
  return TW_OK;
}
