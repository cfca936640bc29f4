/* A plane wave, impressed on the faces through which it enters (incident.h). The pulse's delay varies over a face, and
 * is interpolated between signals whose delays are evenly spaced. */
#include "base/comm.h"
#include "mesh/geometry.h"
#include "mesh/map.h"
#include "physics/face_rule.h"
#include "physics/sources.h"

#include <string.h>

enum { WIDEST_STENCIL = 12 };
static const double phase_step = 0.4; /* from one signal to the next, at the top of the band */
static const double interpolation_error = 1e-6;
static const double askew = 1e-5; /* the sine of an angle that counts as none */

/* A side at which the domain is open: on the PML's inner faces, or on an absorbing wall. */
typedef struct {
  int64_t side;
  bool in_pml;
  double normal[3]; /* out of the domain */
} opening;

typedef struct {
  const tw_binding *binding;
  tw_context *context;
  const tw_case_source *source;
  tw_plane_wave *wave;
  tw_face_rule rule;
  opening *openings;
  int64_t count;
  double earliest, spacing; /* of direction . x on the openings, and of the signals along the direction */
} illumination;

static double sine(const double a[3], const double b[3]) {
  double across[3];
  tw_cross(a, b, across);
  return sqrt(tw_dot(across, across));
}

static tw_status check_directions(const illumination *job) {
  const tw_case_source *source = job->source;
  if (job->binding->mesh->dimension == 2 && fabs(source->direction[2]) > 1e-9)
    return TW_FAIL(job->context, TW_BAD_INPUT,
                   "%s: in 2D a plane wave travels in the xy plane; give a direction whose z part is 0", source->place);
  TW_TRY(tw_check_electric_direction(job->binding, source->place, "polarization", source->polarization));
  for (int axis = 0; axis < 3; axis++)
    if (job->binding->problem->periodic[axis] && fabs(source->direction[axis]) > 1e-9)
      return TW_FAIL(job->context, TW_BAD_INPUT,
                     "%s: the cell is periodic in %c, and a plane wave can enter it only at normal incidence; give a "
                     "direction whose %c part is 0",
                     source->place, "xyz"[axis], "xyz"[axis]);
  return TW_OK;
}

static bool is_opening(const illumination *job, int64_t side) {
  const tw_mesh *mesh = job->binding->mesh;
  const tw_pml *pml = &job->binding->physics->pml;
  const tw_wall *wall = tw_wall_at(job->binding, side);
  const bool in_pml = tw_in_pml(pml, mesh, side / 4);
  if (!wall) return pml->holds && in_pml != pml->holds[job->binding->beyond[side / 4][side % 4]];
  return wall->kind == TW_ABSORBING && !in_pml && mesh->neighbour[side / 4][side % 4] == TW_NO_NEIGHBOUR;
}

static tw_status find_openings(illumination *job) {
  const tw_mesh *mesh = job->binding->mesh;
  int64_t capacity = 0;
  for (int64_t side = 0; side < 4 * mesh->element_count; side++) {
    if (side % 4 > mesh->dimension || !is_opening(job, side)) continue;
    TW_RESERVE(job->binding->scratch, job->openings, capacity, job->count + 1);
    opening *found = &job->openings[job->count++];
    *found = (opening){.side = side, .in_pml = tw_in_pml(&job->binding->physics->pml, mesh, side / 4)};
    tw_face_point points[TW_MAX_FACE_POINTS];
    tw_place_face_points(&job->rule, side, points);
    for (int c = 0; c < 3; c++) found->normal[c] = (found->in_pml ? -1 : 1) * points->normal[c];
  }
  return TW_OK;
}

static tw_status find_ends(const illumination *job) {
  const tw_mesh *mesh = job->binding->mesh;
  tw_plane_wave *wave = job->wave;
  const double sign = wave->direction[wave->axis] > 0 ? 1 : -1;
  double ends[2] = {INFINITY, INFINITY}; /* the least distance along the wave, and against it */
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int i = 0; i <= mesh->dimension && !tw_in_pml(&job->binding->physics->pml, mesh, element); i++) {
      const double along = sign * mesh->position[mesh->corner[element][i]][wave->axis];
      ends[0] = fmin(ends[0], along);
      ends[1] = fmin(ends[1], -along);
    }
  TW_TRY(tw_min_reals(job->context, ends, 2));
  wave->entry = sign * ends[0];
  wave->exit = -sign * ends[1];
  return TW_OK;
}

