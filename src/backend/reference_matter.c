#include "backend/reference_matter.h"

#include <stddef.h>
#include <string.h>

typedef struct {
  int dimension, count, fields, first_field;
  const double *general; /* those rows of the geometry */
  double lower[3][3];    /* of a plain element */
} sizes;

static sizes sizes_of(const tw_dense_element *e) {
  const int dimension = e->tables->operators.dimension;
  const double *rows = e->geometry;
  return (sizes){dimension,
                 e->tables->operators.count,
                 TW_STORED_FIELDS(dimension),
                 TW_FIRST_STORED_FIELD(dimension),
                 rows + TW_GEOMETRY_ROWS(dimension),
                 {{1}, {rows[TW_L10], 1}, {dimension == 3 ? rows[TW_L20] : 0, dimension == 3 ? rows[TW_L21] : 0, 1}}};
}

static double symmetric_row(const double *matrix, int i, const double u[3]) {
  double sum = 0;
  for (int j = 0; j < 3; j++) sum += matrix[i == j ? i : 2 + i + j] * u[j];
  return sum;
}

/* For one triple whose coefficients lie `stride` apart, with mean metric number `mean`. */
static void apply_metric(const tw_dense_element *e, const double *flux, ptrdiff_t stride, ptrdiff_t mean, bool deviates,
                         double *out) {
  const sizes n = sizes_of(e);
  const tw_points *points = &e->tables->points;
  for (int p = 0; p < n.count; p++)
    for (int c = 0; c < 3; c++)
      out[p * stride + c] = symmetric_row(n.general + TW_TO_FIELDS + 6 * mean, c, flux + p * stride);
  const int metrics = e->launch->traits.metrics;
  for (ptrdiff_t q = 0; deviates && metrics && q < points->count; q++) {
    const double *metric = e->geometry + e->launch->rows.metrics + 6 * ((metrics > 1 && mean == 1) * points->count + q);
    double value[3] = {0};
    for (int i = 0; i < 3 * n.count; i++)
      value[i % 3] += points->values[(ptrdiff_t)(i / 3) * points->count + q] * flux[i / 3 * stride + i % 3];
    for (int i = 0; i < 3 * n.count; i++)
      out[i / 3 * stride + i % 3] +=
          e->tables->projection[q * n.count + i / 3] / points->weight[q] * symmetric_row(metric, i % 3, value);
  }
}

void tw_dense_resolve(const tw_dense_element *e, const double *state, bool deviates, double *out) {
  const sizes n = sizes_of(e);
  memcpy(out, state, sizeof *out * n.count * n.fields);
  for (int first = 0; e->launch->traits.general && first < n.fields; first += 3)
    apply_metric(e, state + first, n.fields, first / 3, deviates, out + first);
}

tw_dense_fields tw_dense_covariant(const tw_dense_element *e, const double *resolved) {
  const sizes n = sizes_of(e);
  tw_dense_fields u = {0};
  for (int i = 0; i < n.fields; i++)
    for (int j = 0; j < n.fields; j++) {
      const int to = n.first_field + i, from = n.first_field + j;
      const double weight = e->launch->traits.general
                                ? (i / 3 == j / 3) * n.general[TW_TO_COVARIANT + i % 3 * 3 + j % 3]
                                : (to / 3 == from / 3) * n.lower[to % 3][from % 3];
      for (int p = 0; p < n.count; p++) u.of[to][p] += weight * resolved[p * n.fields + j];
    }
  return u;
}

/* The curl of H drives E, and that of E drives H. */
static double curl_rate(const tw_dense_element *e, const sizes *n, const tw_dense_fields *curls, int p, int field) {
  const int to = n->first_field + field;
  double sum = 0;
  for (int j = 0; j < 3; j++)
    if (e->launch->traits.general)
      sum += (field < 3 ? 1 : -1) * n->general[TW_TO_RATES + field % 3 * 3 + j] *
             curls->of[(n->first_field + field / 3 * 3 + j + 3) % 6][p];
    else
      sum += (to < 3 ? 1 : -1) * e->geometry[TW_D0 + to % 3] * n->lower[j][to % 3] * curls->of[(to < 3 ? 3 : 0) + j][p];
  return sum;
}

