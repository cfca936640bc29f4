/* Reading a surface: the fields that the waves from both sides of each face make together. */
#include "base/vector.h"
#include "basis/bernstein.h"
#include "mesh/geometry.h"
#include "output/spectral/surface.h"

#include <string.h>

enum { MOST_POINTS = (TW_MAX_DEGREE + 1) * (TW_MAX_DEGREE + 1) };

static tw_status fetch_traces(tw_surface *surface, int frequency) {
  const tw_monitor *monitor = surface->monitor;
  const tw_route *route = &surface->route;
  TW_TRY(tw_monitor_read(monitor, frequency, 0, monitor->count, surface->traces));
  if (tw_rank_count(surface->scene->context) == 1) return TW_OK;
  double complex *end = surface->traces + monitor->count * monitor->values;
  const size_t size = (size_t)monitor->values * sizeof *end;
  const tw_parcel answers = {end - route->arrived.count * monitor->values, route->arrived.count, route->arrived.share};
  tw_parcel received;
  TW_TRY(tw_all_to_all(route->pool, &answers, size, &received));
  if (received.count) memcpy(end, received.items, (size_t)received.count * size);
  tw_pool_release(route->pool, received.items);
  tw_pool_release(route->pool, received.share);
  return TW_OK;
}

/* What lies outside a side is a source of the wave E + impedance n x H, as a neighbour is. A perfect magnetic wall's
 * impedance is infinite, so both are multiplied by `scale`. */
typedef struct {
  double complex impedance;
  double scale;
} load;

static double real_impedance(const tw_scene *scene, const tw_medium *medium) {
  return tw_is_dual(scene->problem, scene->mesh) ? 1 / medium->impedance : medium->impedance;
}

static load load_of(const tw_surface *surface, const tw_side_view *view) {
  const tw_wall *wall = view->wall;
  if (tw_sees_neighbour(view)) return (load){real_impedance(surface->scene, view->beyond), 1};
  if (!wall) return (load){tw_filter_response(&view->beyond->surface, surface->frequency), 1};
  switch (wall->kind) {
  case TW_PMC:
    return (load){1, 0};
  case TW_ABSORBING:
    return (load){real_impedance(surface->scene, view->medium), 1};
  case TW_CONDUCTING:
    return (load){tw_filter_response(&wall->impedance, surface->frequency), 1};
  default:
    return (load){wall->resistance, 1};
  }
}

TW_WIDE static void evaluate(const tw_points *rule, int coefficients, const tw_tangential *trace,
                             tw_tangential *values) {
  enum { WORDS = 2 * TW_TANGENTIAL_FIELDS };
  for (int q = 0; q < rule->count; q++) {
    double sum[WORDS] = {0};
    for (int i = 0; i < coefficients; i++)
#pragma omp simd
      for (int w = 0; w < WORDS; w++) sum[w] += rule->values[i * rule->count + q] * ((const double *)&trace[i])[w];
    memcpy(&values[q], sum, sizeof sum);
  }
}

static tw_tangential coefficient_of(const tw_surface *surface, int64_t row, int index) {
  const ptrdiff_t values = surface->monitor->values, count = values / TW_TANGENTIAL_FIELDS;
  const double complex *trace = surface->traces + row * values + index;
  return (tw_tangential){trace[0], trace[count], trace[2 * count], trace[3 * count]};
}

static tw_tangential impressed_coefficient(const tw_driven_face *driven, const double complex *signals, ptrdiff_t count,
                                           int index) {
  tw_tangential sum = {0};
  for (int s = 0; s < driven->signal_count; s++) {
    const double complex signal = signals[driven->first_signal + s];
    const double *shape = driven->fields + s * count * TW_TANGENTIAL_FIELDS + index;
    sum.ea += signal * shape[0];
    sum.eb += signal * shape[count];
    sum.ha += signal * shape[2 * count];
    sum.hb += signal * shape[3 * count];
  }
  return sum;
}

/* turn[i][j]: n x H along tangent i, from H along tangent j. Doing it twice changes the sign. */
static void find_turn(const double a[3], const double b[3], int handedness, double turn[2][2]) {
  double normal[3];
  tw_cross(a, b, normal);
  const double scale = handedness / sqrt(tw_dot(normal, normal));
  turn[0][0] = scale * tw_dot(a, b);
  turn[0][1] = -scale * tw_dot(a, a);
  turn[1][0] = scale * tw_dot(b, b);
  turn[1][1] = -turn[0][0];
}