/* A wave is guided if the domain is open only across it. It then keeps the openings that face it. */
static tw_status keep_entries(illumination *job) {
  tw_plane_wave *wave = job->wave;
  for (int c = 1; c < 3; c++)
    if (fabs(wave->direction[c]) > fabs(wave->direction[wave->axis])) wave->axis = c;
  double axis[3] = {0};
  axis[wave->axis] = 1;
  int64_t aside = sine(wave->direction, axis) > askew, kept = 0;
  for (int64_t i = 0; i < job->count; i++) aside += sine(job->openings[i].normal, axis) > askew;
  TW_TRY(tw_sum(job->context, &aside, 1));
  wave->guided = !aside;
  for (int64_t i = 0; i < job->count; i++)
    if (!wave->guided || tw_dot(job->openings[i].normal, wave->direction) < 0) job->openings[kept++] = job->openings[i];
  job->count = kept;
  TW_TRY(tw_sum(job->context, &kept, 1));
  if (!kept)
    return TW_FAIL(job->context, TW_BAD_INPUT,
                   "%s: the plane wave has no way in; put a PML or an absorbing wall on the side that it comes from",
                   job->source->place);
  return wave->guided ? find_ends(job) : TW_OK;
}

static const char *fault_of_host(const tw_medium *medium, const tw_medium *host) {
  if (!tw_is_dielectric(medium)) return "is lossy, dispersive or anisotropic";
  const bool same = medium->least_epsilon == host->least_epsilon && medium->least_mu == host->least_mu;
  return same ? NULL : "is not the same everywhere";
}

static tw_status find_host(const illumination *job) {
  const tw_mesh *mesh = job->binding->mesh;
  tw_physics *physics = job->binding->physics;
  int64_t host = INT32_MAX;
  for (const opening *o = job->openings; o < job->openings + job->count; o++)
    if (!o->in_pml && mesh->region_label[o->side / 4] < host) host = mesh->region_label[o->side / 4];
  TW_TRY(tw_min(job->context, &host, 1));
  const tw_medium *medium = &physics->media[host];
  physics->incident =
      (tw_incident){job->wave, (int)host, medium->speed, sqrt(medium->least_mu / medium->least_epsilon)};
  for (const opening *o = job->openings; o < job->openings + job->count; o++) {
    const char *fault = fault_of_host(&physics->media[mesh->region_label[o->side / 4]], medium);
    if (fault)
      return TW_FAIL(job->context, TW_BAD_INPUT,
                     "%s: the medium in which the plane wave enters %s, as at %s; surround the structure with one "
                     "plain dielectric, and fill the PML with it too",
                     job->source->place, fault, tw_element_place(mesh, o->side / 4).text);
  }
  return TW_OK;
}

static tw_status mark_entry_vertices(const illumination *job, tw_map *marked) {
  const tw_mesh *mesh = job->binding->mesh;
  int64_t *keys;
  TW_NEW(marked->pool, keys, job->count * mesh->dimension);
  for (int64_t i = 0; i < job->count * mesh->dimension; i++)
    keys[i] = tw_side_key(mesh, job->openings[i / mesh->dimension].side, (int)(i % mesh->dimension));
  tw_parcel all;
  TW_TRY(tw_all_gather(marked->pool, keys, job->count * mesh->dimension, sizeof *keys, &all));
  for (int64_t i = 0; i < all.count; i++) TW_TRY(tw_map_set(marked, ((const int64_t *)all.items)[i], 0));
  return TW_OK;
}

/* A good conductor passes for a perfect one. */
static bool suits_wave(const illumination *job, const tw_wall *wall, int64_t side) {
  if (wall->kind == TW_ABSORBING || wall->kind == TW_RESISTIVE) return false;
  tw_face_point points[TW_MAX_FACE_POINTS];
  tw_place_face_points(&job->rule, side, points);
  double magnetic[3];
  tw_cross(job->wave->direction, job->wave->polarization, magnetic);
  return sine(points->normal, wall->kind == TW_PMC ? magnetic : job->wave->polarization) <= askew;
}

