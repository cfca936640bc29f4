/* A wall as the face pass applies it. With h = H x n on the straight face, its law is E = Q filter(h), or in a dual
 * problem h = inverse(Q) filter(E), where Q holds the true metric, and in the PML the share of the filter that
 * each direction gets. The leaving wave is E + h. */
#include "basis/bernstein.h"
#include "basis/dense.h"
#include "basis/operators.h"
#include "solver/face_list.h"
#include "solver/shape.h"

#include <string.h>

enum { MOST_WORDS = 2 * TW_MAX_ON_FACE };

/* A filter's steps, for the sides of one impedance, stretch and level. */
typedef struct tw_known_filter {
  const tw_variable *variables;
  double scale, along, across;
  int level, count;
  double direct;
  int64_t start;
  struct tw_known_filter *next;
} known_filter;

/* ADER knows the mean input, so it takes the midpoint rule, which is passive at any step: the mean state is x plus half
 * the increment, and (1 - dt A / 2) increment = dt (A x + in u). */
static tw_status use_midpoint(tw_face_tables *tables, int count, double *out, double *increment, double *direct) {
  double *left;
  TW_NEW(&tables->pool, left, (count + 1) * count);
  double *given = left + (ptrdiff_t)count * count;
  for (int i = 0; i < count; i++) {
    given[i] = out[i];
    for (int j = 0; j < count; j++) left[i * count + j] = (i == j) - increment[i * (count + 1) + j] / 2;
  }
  TW_TRY(tw_dense_solve(tables->pool.context, count, left, count + 1, increment));
  for (int i = 0; i < count; i++)
    for (int j = 0; j <= count; j++) *(j < count ? &out[j] : direct) += given[i] * increment[i * (count + 1) + j] / 2;
  return TW_OK;
}

/* The ratio of two stretches is 1 + (along - across) / (shift + across - i omega). So the last variable follows the
 * input with that lag, and some of it is added to the input of the impedance. */
static void prepend_stretch(const known_filter *known, double shift, double *out, double *increment) {
  const ptrdiff_t last = known->count - 1, stride = known->count + 1;
  const double rate = shift + known->across, gain = (known->along - known->across) / rate;
  for (ptrdiff_t i = 0; i < last; i++) increment[i * stride + last] = gain * increment[i * stride + last + 1];
  out[last] = gain * known->direct;
  increment[last * stride + last] = -rate;
  increment[last * stride + last + 1] = rate;
}

static tw_status discretise(tw_face_tables *tables, const tw_filter *filter, known_filter *known) {
  const tw_solver *solver = tables->solver;
  const int count = known->count;
  const double dt =
      ldexp(tw_light_time(&solver->problem->units, solver->plan.dt), known->level + 1 - solver->plan.levels);
  TW_TRY(tw_extend_tables(tables, (int64_t)count * (count + 2), &known->start));
  double *out = tables->numbers + known->start, *increment = out + count;
  tw_filter_matrix(filter, count + 1, increment);
  for (int i = 0; i < filter->count; i++) {
    /* This keeps x as large as the fields, in any unit. */
    const double size = sqrt(solver->length_scale);
    out[i] = known->scale * filter->variable[i].out * size;
    increment[i * (count + 1) + count] = filter->variable[i].in / size;
  }
  known->direct = known->scale * filter->direct;
  if (count > filter->count) prepend_stretch(known, solver->physics.pml.shift, out, increment);
  for (int i = 0; i < count * (count + 1); i++) increment[i] *= dt;
  return solver->plan.integrator == TW_ADER ? use_midpoint(tables, count, out, increment, &known->direct) : TW_OK;
}

static bool is_same_filter(const known_filter *a, const known_filter *b) {
  return a->variables == b->variables && a->scale == b->scale && a->along == b->along && a->across == b->across &&
         a->level == b->level;
}

static tw_status find_filter(tw_face_tables *tables, const tw_side *s, double scale, tw_face *face) {
  const tw_filter *filter = &s->wall.impedance;
  face->variables = tw_wall_variables(s);
  face->weight[0][0] = scale * filter->direct;
  if (!face->variables) return TW_OK;
  const known_filter wanted = {filter->variable, scale,           s->stretch.along,     s->stretch.across,
                               face->level,      face->variables, .next = tables->known};
  known_filter *known = tables->known;
  while (known && !is_same_filter(known, &wanted)) known = known->next;
  if (!known) {
    TW_NEW(&tables->pool, known, 1);
    *known = wanted;
    tables->known = known;
    TW_TRY(discretise(tables, filter, known));
  }
  face->filter = known->start;
  face->weight[0][0] = known->direct;
  return TW_OK;
}

static tw_status make_face_points(tw_face_tables *tables) {
  const tw_mesh *mesh = tables->solver->mesh;
  const int order = tables->solver->problem->order;
  tw_points *points = &tables->face_points;
  TW_TRY(tw_quadrature_points(&tables->pool, mesh->dimension - 1, order, 2 * order + 2, points));
  for (int face = 0; face <= mesh->dimension; face++) {
    TW_NEW(&tables->pool, tables->shapes[face], points->count);
    for (int q = 0; q < points->count; q++)
      tw_find_face_shapes(mesh, face, points->barycentric[q], &tables->shapes[face][q]);
  }
  return tw_projection_table(&tables->pool, mesh->dimension - 1, order, points, &tables->projection);
}

