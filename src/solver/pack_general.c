/* The geometry of general elements. A curved one is its straight twin, filled with the inhomogeneous material that has
 * the same effect: its fields are A' inverse(epsilon) A / det(A) times its fluxes. */

#include "mesh/geometry.h"
#include "solver/fields.h"
#include "solver/pack.h"

static int general_row(const tw_packing *p, int row) { return TW_GEOMETRY_ROWS(p->solver->mesh->dimension) + row; }

/* The axis of a triple's component. */
static int axis_of(const tw_packing *p, int c) { return (TW_FIRST_STORED_FIELD(p->solver->mesh->dimension) + c) % 3; }

static tw_origin origin_of(const tw_packing *p, int triple, int c) {
  return tw_origin_of_field(p->solver, p->element, 3 * triple + c);
}

static void put_symmetric(const tw_packing *p, int row, const tw_matrix *m, double scale) {
  for (int i = 0; i < 3; i++)
    for (int j = i; j < 3; j++)
      if (TW_SYMMETRIC_ROW(i, j) < TW_POINT_ROWS(p->solver->mesh->dimension))
        tw_put_row(p, row + TW_SYMMETRIC_ROW(i, j), scale * m->of[i][j]);
}

/* In a triple's order, from a matrix for E and one for H. */
static tw_matrix for_triple(const tw_packing *p, int triple, const tw_matrix cartesian[2]) {
  tw_matrix m;
  for (int i = 0; i < 3; i++) {
    const double *row = cartesian[origin_of(p, triple, i).magnetic].of[axis_of(p, i)];
    for (int j = 0; j < 3; j++) m.of[i][j] = row[axis_of(p, j)];
  }
  return m;
}

static void pack_edges(const tw_packing *p) {
  double edges[3][3];
  tw_scaled_edges(p->solver, p->element, edges);
  const double speed = tw_medium_of(p->solver, p->element)->speed, scale = speed / tw_determinant(edges);
  const tw_matrix gradients = tw_inverse(tw_matrix_from(edges, 1));
  for (int i = 0; i < 3; i++) {
    const double sign = p->solver->mesh->dimension == 2 && i > 0 ? -1 : 1;
    for (int j = 0; j < 3; j++) {
      tw_put_row(p, general_row(p, TW_TO_RATES + 3 * i + j), sign * scale * edges[axis_of(p, j)][axis_of(p, i)]);
      tw_put_row(p, general_row(p, TW_EDGES + 3 * i + j), edges[axis_of(p, i)][axis_of(p, j)]);
      tw_put_row(p, general_row(p, TW_GRADIENTS + 3 * i + j), speed * gradients.of[axis_of(p, i)][j]);
    }
  }
}

static void find_metrics(const tw_packing *p, tw_matrix deformation, const tw_matrix inverses[2],
                         tw_matrix out[TW_METRICS]) {
  const tw_matrix back = tw_matrix_from(tw_transposed(deformation).of, 1 / tw_determinant(deformation.of));
  const tw_matrix bare = tw_product(back, deformation);
  out[0] = for_triple(p, 0, (tw_matrix[]){bare, bare});
  for (int m = 1; m < TW_METRICS; m++) out[m] = out[0];
  if (tw_medium_of(p->solver, p->element)->isotropic) return;
  tw_matrix filled[2];
  for (int i = 0; i < 2; i++) filled[i] = tw_product(back, tw_product(inverses[i], deformation));
  out[0] = for_triple(p, 0, filled);
  out[1] = filled[1];
  out[TW_DRIVE_METRIC] = tw_inverse(out[TW_VARIABLES_METRIC]);
}

