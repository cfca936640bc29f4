/* The pulse's delay varies over a face, and is interpolated between signals whose delays are evenly spaced. Places are
 * distances along the wave, in spacings from the earliest point. */
#include "physics/entry.h"

#include "base/comm.h"
#include "mesh/geometry.h"

enum { WIDEST_STENCIL = 12 };
static const double phase_step = 0.4; /* from one signal to the next, at the top of the band */
static const double interpolation_error = 1e-6;

static void find_places(const tw_illumination *job, const tw_face_point *points, double *places) {
  for (int q = 0; q < job->rule.points.count; q++)
    places[q] = (tw_dot(job->wave->direction, points[q].position) - job->earliest) / job->spacing;
}

/* A point takes the face's signals that are nearest to it. */
static int stencil_at(const tw_driven_face *face, double place, int *width) {
  *width = face->signal_count < WIDEST_STENCIL ? face->signal_count : WIDEST_STENCIL;
  const double last = face->first_signal + face->signal_count - *width;
  return (int)fmin(fmax(round(place - (*width - 1) / 2.0), face->first_signal), last);
}

static bool is_accurate(const tw_driven_face *face, const double *places, int count) {
  for (int q = 0; q < count; q++) {
    int width;
    const int first = stencil_at(face, places[q], &width);
    double bound = 1;
    for (int i = 0; i < width; i++) bound *= phase_step * fabs(places[q] - (first + i)) / (i + 1);
    if (bound > interpolation_error) return false;
  }
  return true;
}

static void choose_signals(const double *places, int count, tw_driven_face *face) {
  double least = INFINITY, most = 0;
  for (int q = 0; q < count; q++) {
    least = fmin(least, places[q]);
    most = fmax(most, places[q]);
  }
  do {
    face->signal_count++;
    face->first_signal = (int)fmax(round((least + most + 1 - face->signal_count) / 2), 0);
  } while (!is_accurate(face, places, count));
}

static tw_status impress(const tw_illumination *job, const tw_opening *entry, tw_driven_face *face) {
  const tw_face_rule *rule = &job->rule;
  const int size = TW_TANGENTIAL_FIELDS * rule->coefficients;
  tw_face_point points[TW_MAX_FACE_POINTS];
  double places[TW_MAX_FACE_POINTS];
  tw_place_face_points(rule, entry->side, points);
  find_places(job, points, places);
  *face = (tw_driven_face){.side = entry->side};
  choose_signals(places, rule->points.count, face);
  TW_NEW(job->binding->pool, face->fields, face->signal_count * size);
  for (int q = 0; q < rule->points.count; q++) {
    int width;
    const int first = stencil_at(face, places[q], &width);
    for (int i = first; i < first + width; i++) {
      double weight = entry->in_pml ? -1 : 1, *fields = face->fields + (i - face->first_signal) * size;
      for (int j = first; j < first + width; j++) weight *= j == i ? 1 : (places[q] - j) / (i - j);
      tw_add_tangential(rule, points, q, job->wave->polarization, weight, fields);
      tw_add_tangential(rule, points, q, job->wave->magnetic, weight / job->binding->physics->incident.impedance,
                        fields + size / 2);
    }
  }
  return TW_OK;
}

static tw_status find_earliest(tw_illumination *job) {
  job->earliest = INFINITY;
  for (int64_t i = 0; i < job->count; i++) {
    tw_face_point points[TW_MAX_FACE_POINTS];
    tw_place_face_points(&job->rule, job->openings[i].side, points);
    for (int q = 0; q < job->rule.points.count; q++)
      job->earliest = fmin(job->earliest, tw_dot(job->wave->direction, points[q].position));
  }
  return tw_min_reals(job->context, &job->earliest, 1);
}

/* Each face takes more signals the more wavelengths it spans, and a wrong unit can make those millions. */
static tw_status check_size(const tw_illumination *job) {
  const tw_mesh *mesh = job->binding->mesh;
  for (const tw_opening *o = job->openings; o < job->openings + job->count; o++) {
    const double wavelengths = tw_element_longest_edge(mesh, o->side / 4) / job->spacing * phase_step / (2 * M_PI);
    if (wavelengths > 20)
      return TW_FAIL(job->context, TW_BAD_INPUT,
                     "%s: the plane wave enters at %s, which is %.3g wavelengths long; check the unit and the band",
                     job->source->place, tw_element_place(mesh, o->side / 4).text, wavelengths);
  }
  return TW_OK;
}

tw_status tw_drive_entries(tw_illumination *job) {
  const tw_binding *binding = job->binding;
  tw_drive *drive = &binding->physics->drive;
  const double speed = binding->physics->incident.speed;
  job->spacing = phase_step * speed / binding->most;
  TW_TRY(check_size(job));
  TW_TRY(find_earliest(job));
  TW_NEW(binding->pool, drive->faces, job->count);
  drive->face_count = job->count;
  double count = 0;
  for (int64_t i = 0; i < job->count; i++) {
    tw_driven_face *face = &drive->faces[i];
    TW_TRY(impress(job, &job->openings[i], face));
    count = fmax(count, face->first_signal + face->signal_count);
    face->first_signal += drive->signal_count;
  }
  TW_TRY(tw_max_reals(job->context, &count, 1));

  /* The wave arrives at time 0, unless dipoles, which keep its phase at the origin, would have to start earlier. */
  drive->delay = drive->current_signals ? fmax(-job->earliest / speed, 0) : -job->earliest / speed;
  drive->typical_field = fmax(drive->typical_field, 1);
  tw_signal *signals;
  TW_TRY(tw_add_signals(binding, (int)count, &signals));
  for (int i = 0; i < (int)count; i++)
    signals[i] = (tw_signal){.delay = drive->delay + job->earliest / speed + i * job->spacing / speed};
  return TW_OK;
}
