/* Poles join one at a time from a dictionary, and then all move to where they serve best. */
#include "physics/fit_model.h"

#include <lapacke.h>

enum { MOST = TW_FIT_MOST_VARIABLES, ROWS = TW_FIT_ROWS, GRID = TW_FIT_GRID };

static const double highest_pole = 10, least_damping = 1e-3;

static double bounded(const tw_fit_task *t, const tw_fit_model *m, int i, double value) {
  return m->is_damping[i] ? fmin(fmax(value, log(least_damping)), log(2))
                          : fmin(fmax(value, log(t->floor)), log(t->ceiling));
}

/* The normal equations of the residual's slopes. A parameter that presses against its bound is held there. */
static void linearise(const tw_fit_task *t, const tw_fit_model *m, double normal[MOST][MOST], double descent[MOST]) {
  const double step = 1e-4;
  double slope[MOST][ROWS];
  for (int i = 0; i < m->count; i++) {
    tw_fit_model moved = *m;
    moved.parameter[i] += step;
    tw_weigh_poles(t, &moved);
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
static void move_poles(const tw_fit_task *t, tw_fit_model *m) {
  double normal[MOST][MOST], descent[MOST];
  linearise(t, m, normal, descent);
  for (int caution = -2; caution < 5; caution++) {
    double matrix[MOST][MOST], step[MOST];
    for (int i = 0; i < m->count; i++) {
      step[i] = descent[i];
      for (int j = 0; j <= i; j++) matrix[i][j] = normal[i][j] + (i == j) * pow(8, caution) * m->squares;
    }
    if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', m->count, 1, matrix[0], MOST, step, MOST) != 0) continue;
    tw_fit_model moved = *m;
    for (int i = 0; i < m->count; i++) moved.parameter[i] = bounded(t, m, i, m->parameter[i] + step[i]);
    tw_weigh_poles(t, &moved);
    if (moved.squares >= m->squares) continue;
    *m = moved;
    return;
  }
}

static void refine(const tw_fit_task *t, tw_fit_model *m) {
  for (int i = 0; i < m->count; i++) m->parameter[i] = bounded(t, m, i, m->parameter[i]);
  tw_weigh_poles(t, m);
  for (int round = 0; round < 40; round++) {
    const double before = m->squares;
    move_poles(t, m);
    if (m->squares >= 0.99 * before) break;
  }
  tw_certify_passive(t, m);
}

/* The model with the best pole of the dictionary that has so many variables. */
static tw_fit_model extended(const tw_fit_task *t, const tw_fit_model *m, int variables) {
  enum { FREQUENCIES = 16, DAMPINGS = 3 };
  const double low = log(t->frequency[0] / 4), high = log(t->ceiling);
  tw_fit_model best = {.squares = INFINITY}, trial = *m;
  trial.count += variables;
  trial.is_damping[m->count + 1] = variables == 2;
  for (int f = 0; f < FREQUENCIES; f++) {
    for (int d = 0; d < (variables == 2 ? DAMPINGS : 1); d++) {
      trial.parameter[m->count] = low + (high - low) * f / (FREQUENCIES - 1);
      if (variables == 2) trial.parameter[m->count + 1] = -1.5 * d;
      tw_weigh_poles(t, &trial);
      if (trial.squares < best.squares) best = trial;
    }
  }
  refine(t, &best);
  return best;
}

/* A fresh start, for where one pole at a time leads astray: real poles across the band, as for a skin effect, or
 * resonant ones that crowd towards its lower end, as for a cutoff. */
static tw_fit_model spread(const tw_fit_task *t, int count, bool resonant) {
  const double low = log(t->frequency[0]);
  tw_fit_model m = {.count = count};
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

static void keep_better(tw_fit_model *best, tw_fit_model other) {
  if (other.error < best->error) *best = other;
}

/* Real poles are preferred, since they do not ring outside the band. */
static tw_fit_model search(const tw_fit_task *t) {
  const double tolerance = t->tolerance;
  tw_fit_model of_size[MOST + 1] = {0};
  tw_weigh_poles(t, &of_size[0]);
  const tw_fit_model *best = of_size;
  for (int count = 1; count <= MOST && best->error > tolerance; count++) {
    tw_fit_model *next = &of_size[count];
    *next = extended(t, next - 1, 1);
    if (next->error > tolerance) keep_better(next, spread(t, count, false));
    if (next->error > tolerance && count > 1) keep_better(next, extended(t, next - 2, 2));
    if (next->error > tolerance && count > 1) keep_better(next, spread(t, count, true));
    if (next->error < 0.9 * best->error || next->error <= tolerance) best = next;
  }
  return *best;
}

static void lower_ceiling(tw_fit_task *t, tw_fit_model *m) {
  const double tolerance = t->tolerance;
  for (int round = 0; round < 3 && m->count > 0 && m->error <= tolerance; round++) {
    tw_fit_model slower = *m;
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
  tw_fit_task t = {.floor = bottom_frequency / 100, .ceiling = highest_pole, .tolerance = samples->tolerance};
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
  tw_fit_model m = search(&t);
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