static void pack_curved(const tw_packing *p, const tw_matrix inverses[2], tw_matrix mean[TW_METRICS]) {
  const tw_mapped_points *at = &p->solver->metric_points;
  const int count = at->points.count;
  tw_matrix local[count][TW_METRICS];
  for (int q = 0; q < count; q++) {
    find_metrics(p, tw_deformation(p->solver->mesh, p->element, &at->shapes[q]), inverses, local[q]);
    for (int m = 0; m < TW_METRICS; m++)
      for (int i = 0; i < 9; i++) mean[m].of[i / 3][i % 3] += at->points.weight[q] * local[q][m].of[i / 3][i % 3];
  }
  for (int m = 0; m < p->cohort->arrays.traits.metrics; m++)
    for (int q = 0; q < count; q++) {
      for (int i = 0; i < 9; i++) local[q][m].of[i / 3][i % 3] -= mean[m].of[i / 3][i % 3];
      put_symmetric(p, p->cohort->arrays.rows.metrics + TW_POINT_ROWS(p->solver->mesh->dimension) * (m * count + q),
                    &local[q][m], at->points.weight[q]);
    }
}

static void pack_metrics(const tw_packing *p) {
  static const tw_matrix identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const tw_medium *medium = tw_medium_of(p->solver, p->element);
  const tw_matrix inverses[2] = {tw_inverse(tw_relative_tensor(medium, false)),
                                 tw_inverse(tw_relative_tensor(medium, true))};
  tw_matrix mean[TW_METRICS] = {0};
  if (p->cohort->arrays.traits.metrics)
    pack_curved(p, inverses, mean);
  else
    find_metrics(p, identity, inverses, mean);
  for (int m = 0; m < TW_METRICS; m++) put_symmetric(p, general_row(p, TW_MEANS + 6 * m), &mean[m], 1);
}

/* The variables are stored over the root of the least epsilon, so their energy has the same factor as the field's. */
static void pack_response(const tw_packing *p) {
  const tw_medium *medium = tw_medium_of(p->solver, p->element);
  const double time = p->solver->length_scale, coupling = time / sqrt(medium->least_epsilon);
  tw_put_row(p, general_row(p, TW_DIRECT), time * medium->current.direct / medium->least_epsilon);

  for (int i = 0; i < medium->current.count; i++) {
    const tw_variable *x = &medium->current.variable[i];
    const int row = p->cohort->arrays.rows.variables + i * TW_VARIABLE_ROWS;
    tw_put_row(p, row + TW_IN, coupling * x->in);
    tw_put_row(p, row + TW_OUT, coupling * x->out);
    tw_put_row(p, row + TW_DECAY, time * x->decay);
    tw_put_row(p, row + TW_TURN, time * x->turn);
  }
}

static void pack_pml(const tw_packing *p) {
  const tw_solver *solver = p->solver;
  const double *sigma = solver->pml_rates[p->element];
  for (int c = 0; c < 3; c++) {
    const double next = sigma[axis_of(p, c + 1)], last = sigma[axis_of(p, c + 2)], greater = fmax(next, last);
    const double own = sigma[axis_of(p, c)], lesser = fmin(next, last), shift = solver->physics.pml.shift;
    const double laws[4] = {greater - own, lesser, shift + greater, shift + lesser};
    for (int i = 0; i < 4; i++)
      tw_put_row(p, general_row(p, TW_STRETCH_LAWS + 3 * i + c), solver->length_scale * laws[i]);
  }
}

void tw_pack_general(const tw_packing *p) {
  pack_edges(p);
  pack_metrics(p);
  pack_response(p);
  if (p->cohort->arrays.traits.stretches) pack_pml(p);
}

void tw_pack_currents(const tw_packing *p, const double *current) {
  const int count = p->solver->plan.coefficients;
  const double scale = -p->solver->length_scale / tw_medium_of(p->solver, p->element)->least_epsilon;
  const tw_traits *traits = &p->cohort->arrays.traits;
  for (int own = 0, c = traits->first_electric; own < traits->electric; own++, c++) {
    const double factor = scale * origin_of(p, 0, c).factor;
    for (int signal = 0; signal < traits->currents; signal++)
      for (int i = 0; i < count; i++)
        tw_put_row(p, p->cohort->arrays.rows.currents + traits->electric * (signal * count + i) + own,
                   factor * current[(signal * 3 + axis_of(p, c)) * count + i]);
  }
}