/* The fields that agree with the wave that leaves `own`, and with the one that `other` sends through the load. */
static tw_tangential meet(const tw_tangential *own, double impedance, const tw_tangential *other, load outside,
                          double complex inverse_sum, double turn[2][2]) {
  const double complex own_e[2] = {own->ea, own->eb}, other_e[2] = {other->ea, other->eb};
  double complex e[2], current[2]; /* n x H */
  for (int i = 0; i < 2; i++) {
    const double complex leaving = own_e[i] - impedance * (turn[i][0] * own->ha + turn[i][1] * own->hb);
    const double complex arriving =
        outside.scale * other_e[i] + outside.impedance * (turn[i][0] * other->ha + turn[i][1] * other->hb);
    current[i] = (arriving - outside.scale * leaving) * inverse_sum;
    e[i] = leaving + impedance * current[i];
  }
  return (tw_tangential){e[0], e[1], -(turn[0][0] * current[0] + turn[0][1] * current[1]),
                         -(turn[1][0] * current[0] + turn[1][1] * current[1])};
}

static void read_face(const tw_surface *surface, int64_t index, const double complex *signals) {
  const tw_surface_face *face = &surface->faces[index];
  const tw_side_view view = tw_view_side(surface->scene, surface->sides.item[index].side);
  const int points = surface->rule.count, count = surface->monitor->values / TW_TANGENTIAL_FIELDS;

  /* A film's resistance is in parallel with the neighbour, and its impressed E in series with that resistance. */
  load outside = load_of(surface, &view);
  const bool film = view.wall && face->neighbour >= 0;
  const double passed = film ? view.wall->resistance / (view.wall->resistance + creal(outside.impedance)) : 1;
  const double of_e = film ? 1 - passed : 1, of_h = !film;
  outside.impedance *= passed;
  const double impedance = real_impedance(surface->scene, view.medium);
  const double complex inverse_sum = 1 / (outside.scale * impedance + outside.impedance);
  tw_tangential own[MOST_POINTS], other[MOST_POINTS], *fields = surface->fields + index * points;
  for (int i = 0; i < count; i++) {
    const tw_tangential far = face->neighbour >= 0 ? coefficient_of(surface, face->neighbour, i) : (tw_tangential){0};
    const tw_tangential added =
        face->driven ? impressed_coefficient(face->driven, signals, count, i) : (tw_tangential){0};
    own[i] = coefficient_of(surface, index, i);
    other[i] = (tw_tangential){passed * far.ea + of_e * added.ea, passed * far.eb + of_e * added.eb,
                               far.ha + of_h * added.ha, far.hb + of_h * added.hb};
  }

  /* Neighbours meet in the straight twin's metric, as they do in the solver. A wall's law needs the true one. */
  double turn[2][2];
  if (!view.wall && face->neighbour >= 0) {
    find_turn(face->a, face->b, face->handedness, turn);
    for (int i = 0; i < count; i++) own[i] = meet(&own[i], impedance, &other[i], outside, inverse_sum, turn);
    evaluate(&surface->rule, count, own, fields);
    return;
  }
  tw_tangential beyond[MOST_POINTS];
  evaluate(&surface->rule, count, own, fields);
  evaluate(&surface->rule, count, other, beyond);
  for (int q = 0; q < points; q++) {
    const tw_surface_point *point = &surface->points[index * points + q];
    find_turn(point->a, point->b, face->handedness, turn);
    fields[q] = meet(&fields[q], impedance, &beyond[q], outside, inverse_sum, turn);
  }
}

tw_status tw_surface_read(tw_surface *surface, int frequency) {
  const tw_scene *scene = surface->scene;
  const tw_physics *physics = tw_solver_physics(scene->solver);
  const tw_drive *drive = &physics->drive;
  const double ordinary = surface->monitor->frequencies.value[frequency];
  const double omega = surface->frequency = tw_light_frequency(&scene->problem->units, ordinary);
  TW_TRY(fetch_traces(surface, frequency));
  double complex *signals;
  TW_NEW(surface->route.pool, signals, drive->signal_count);
  for (int s = 0; s < drive->signal_count; s++)
    signals[s] = tw_pulse_spectrum(&drive->pulse, omega) / tw_light_time(&scene->problem->units, 1) *
                 cpow(-I * omega, drive->signals[s].derivative) * cexp(I * omega * drive->signals[s].delay) /
                 tw_source_spectrum(scene->problem, physics, ordinary);
#pragma omp parallel for num_threads(scene->plan->threads) schedule(static)
  for (int64_t i = 0; i < surface->sides.count; i++) read_face(surface, i, signals);
  tw_pool_release(surface->route.pool, signals);
  return TW_OK;
}
