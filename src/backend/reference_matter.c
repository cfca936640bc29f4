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

/* A field's row in the state. A general element's later triples count as further fields. */
static ptrdiff_t row_of(const tw_dense_element *e, const sizes *n, ptrdiff_t field, ptrdiff_t p) {
  return e->launch->traits.general ? (field / 3 * n->count + p) * 3 + field % 3 : p * n->fields + field;
}

static int first_variable(const tw_dense_element *e, const sizes *n) {
  return (1 + e->launch->traits.stretches) * n->fields;
}

/* For one triple, with mean metric number `mean`. The coefficients of `out` lie `stride` apart. */
static void apply_metric(const tw_dense_element *e, const double *flux, ptrdiff_t mean, bool deviates, ptrdiff_t stride,
                         double *out) {
  const sizes n = sizes_of(e);
  const tw_points *points = &e->tables->points;
  for (ptrdiff_t p = 0; p < n.count; p++)
    for (int c = 0; c < 3; c++)
      out[p * stride + c] = symmetric_row(n.general + TW_TO_FIELDS + 6 * mean, c, flux + 3 * p);
  const int metrics = e->launch->traits.metrics;
  for (ptrdiff_t q = 0; deviates && metrics && q < points->count; q++) {
    const double *metric =
        e->geometry + e->launch->rows.metrics + 6 * ((metrics > 1 && mean == 1 ? points->count : 0) + q);
    double value[3] = {0};
    for (int i = 0; i < 3 * n.count; i++)
      value[i % 3] += points->values[(ptrdiff_t)(i / 3) * points->count + q] * flux[i];
    for (int c = 0; c < 3; c++) {
      const double weighed = symmetric_row(metric, c, value) / points->weight[q];
      for (int p = 0; p < n.count; p++) out[p * stride + c] += e->tables->projection[q * n.count + p] * weighed;
    }
  }
}

void tw_dense_resolve(const tw_dense_element *e, const double *state, bool deviates, double *out) {
  const sizes n = sizes_of(e);
  memcpy(out, state, sizeof *out * n.count * n.fields);
  for (int first = 0; e->launch->traits.general && first < n.fields; first += 3)
    apply_metric(e, state + row_of(e, &n, first, 0), first / 3, deviates, n.fields, out + first);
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

static void stretch(const tw_dense_element *e, const sizes *n, const double *state, int field, int p, double *rates) {
  const double *sigma = n->general + field % 3;
  const ptrdiff_t row = row_of(e, n, field, p);
  for (int stage = 0; stage < e->launch->traits.stretches; stage++) {
    const ptrdiff_t held = row_of(e, n, field + (1 + stage) * n->fields, p);
    rates[held] = sigma[stage ? TW_SIGMA_LESSER : TW_SIGMA_EXCESS] * rates[row] -
                  (n->general[TW_SHIFT] + sigma[stage ? TW_SIGMA_LESSER : TW_SIGMA_GREATER]) * state[held];
    rates[row] -= state[held];
  }
}

static void respond(const tw_dense_element *e, const sizes *n, const double *state, int c, ptrdiff_t p, double *rates) {
  const tw_launch *launch = e->launch;
  const double field = symmetric_row(n->general + TW_RESPONSE, c, state + 3 * p);
  const ptrdiff_t stride = (ptrdiff_t)3 * n->count;
  rates[3 * p + c] -= n->general[TW_DIRECT] * field;
  for (ptrdiff_t i = 0; i < launch->traits.variables; i++) {
    const double *own = e->geometry + launch->rows.variables + i * TW_VARIABLE_ROWS;
    const ptrdiff_t row = row_of(e, n, first_variable(e, n) + 3 * i + c, p);
    rates[3 * p + c] -= own[TW_OUT] * state[row];
    rates[row] = own[TW_IN] * field - own[TW_DECAY] * state[row];
    if (i + 1 < launch->traits.variables) rates[row] += own[TW_TURN] * state[row + stride];
    if (i > 0) rates[row] -= own[TW_TURN - TW_VARIABLE_ROWS] * state[row - stride];
  }
}

void tw_dense_rates(const tw_dense_element *e, const double *state, const tw_dense_fields *curls, const double *signals,
                    double *rates) {
  const sizes n = sizes_of(e);
  const tw_traits *traits = &e->launch->traits;
  for (int i = 0; i < n.count * n.fields; i++) {
    const int p = i / n.fields, field = i % n.fields;
    double *rate = &rates[row_of(e, &n, field, p)];
    *rate = curl_rate(e, &n, curls, p, field);
    stretch(e, &n, state, field, p, rates);
    if (traits->responds && field < 3) respond(e, &n, state, field, p, rates);
    for (int signal = 0; signals && field < 3 && signal < traits->currents; signal++)
      *rate += signals[signal] * e->geometry[e->launch->rows.currents + 3 * (signal * n.count + p) + field];
  }
}

/* Of a field of the state, and fields[coefficient][stride]. */
static double mean_product(const tw_dense_element *e, const double *state, int field, const double *fields,
                           ptrdiff_t stride) {
  const sizes n = sizes_of(e);
  double sum = 0;
  for (int p = 0; p < n.count; p++)
    for (int q = 0; q < n.count; q++)
      sum += e->tables->operators.mass[p * n.count + q] * state[row_of(e, &n, field, p)] * fields[q * stride];
  return sum;
}

double tw_dense_energy(const tw_dense_element *e, const double *state) {
  const sizes n = sizes_of(e);
  double fields[6 * TW_MAX_COEFFICIENTS], sum = 0;
  tw_dense_resolve(e, state, true, fields);
  for (int i = 0; i < n.fields; i++)
    sum += mean_product(e, state, i, fields + i, n.fields) /
           (e->launch->traits.general ? 1 : e->geometry[TW_D0 + (n.first_field + i) % 3]);
  for (int i = 0, field = first_variable(e, &n); i < e->launch->traits.variables; i++, field += 3) {
    apply_metric(e, state + row_of(e, &n, field, 0), 2, true, 3, fields);
    for (int c = 0; c < 3; c++) sum += mean_product(e, state, field + c, fields + c, 3);
  }
  return sum;
}
