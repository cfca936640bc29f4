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

static double symmetric_row(const sizes *n, const double *matrix, int i, const double u[3]) {
  double sum = 0;
  for (int j = 0; j < 3; j++)
    if (TW_SYMMETRIC_ROW(i, j) < TW_POINT_ROWS(n->dimension)) sum += matrix[TW_SYMMETRIC_ROW(i, j)] * u[j];
  return sum;
}

static ptrdiff_t variable_row(const tw_dense_element *e, const sizes *n, ptrdiff_t variable) {
  return ((1 + e->launch->traits.stretches) * n->fields + e->launch->traits.electric * variable) * n->count;
}

/* For one triple. Its coefficients lie `stride` apart, and so do those of `out`. */
static void apply_metric(const tw_dense_element *e, const double *given, const double *deviating, ptrdiff_t which,
                         ptrdiff_t stride, double *out) {
  const sizes n = sizes_of(e);
  const tw_points *points = &e->tables->points;
  for (ptrdiff_t p = 0; p < n.count; p++)
    for (int c = 0; c < 3; c++)
      out[p * stride + c] = symmetric_row(&n, n.general + TW_MEANS + 6 * which, c, given + p * stride);
  const int metrics = e->launch->traits.metrics;
  for (ptrdiff_t q = 0; metrics && q < points->count; q++) {
    const double *metric = e->geometry + e->launch->rows.metrics +
                           (ptrdiff_t)TW_POINT_ROWS(n.dimension) * ((which < metrics ? which * points->count : 0) + q);
    double value[3] = {0};
    for (ptrdiff_t p = 0; p < n.count; p++)
      for (int c = 0; c < 3; c++) value[c] += points->values[p * points->count + q] * deviating[p * stride + c];
    for (int c = 0; c < 3; c++) {
      const double weighed = symmetric_row(&n, metric, c, value) / points->weight[q];
      for (int p = 0; p < n.count; p++) out[p * stride + c] += e->tables->projection[q * n.count + p] * weighed;
    }
  }
}

void tw_dense_resolve(const tw_dense_element *e, const double *state, const double *deviating, double *out) {
  const sizes n = sizes_of(e);
  memcpy(out, state, sizeof *out * n.count * n.fields);
  for (int first = 0; e->launch->traits.general && first < n.fields; first += 3)
    apply_metric(e, state + first, deviating + first, first / 3, n.fields, out + first);
}

tw_dense_fields tw_dense_covariant(const tw_dense_element *e, const double *resolved) {
  const sizes n = sizes_of(e);
  tw_dense_fields u = {0};
  for (int i = 0; i < n.fields; i++)
    for (int j = 0; j < n.fields; j++) {
      const int to = n.first_field + i, from = n.first_field + j;
      const double weight = e->launch->traits.general ? (i / 3 == j / 3) * n.general[TW_EDGES + i % 3 * 3 + j % 3]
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

/* Returns the flux's rate but for its curl, which is `rate` without the PML. */
static double stretch(const tw_dense_element *e, const sizes *n, const double *state, ptrdiff_t row, double rate,
                      double *rates) {
  for (ptrdiff_t stage = e->launch->traits.stretches - 1; stage >= 0; stage--) {
    const double *law = n->general + TW_STRETCH_LAWS + 3 * stage + row % 3;
    const ptrdiff_t held = row + (1 + stage) * n->fields * n->count;
    const double term = state[held] + law[0] * state[row];
    rate -= term;
    rates[held] = -law[0] * rate - law[6] * term;
  }
  return rate;
}

/* Returns what the currents add to the flux's rate. `place` is within a variable. */
static double respond(const tw_dense_element *e, const sizes *n, const double *state, double drive, ptrdiff_t place,
                      double *rates) {
  const tw_launch *launch = e->launch;
  const ptrdiff_t stride = (ptrdiff_t)launch->traits.electric * n->count;
  double rate = -n->general[TW_DIRECT] * drive;
  for (ptrdiff_t i = 0; i < launch->traits.variables; i++) {
    const double *own = e->geometry + launch->rows.variables + i * TW_VARIABLE_ROWS;
    const ptrdiff_t row = variable_row(e, n, i) + place;
    rate -= own[TW_OUT] * state[row];
    rates[row] = own[TW_IN] * drive - own[TW_DECAY] * state[row];
    if (i + 1 < launch->traits.variables) rates[row] += own[TW_TURN] * state[row + stride];
    if (i > 0) rates[row] -= own[TW_TURN - TW_VARIABLE_ROWS] * state[row - stride];
  }
  return rate;
}

static void find_drive(const tw_dense_element *e, const sizes *n, const double *state, double *drive) {
  const int metrics = e->launch->traits.metrics;
  double fields[6 * TW_MAX_COEFFICIENTS];
  tw_dense_resolve(e, state, state, fields);
  memcpy(drive, metrics ? state : fields, sizeof *drive * n->count * n->fields);
  if (metrics > TW_DRIVE_METRIC) apply_metric(e, fields, fields, TW_DRIVE_METRIC, n->fields, drive);
}

void tw_dense_rates(const tw_dense_element *e, const double *state, const tw_dense_fields *curls, const double *signals,
                    double *rates) {
  const sizes n = sizes_of(e);
  const tw_traits *traits = &e->launch->traits;
  double drive[6 * TW_MAX_COEFFICIENTS];
  if (traits->responds) find_drive(e, &n, state, drive);
  for (int row = 0; row < n.count * n.fields; row++) {
    const int p = row / n.fields, field = row % n.fields;
    double rate = 0;
    const int own = field - traits->first_electric, place = p * traits->electric + own;
    const bool electric = own >= 0 && own < traits->electric;
    if (electric && traits->responds) rate = respond(e, &n, state, drive[row], place, rates);
    for (int signal = 0; signals && electric && signal < traits->currents; signal++)
      rate += signals[signal] * e->geometry[e->launch->rows.currents + signal * n.count * traits->electric + place];
    rates[row] = stretch(e, &n, state, row, rate, rates) + curl_rate(e, &n, curls, p, field);
  }
}

/* Of two polynomials whose coefficients lie `stride` apart. */
static double mean_product(const tw_dense_element *e, const double *u, const double *v, ptrdiff_t stride) {
  const int count = e->tables->operators.count;
  double sum = 0;
  for (int p = 0; p < count; p++)
    for (int q = 0; q < count; q++) sum += e->tables->operators.mass[p * count + q] * u[p * stride] * v[q * stride];
  return sum;
}

double tw_dense_energy(const tw_dense_element *e, const double *state) {
  const sizes n = sizes_of(e);
  double fields[6 * TW_MAX_COEFFICIENTS], sum = 0;
  tw_dense_resolve(e, state, state, fields);
  for (int i = 0; i < n.fields; i++)
    sum += mean_product(e, state + i, fields + i, n.fields) /
           (e->launch->traits.general ? 1 : e->geometry[TW_D0 + (n.first_field + i) % 3]);
  const tw_traits *traits = &e->launch->traits;
  for (int i = 0; i < traits->variables; i++) {
    double variable[3 * TW_MAX_COEFFICIENTS] = {0};
    for (int j = 0; j < n.count * traits->electric; j++)
      variable[j / traits->electric * 3 + traits->first_electric + j % traits->electric] =
          state[variable_row(e, &n, i) + j];
    apply_metric(e, variable, variable, TW_VARIABLES_METRIC, 3, fields);
    for (int c = 0; c < 3; c++) sum += mean_product(e, variable + c, fields + c, 3);
  }
  return sum;
}