static void stretch(const tw_dense_element *e, const sizes *n, const double *state, int row, double *rates) {
  const double *sigma = e->geometry + e->launch->rows.sigma + (ptrdiff_t)3 * (row / n->fields);
  const double shift = n->general[TW_SHIFT], own = sigma[row % 3], next = sigma[(row + 1) % 3],
               last = sigma[(row + 2) % 3];
  const int first = row + n->count * n->fields, second = first + n->count * n->fields;
  rates[first] = next * rates[row] - (shift + next) * state[first];
  rates[row] -= state[first];
  rates[second] = (last - own) * rates[row] - (shift + last) * state[second];
  rates[row] -= state[second];
}

static void respond(const tw_dense_element *e, const sizes *n, const double *state, ptrdiff_t p, int c, double *rates) {
  const tw_launch *launch = e->launch;
  const double field = symmetric_row(n->general + TW_RESPONSE, c, state + p * n->fields);
  const ptrdiff_t stride = (ptrdiff_t)3 * n->count;
  rates[p * n->fields + c] -= n->general[TW_DIRECT] * field;
  for (ptrdiff_t i = 0; i < launch->traits.variables; i++) {
    const double *own = e->geometry + launch->rows.variables + i * TW_VARIABLE_ROWS;
    const ptrdiff_t row = launch->rows.variable_state + i * stride + 3 * p + c;
    rates[p * n->fields + c] -= own[TW_OUT] * state[row];
    rates[row] = own[TW_IN] * field - own[TW_DECAY] * state[row];
    if (i + 1 < launch->traits.variables) rates[row] += own[TW_TURN] * state[row + stride];
    if (i > 0) rates[row] -= own[TW_TURN - TW_VARIABLE_ROWS] * state[row - stride];
  }
}

void tw_dense_rates(const tw_dense_element *e, const double *state, const tw_dense_fields *curls, const double *signals,
                    double *rates) {
  const sizes n = sizes_of(e);
  const tw_traits *traits = &e->launch->traits;
  for (int row = 0; row < n.count * n.fields; row++) {
    const int p = row / n.fields, field = row % n.fields;
    rates[row] = curl_rate(e, &n, curls, p, field);
    if (traits->pml) stretch(e, &n, state, row, rates);
    if (traits->responds && field < 3) respond(e, &n, state, p, field, rates);
    for (int signal = 0; signals && field < 3 && signal < traits->currents; signal++)
      rates[row] += signals[signal] * e->geometry[e->launch->rows.currents + 3 * (signal * n.count + p) + field];
  }
}

static double mean_product(const tw_operators *on, const double *a, const double *b, ptrdiff_t stride) {
  double sum = 0;
  for (int i = 0; i < on->count * on->count; i++)
    sum += on->mass[i] * a[i / on->count * stride] * b[i % on->count * stride];
  return sum;
}

double tw_dense_energy(const tw_dense_element *e, const double *state) {
  const sizes n = sizes_of(e);
  const tw_operators *on = &e->tables->operators;
  double fields[6 * TW_MAX_COEFFICIENTS], sum = 0;
  tw_dense_resolve(e, state, true, fields);
  for (int i = 0; i < n.fields; i++)
    sum += mean_product(on, state + i, fields + i, n.fields) /
           (e->launch->traits.general ? 1 : e->geometry[TW_D0 + (n.first_field + i) % 3]);
  for (ptrdiff_t i = 0; i < e->launch->traits.variables; i++) {
    const double *variable = state + e->launch->rows.variable_state + 3 * i * n.count;
    apply_metric(e, variable, 3, 2, true, fields);
    for (int c = 0; c < 3; c++) sum += mean_product(on, variable + c, fields + c, 3);
  }
  return sum;
}
