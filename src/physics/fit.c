/* A fit is a constant and some poles. Their weights come from least squares, with the real part held above zero on a
 * grid of frequencies. Poles join one at a time from a dictionary, and then all move to where they serve best.
 * Frequencies are in units of the band's top, and values in units of the largest. */
#include "physics/fit.h"

#include "physics/squares.h"

#include <lapacke.h>

enum { ROWS = 2 * TW_FIT_SAMPLES, MOST = TW_FIT_MOST_VARIABLES, GRID = 64, NEAR_POLE = 9, MOST_DIPS = 64 };
_Static_assert(MOST + 1 <= TW_SQUARES_COLUMNS &&
                   ROWS + MOST + 1 + GRID + NEAR_POLE * MOST + MOST_DIPS <= TW_SQUARES_ROWS,
               "the problem must fit");

static const double highest_pole = 10, least_damping = 1e-3;

typedef struct {
  double frequency[TW_FIT_SAMPLES], grid[GRID];
  double scale[ROWS], target[ROWS + MOST + 1]; /* real and imaginary parts in turn; the target is scaled */
  double floor, ceiling;                       /* of a pole's frequency */
  double tolerance;
} task;

/* A real pole has one variable, and one parameter: the logarithm of its frequency. A resonant one has two of each; the
 * second parameter is the logarithm of its damping over its frequency. */
typedef struct {
  int count, dip_count;
  bool is_damping[MOST + 1];
  double parameter[MOST];
  double dip[MOST_DIPS]; /* where the real part went below zero between the grid's frequencies */
  double residual[ROWS], squares, error;
  double direct;
  tw_variable variable[MOST]; /* about as large as the input */
} model;