static bool has_direction(const tw_side *s) { return tw_is_stretched(s) && s->stretch.share < 1; }

/* Leaves the part of each column that points along the stretch's axis, and its share of the rest. A column holds a
 * field's products with the two tangents. */
static void favour_axis(const tw_wall_stretch *stretch, double tangent[2][3], double ratio[2][2]) {
  const double a = tangent[0][stretch->axis], b = tangent[1][stretch->axis], mixed = tw_dot(tangent[0], tangent[1]);
  /* The axis, projected on the face, is a multiple of of_a tangent[0] + of_b tangent[1]. */
  const double of_a = tw_dot(tangent[1], tangent[1]) * a - mixed * b,
               of_b = tw_dot(tangent[0], tangent[0]) * b - mixed * a;
  for (int column = 0; column < 2; column++) {
    const double part =
        (1 - stretch->share) * (of_a * ratio[0][column] + of_b * ratio[1][column]) / (of_a * a + of_b * b);
    ratio[0][column] = stretch->share * ratio[0][column] + part * a;
    ratio[1][column] = stretch->share * ratio[1][column] + part * b;
  }
}

/* Adds Q to metric[size][size], which is by tangent and then by coefficient. */
static void project_metric(const tw_face_tables *tables, int64_t side, const tw_side *s, int count, double *metric) {
  const tw_solver *solver = tables->solver;
  const int dimension = solver->mesh->dimension, face = (int)(side % 4), size = (dimension - 1) * count;
  const bool is_curved = tw_face_is_curved(solver->mesh, side / 4, face);
  const tw_points *points = &tables->face_points;
  double edges[3][3], tangent[2][3], ratio[2][2];
  tw_scaled_edges(solver, side / 4, edges);
  const tw_face_frame straight = tw_frame_of_face(dimension, face, edges);
  for (int q = 0; q < points->count; q++) {
    if (is_curved) tw_scaled_tangents(solver, side / 4, &tables->shapes[face][q], edges);
    tw_frame_ratio(tw_frame_of_face(dimension, face, edges), straight, ratio);
    tw_face_tangents(dimension, face, edges, tangent);
    if (has_direction(s)) favour_axis(&s->stretch, tangent, ratio);
    for (int to = 0; to < size; to++)
      for (int from = 0; from < dimension - 1; from++) {
        const double factor =
            tables->projection[q * count + to % count] * ratio[3 - dimension + to / count][3 - dimension + from];
        for (int g = 0; g < count; g++)
          metric[to * size + from * count + g] += factor * points->values[g * points->count + q];
      }
  }
}

/* inverse(1 + direct Q) Q for an impedance, and inverse(Q + direct) for an admittance. */
static tw_status find_matrix(tw_face_tables *tables, int64_t side, const tw_side *s, tw_face *face) {
  const tw_solver *solver = tables->solver;
  const int dimension = solver->mesh->dimension, words = tw_layout_of(solver)->slot_words;
  const int count = tw_coefficient_count(dimension - 1, solver->problem->order), size = (dimension - 1) * count;
  if (!tables->projection) TW_TRY(make_face_points(tables));
  double left[MOST_WORDS * MOST_WORDS], right[MOST_WORDS * MOST_WORDS];
  memset(right, 0, sizeof *right * size * size);
  project_metric(tables, side, s, count, right);
  for (int i = 0; i < size * size; i++) {
    const double one = i / size == i % size, metric = right[i], direct = face->weight[0][0];
    left[i] = face->sign > 0 ? one + direct * metric : metric + direct * one;
    right[i] = face->sign > 0 ? metric : one;
  }
  TW_TRY(tw_dense_solve(solver->context, size, left, size, right));
  TW_TRY(tw_extend_tables(tables, (int64_t)words * words, &face->matrix));
  for (int i = 0; i < size * size; i++) {
    const int to = tw_word_of(solver, 3 - dimension + i / size / count, i / size % count);
    const int from = tw_word_of(solver, 3 - dimension + i % size / count, i % count);
    tables->numbers[face->matrix + (int64_t)from * words + to] = right[i];
  }
  return TW_OK;
}

tw_status tw_describe_load(tw_face_tables *tables, int64_t side, const tw_side *s, tw_face *face) {
  const tw_wall *wall = &s->wall;
  const double scale = wall->dual ? s->own->impedance : 1 / s->own->impedance;
  face->sign = wall->dual ? -1 : 1;
  face->weight[0][0] = wall->kind == TW_ABSORBING ? 1 : scale * wall->resistance;
  if (wall->kind == TW_CONDUCTING) TW_TRY(find_filter(tables, s, scale, face));
  face->weight[0][1] = 1 / (1 + face->weight[0][0]);
  const bool is_curved = tw_face_is_curved(tables->solver->mesh, side / 4, (int)(side % 4));
  return is_curved || has_direction(s) ? find_matrix(tables, side, s, face) : TW_OK;
}