/* A wall that reaches the entries stands for one that goes on for ever, which must leave the wave as it is. */
static tw_status check_walls(const illumination *job) {
  const tw_mesh *mesh = job->binding->mesh;
  tw_map marked = {.pool = job->binding->scratch};
  TW_TRY(mark_entry_vertices(job, &marked));
  for (int64_t side = 0; side < 4 * mesh->element_count; side++) {
    const tw_wall *wall = side % 4 > mesh->dimension ? NULL : tw_wall_at(job->binding, side);
    if (!wall || tw_in_pml(&job->binding->physics->pml, mesh, side / 4) || is_opening(job, side)) continue;
    bool touches = false;
    for (int i = 0; i < mesh->dimension; i++) touches |= tw_map_get(&marked, tw_side_key(mesh, side, i)) >= 0;
    if (touches && !suits_wave(job, wall, side))
      return TW_FAIL(
          job->context, TW_BAD_INPUT,
          "%s: a wall of %s reaches the faces where the plane wave enters, and would disturb it. Such a wall "
          "must be pec and normal to E, or pmc and normal to H; else make it periodic or absorbing, or end "
          "it further in",
          job->source->place, tw_element_place(mesh, side / 4).text);
  }
  return TW_OK;
}

/* ---- Interpolation. Places are distances along the wave, in spacings from the earliest point. ---- */

static void find_places(const illumination *job, const tw_face_point *points, double *places) {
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

static tw_status impress(const illumination *job, const opening *entry, tw_driven_face *face) {
  const tw_face_rule *rule = &job->rule;
  const int size = TW_TANGENTIAL_FIELDS * rule->coefficients;
  tw_face_point points[TW_MAX_FACE_POINTS];
  double places[TW_MAX_FACE_POINTS], magnetic[3];
  tw_place_face_points(rule, entry->side, points);
  find_places(job, points, places);
  *face = (tw_driven_face){.side = entry->side};
  choose_signals(places, rule->points.count, face);
  TW_NEW(job->binding->pool, face->fields, face->signal_count * size);
  tw_cross(job->wave->direction, job->wave->polarization, magnetic);
  for (int q = 0; q < rule->points.count; q++) {
    int width;
    const int first = stencil_at(face, places[q], &width);
    for (int i = first; i < first + width; i++) {
      double weight = entry->in_pml ? -1 : 1, *fields = face->fields + (i - face->first_signal) * size;
      for (int j = first; j < first + width; j++) weight *= j == i ? 1 : (places[q] - j) / (i - j);
      tw_add_tangential(rule, points, q, job->wave->polarization, weight, fields);
      tw_add_tangential(rule, points, q, magnetic, weight / job->binding->physics->incident.impedance,
                        fields + size / 2);
    }
  }
  return TW_OK;
}

static tw_status find_earliest(illumination *job) {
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
static tw_status check_size(const illumination *job) {
  const tw_mesh *mesh = job->binding->mesh;
  for (const opening *o = job->openings; o < job->openings + job->count; o++) {
    const double wavelengths = tw_element_longest_edge(mesh, o->side / 4) / job->spacing * phase_step / (2 * M_PI);
    if (wavelengths > 20)
      return TW_FAIL(job->context, TW_BAD_INPUT,
                     "%s: the plane wave enters at %s, which is %.3g wavelengths long; check the unit and the band",
                     job->source->place, tw_element_place(mesh, o->side / 4).text, wavelengths);
  }
  return TW_OK;
}

static tw_status drive_entries(illumination *job) {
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

tw_status tw_bind_plane_wave(const tw_binding *binding) {
  illumination job = {.binding = binding, .context = binding->pool->context};
  for (int i = 0; i < binding->problem->source_count; i++)
    if (binding->problem->sources[i].type == TW_PLANE_WAVE) job.source = &binding->problem->sources[i];
  if (!job.source) return TW_OK;
  TW_TRY(check_directions(&job));
  TW_NEW(binding->pool, job.wave, 1);
  memcpy(job.wave->direction, job.source->direction, sizeof job.wave->direction);
  memcpy(job.wave->polarization, job.source->polarization, sizeof job.wave->polarization);
  TW_TRY(tw_make_face_rule(binding->scratch, binding->mesh, binding->problem->order, &job.rule));
  TW_TRY(find_openings(&job));
  TW_TRY(keep_entries(&job));
  TW_TRY(find_host(&job));
  TW_TRY(check_walls(&job));
  return drive_entries(&job);
}
