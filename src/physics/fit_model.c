#include "physics/fit_model.h"

#include "physics/squares.h"

enum { MOST = TW_FIT_MOST_VARIABLES, ROWS = TW_FIT_ROWS, GRID = TW_FIT_GRID, NEAR_POLE = 9 };
_Static_assert(MOST + 1 <= TW_SQUARES_COLUMNS &&
                   ROWS + MOST + 1 + GRID + NEAR_POLE * MOST + TW_FIT_MOST_DIPS <= TW_SQUARES_ROWS,
               "the problem must fit");

static void place_variables(tw_fit_model *m) {
  for (int i = 0; i < m->count; i++) {
    const double w = exp(m->parameter[i]);
    if (m->is_damping[i]) {
      m->variable[i] = (tw_variable){0};
      m->variable[i - 1].turn = m->variable[i - 1].in;
      m->variable[i - 1].decay *= w;
    } else {
      m->variable[i] = (tw_variable){.in = w, .decay = w};
    }
  }
}

/* The input and then each variable, for an input of 1. */
static void respond(const tw_fit_model *m, double frequency, double complex value[MOST + 1]) {
  value[0] = 1;
  for (int i = 0; i < m->count; i++) {
    const tw_variable *x = &m->variable[i];
    if (m->is_damping[i + 1])
      tw_respond_pair(x, frequency, &value[i + 1]);
    else if (!m->is_damping[i])
      value[i + 1] = x->in / (x->decay * x->decay + frequency * frequency) * CMPLX(x->decay, frequency);
  }
}

static void bound_at(const tw_fit_model *m, double frequency, tw_squares *problem) {
  double complex value[MOST + 1];
  respond(m, frequency, value);
  for (int i = 0; i <= m->count; i++) problem->column[i][problem->fitted + problem->bounded] = creal(value[i]);
  problem->bounded++;
}

/* The frequency at which a resonant pole's phase has turned by this share of its whole turn. */
static double near_pole(const tw_variable *x, double share) {
  const double offset = x->decay / 2 * tan(M_PI * (share - 0.5));
  return offset + hypot(offset, x->turn);
}

/* Rows after the samples' hold the weights themselves: they keep them from
 * growing large and cancelling. */
void tw_weigh_poles(const tw_fit_task *t, tw_fit_model *m) {
  const double restraint = 0.03 * t->tolerance;
  place_variables(m);
  tw_squares problem;
  problem.count = m->count + 1, problem.fitted = ROWS + problem.count, problem.bounded = 0;
  for (int r = 0; r < ROWS; r += 2) {
    double complex value[MOST + 1];
    respond(m, t->frequency[r / 2], value);
    for (int i = 0; i <= m->count; i++) {
      problem.column[i][r] = t->scale[r] * creal(value[i]);
      problem.column[i][r + 1] = t->scale[r + 1] * cimag(value[i]);
    }
  }
  for (int i = 0; i <= m->count; i++)
    for (int j = 0; j <= m->count; j++) problem.column[i][ROWS + j] = (i == j) * restraint;
  for (int k = 0; k < GRID; k++) bound_at(m, t->grid[k], &problem);
  for (int k = 0; k < m->dip_count; k++) bound_at(m, m->dip[k], &problem);
  for (int i = 0; i < m->count; i++)
    for (int k = 0; m->is_damping[i + 1] && k < NEAR_POLE; k++)
      bound_at(m, near_pole(&m->variable[i], (k + 0.5) / NEAR_POLE), &problem);

  double sum[TW_SQUARES_ROWS];
  tw_solve_squares(&problem, t->target, sum);
  m->direct = sum[ROWS] / restraint;
  for (int i = 0; i < m->count; i++) m->variable[i].out = sum[ROWS + 1 + i] / restraint;
  m->squares = m->error = 0;
  for (int r = 0; r < ROWS; r++) {
    m->residual[r] = sum[r] - t->target[r];
    m->squares += m->residual[r] * m->residual[r];
    m->error = fmax(m->error, fabs(m->residual[r]));
  }
}

static double real_part(tw_fit_model *m, double frequency) {
  return creal(tw_filter_response(&(tw_filter){m->direct, m->count, m->variable, 0}, frequency));
}

/* Narrows in on the least real part between two frequencies. */
static double bottom(tw_fit_model *m, double low, double high) {
  while (high - low > 1e-7 * high) {
    const double third = (high - low) / 3;
    if (real_part(m, low + third) < real_part(m, high - third))
      high -= third;
    else
      low += third;
  }
  return low;
}

/* Notes the dips of the real part below zero, and returns the depth of the deepest. The stride follows the distance to
 * the nearest pole, so that none is passed over. */
static double find_dips(const tw_fit_task *t, tw_fit_model *m) {
  double depth = fmax(0, fmax(-m->direct, -real_part(m, t->grid[0])));
  double f[3] = {0, 0, t->grid[0]}, value[3] = {0, -INFINITY, real_part(m, f[2])};
  while (f[2] < t->grid[GRID - 1]) {
    double distance = f[2];
    for (int i = 0; i < m->count; i++)
      if (m->is_damping[i + 1]) distance = fmin(distance, hypot(f[2] - m->variable[i].turn, m->variable[i].decay / 2));
    f[0] = f[1], f[1] = f[2], f[2] += distance / 20;
    value[0] = value[1], value[1] = value[2], value[2] = real_part(m, f[2]);
    if (value[1] >= value[0] || value[1] > value[2]) continue;
    const double lowest = bottom(m, f[0], f[2]), below = -real_part(m, lowest);
    if (below > 0 && m->dip_count < TW_FIT_MOST_DIPS) m->dip[m->dip_count++] = lowest;
    depth = fmax(depth, below);
  }
  return depth;
}

void tw_certify_passive(const tw_fit_task *t, tw_fit_model *m) {
  double scale = 0, depth = find_dips(t, m);
  for (int r = 0; r < ROWS; r += 2) scale = fmax(scale, t->scale[r]);
  for (int round = 0; round < 10 && depth * scale > 0.02 * t->tolerance; round++) {
    tw_weigh_poles(t, m);
    depth = find_dips(t, m);
  }
  m->direct += depth;
  m->error += depth * scale;
  m->dip_count = 0;
}
