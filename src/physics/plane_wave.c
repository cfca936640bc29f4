/* A plane wave: where it enters, and whether the media and walls there suit it (incident.h). */
#include "base/comm.h"
#include "mesh/geometry.h"
#include "mesh/map.h"
#include "physics/entry.h"

#include <string.h>

static const double askew = 1e-5; /* the sine of an angle that counts as none */

static double sine(const double a[3], const double b[3]) {
  double across[3];
  tw_cross(a, b, across);
  return sqrt(tw_dot(across, across));
}

static tw_status check_directions(const tw_illumination *job) {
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

static bool is_opening(const tw_illumination *job, int64_t side) {
  const tw_mesh *mesh = job->binding->mesh;
  const tw_pml *pml = &job->binding->physics->pml;
  const tw_wall *wall = tw_wall_at(job->binding, side);
  const bool in_pml = tw_in_pml(pml, mesh, side / 4);
  if (!wall) return pml->holds && in_pml != pml->holds[job->binding->beyond[side / 4][side % 4]];
  return wall->kind == TW_ABSORBING && !in_pml && mesh->neighbour[side / 4][side % 4] == TW_NO_NEIGHBOUR;
}

static tw_status find_openings(tw_illumination *job) {
  const tw_mesh *mesh = job->binding->mesh;
  int64_t capacity = 0;
  for (int64_t side = 0; side < 4 * mesh->element_count; side++) {
    if (side % 4 > mesh->dimension || !is_opening(job, side)) continue;
    TW_RESERVE(job->binding->scratch, job->openings, capacity, job->count + 1);
    tw_opening *found = &job->openings[job->count++];
    *found = (tw_opening){.side = side, .in_pml = tw_in_pml(&job->binding->physics->pml, mesh, side / 4)};
    tw_face_point points[TW_MAX_FACE_POINTS];
    tw_place_face_points(&job->rule, side, points);
    for (int c = 0; c < 3; c++) found->normal[c] = (found->in_pml ? -1 : 1) * points->normal[c];
  }
  return TW_OK;
}

static tw_status find_ends(const tw_illumination *job) {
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
static tw_status keep_entries(tw_illumination *job) {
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

static tw_status find_host(const tw_illumination *job) {
  const tw_mesh *mesh = job->binding->mesh;
  tw_physics *physics = job->binding->physics;
  int64_t host = INT32_MAX;
  for (const tw_opening *o = job->openings; o < job->openings + job->count; o++)
    if (!o->in_pml && mesh->region_label[o->side / 4] < host) host = mesh->region_label[o->side / 4];
  TW_TRY(tw_min(job->context, &host, 1));
  const tw_medium *medium = &physics->media[host];
  physics->incident =
      (tw_incident){job->wave, (int)host, medium->speed, sqrt(medium->least_mu / medium->least_epsilon)};
  for (const tw_opening *o = job->openings; o < job->openings + job->count; o++) {
    const char *fault = fault_of_host(&physics->media[mesh->region_label[o->side / 4]], medium);
    if (fault)
      return TW_FAIL(job->context, TW_BAD_INPUT,
                     "%s: the medium in which the plane wave enters %s, as at %s; surround the structure with one "
                     "plain dielectric, and fill the PML with it too",
                     job->source->place, fault, tw_element_place(mesh, o->side / 4).text);
  }
  return TW_OK;
}

static tw_status mark_entry_vertices(const tw_illumination *job, tw_map *marked) {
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
static bool suits_wave(const tw_illumination *job, const tw_wall *wall, int64_t side) {
  if (wall->kind == TW_ABSORBING || wall->kind == TW_RESISTIVE) return false;
  tw_face_point points[TW_MAX_FACE_POINTS];
  tw_place_face_points(&job->rule, side, points);
  return sine(points->normal, wall->kind == TW_PMC ? job->wave->magnetic : job->wave->polarization) <= askew;
}

/* A wall that reaches the entries stands for one that goes on for ever, which must leave the wave as it is. */
static tw_status check_walls(const tw_illumination *job) {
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

tw_status tw_bind_plane_wave(const tw_binding *binding) {
  tw_illumination job = {.binding = binding, .context = binding->pool->context};
  for (int i = 0; i < binding->problem->source_count; i++)
    if (binding->problem->sources[i].type == TW_PLANE_WAVE) job.source = &binding->problem->sources[i];
  if (!job.source) return TW_OK;
  TW_TRY(check_directions(&job));
  TW_NEW(binding->pool, job.wave, 1);
  memcpy(job.wave->direction, job.source->direction, sizeof job.wave->direction);
  memcpy(job.wave->polarization, job.source->polarization, sizeof job.wave->polarization);
  tw_cross(job.wave->direction, job.wave->polarization, job.wave->magnetic);
  TW_TRY(tw_make_face_rule(binding->scratch, binding->mesh, binding->problem->order, &job.rule));
  TW_TRY(find_openings(&job));
  TW_TRY(keep_entries(&job));
  TW_TRY(find_host(&job));
  TW_TRY(check_walls(&job));
  return tw_drive_entries(&job);
}