static void place_variables(model *m) {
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
static void respond(const model *m, double frequency, double complex value[MOST + 1]) {
  const double complex s = CMPLX(0, -frequency);
  value[0] = 1;
  for (int i = 0; i < m->count; i++) {
    const tw_variable *x = &m->variable[i];
    if (m->is_damping[i]) continue;
    const bool resonant = m->is_damping[i + 1];
    const double complex d = resonant ? s * (s + x->decay) + x->turn * x->turn : s + x->decay;
    const double complex gain = x->in / (creal(d) * creal(d) + cimag(d) * cimag(d)) * conj(d);
    value[i + 1] = resonant ? s * gain : gain;
    if (resonant) value[i + 2] = -x->turn * gain;
  }
}

static void bound_at(const model *m, double frequency, tw_squares *problem) {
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

/* Finds the weights for the model's poles. Rows after the samples' hold the weights themselves: they keep them from
 * growing large and cancelling. */
static void weigh(const task *t, model *m) {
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

static double real_part(model *m, double frequency) {
  return creal(tw_filter_response(&(tw_filter){m->direct, m->count, m->variable, 0}, frequency));
}

/* Narrows in on the least real part between two frequencies. */
static double bottom(model *m, double low, double high) {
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
static double find_dips(const task *t, model *m) {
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
    if (below > 0 && m->dip_count < MOST_DIPS) m->dip[m->dip_count++] = lowest;
    depth = fmax(depth, below);
  }
  return depth;
}

/* Makes the model passive at every frequency: by more bounds, and at last by a larger constant. */
static void certify(const task *t, model *m) {
  double scale = 0, depth = find_dips(t, m);
  for (int r = 0; r < ROWS; r += 2) scale = fmax(scale, t->scale[r]);
  for (int round = 0; round < 10 && depth * scale > 0.02 * t->tolerance; round++) {
    weigh(t, m);
    depth = find_dips(t, m);
  }
  m->direct += depth;
  m->error += depth * scale;
  m->dip_count = 0;
}

static double bounded(const task *t, const model *m, int i, double value) {
  return m->is_damping[i] ? fmin(fmax(value, log(least_damping)), log(2))
                          : fmin(fmax(value, log(t->floor)), log(t->ceiling));
}

/* The normal equations of the residual's slopes. A parameter that presses against its bound is held there. */
static void linearise(const task *t, const model *m, double normal[MOST][MOST], double descent[MOST]) {
  const double step = 1e-4;
  double slope[MOST][ROWS];
  for (int i = 0; i < m->count; i++) {
    model moved = *m;
    moved.parameter[i] += step;
    weigh(t, &moved);
    descent[i] = 0;
    for (int r = 0; r < ROWS; r++) {
      slope[i][r] = (moved.residual[r] - m->residual[r]) / step;
      descent[i] -= slope[i][r] * m->residual[r];
    }
    if (bounded(t, m, i, m->parameter[i] + copysign(step, descent[i])) == m->parameter[i]) {
      descent[i] = 0;
      for (int r = 0; r < ROWS; r++) slope[i][r] = 0;
    }
    for (int j = 0; j <= i; j++) {
      normal[i][j] = 0;
      for (int r = 0; r < ROWS; r++) normal[i][j] += slope[i][r] * slope[j][r];
    }
  }
}

/* One step of Levenberg and Marquardt's method. */
static void move_poles(const task *t, model *m) {
  double normal[MOST][MOST], descent[MOST];
  linearise(t, m, normal, descent);
  for (int caution = -2; caution < 5; caution++) {
    double matrix[MOST][MOST], step[MOST];
    for (int i = 0; i < m->count; i++) {
      step[i] = descent[i];
      for (int j = 0; j <= i; j++) matrix[i][j] = normal[i][j] + (i == j) * pow(8, caution) * m->squares;
    }
    if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', m->count, 1, matrix[0], MOST, step, MOST) != 0) continue;
    model moved = *m;
    for (int i = 0; i < m->count; i++) moved.parameter[i] = bounded(t, m, i, m->parameter[i] + step[i]);
    weigh(t, &moved);
    if (moved.squares >= m->squares) continue;
    *m = moved;
    return;
  }
}

static void refine(const task *t, model *m) {
  for (int i = 0; i < m->count; i++) m->parameter[i] = bounded(t, m, i, m->parameter[i]);
  weigh(t, m);
  for (int round = 0; round < 40; round++) {
    const double before = m->squares;
    move_poles(t, m);
    if (m->squares >= 0.99 * before) break;
  }
  certify(t, m);
}

/* The model with the best pole of the dictionary that has so many variables. */
static model extended(const task *t, const model *m, int variables) {
  enum { FREQUENCIES = 16, DAMPINGS = 3 };
  const double low = log(t->frequency[0] / 4), high = log(t->ceiling);
  model best = {.squares = INFINITY}, trial = *m;
  trial.count += variables;
  trial.is_damping[m->count + 1] = variables == 2;
  for (int f = 0; f < FREQUENCIES; f++) {
    for (int d = 0; d < (variables == 2 ? DAMPINGS : 1); d++) {
      trial.parameter[m->count] = low + (high - low) * f / (FREQUENCIES - 1);
      if (variables == 2) trial.parameter[m->count + 1] = -1.5 * d;
      weigh(t, &trial);
      if (trial.squares < best.squares) best = trial;
    }
  }
  refine(t, &best);
  return best;
}

/* A fresh start, for where one pole at a time leads astray: real poles across the band, as for a skin effect, or
 * resonant ones that crowd towards its lower end, as for a cutoff. */
static model spread(const task *t, int count, bool resonant) {
  const double low = log(t->frequency[0]);
  model m = {.count = count};
  for (int i = 0; i < count; i++) {
    const double share = (i + 0.5) / count;
    m.is_damping[i] = resonant && i % 2;
    if (!resonant)
      m.parameter[i] = (1 - share) * (low - 2) + share * log(t->ceiling);
    else
      m.parameter[i] = m.is_damping[i] ? 4 * share - 3 : low - 0.2;
  }
  refine(t, &m);
  return m;
}

static void keep_better(model *best, model other) {
  if (other.error < best->error) *best = other;
}

/* Real poles are preferred, since they do not ring outside the band. */
static model search(const task *t) {
  const double tolerance = t->tolerance;
  model of_size[MOST + 1] = {0};
  weigh(t, &of_size[0]);
  const model *best = of_size;
  for (int count = 1; count <= MOST && best->error > tolerance; count++) {
    model *next = &of_size[count];
    *next = extended(t, next - 1, 1);
    if (next->error > tolerance) keep_better(next, spread(t, count, false));
    if (next->error > tolerance && count > 1) keep_better(next, extended(t, next - 2, 2));
    if (next->error > tolerance && count > 1) keep_better(next, spread(t, count, true));
    if (next->error < 0.9 * best->error || next->error <= tolerance) best = next;
  }
  return *best;
}

static void lower_ceiling(task *t, model *m) {
  const double tolerance = t->tolerance;
  for (int round = 0; round < 3 && m->count > 0 && m->error <= tolerance; round++) {
    model slower = *m;
    t->ceiling *= 0.6;
    refine(t, &slower);
    if (slower.error > tolerance) return;
    *m = slower;
  }
}

/* The largest eigenvalue where the filter faces a medium of this impedance. */
static double loaded_rate(const tw_filter *filter, double load) {
  double matrix[MOST][MOST] = {{0}}, real[MOST], imaginary[MOST], work[8 * MOST], rate = 0;
  tw_filter_matrix(filter, MOST, matrix[0]);
  for (int i = 0; i < filter->count; i++)
    for (int j = 0; j < filter->count; j++)
      matrix[i][j] -= filter->variable[i].in * filter->variable[j].out / (load + filter->direct);
  const lapack_int failed = LAPACKE_dgeev_work(LAPACK_COL_MAJOR, 'N', 'N', filter->count, matrix[0], MOST, real,
                                               imaginary, NULL, 1, NULL, 1, work, 8 * MOST);
  for (int i = failed; i < filter->count; i++) rate = fmax(rate, hypot(real[i], imaginary[i]));
  return rate;
}

double tw_fit_frequency(double least, double most, int sample) {
  return least * pow(most / least, (1 - cos(M_PI * sample / (TW_FIT_SAMPLES - 1))) / 2);
}

tw_status tw_fit_passive(tw_pool *pool, const tw_fit_samples *samples, tw_filter *filter, double *error) {
  const double bottom_frequency = samples->least / samples->most, top = samples->most;
  task t = {.floor = bottom_frequency / 100, .ceiling = highest_pole, .tolerance = samples->tolerance};
  double largest = 0;
  for (int k = 0; k < TW_FIT_SAMPLES; k++) largest = fmax(largest, cabs(samples->value[k]));
  for (int r = 0; r < ROWS; r += 2) {
    const double complex value = samples->value[r / 2] / largest;
    t.frequency[r / 2] = tw_fit_frequency(bottom_frequency, 1, r / 2);
    t.scale[r] = 1 / fmax(creal(value), cabs(value) / 30);
    t.scale[r + 1] = 1 / cabs(value);
    t.target[r] = t.scale[r] * creal(value);
    t.target[r + 1] = t.scale[r + 1] * cimag(value);
  }
  for (int k = 0; k < GRID; k++) t.grid[k] = t.floor * pow(10 * highest_pole / t.floor, k / (GRID - 1.0));
  t.grid[0] /= 1e4, t.grid[GRID - 1] *= 1e4; /* these stand for zero and infinity */
  model m = search(&t);
  lower_ceiling(&t, &m);

  *error = m.error;
  *filter = (tw_filter){.direct = m.direct * largest, .count = m.count};
  TW_NEW(pool, filter->variable, m.count);
  for (int i = 0; i < m.count; i++) {
    const tw_variable *x = &m.variable[i];
    filter->variable[i] = (tw_variable){x->in * top, x->out * largest, x->decay * top, x->turn * top};
    filter->rate = fmax(filter->rate, x->in * top);
  }
  filter->rate = fmax(filter->rate, loaded_rate(filter, fmax(largest, 1)));
  return TW_OK;
}
