/* Each element near a dipole gets a winding: how often the way to it from the dipole crosses the surface, along the
 * normal. The elements' own boundaries, times their windings, are added to the surface, and cancel its near faces. */
#include "output/spectral/detour.h"

#include "base/comm.h"
#include "mesh/map.h"
#include "physics/vicinity.h"

static const double reach = 1.5; /* how far a surface is moved from a dipole, in mean edges of the elements */

/* An element that the surface may cross, and the one before it on the way from the dipole, in the whole mesh. */
typedef struct {
  int64_t element, before, crossings;
} stride;

typedef struct {
  tw_pool pool;
  const tw_scene *scene;
  tw_map signed_sides, driven, strides_of; /* the first and the last give places in the parcels */
  tw_parcel sides, strides;                /* of all ranks */
} detour;

/* How an element sees the nearest dipole, or its nearest periodic image. */
typedef struct {
  const tw_case_source *dipole;
  double at[3], edges;
  tw_frame frame;
} sighting;

static void find_image(const tw_scene *scene, const double at[3], const double near[3], double image[3]) {
  for (int c = 0; c < 3; c++) {
    const double period = scene->survey.max[c] - scene->survey.min[c];
    image[c] = at[c] + (scene->problem->periodic[c] ? period * round((near[c] - at[c]) / period) : 0);
  }
}

/* The distance is to one face, or with -1 to the nearest. It is infinite if no dipole is within reach. */
static sighting look_for_dipole(const tw_scene *scene, int64_t element, int face) {
  const tw_mesh *mesh = scene->mesh;
  const tw_case *problem = scene->problem;
  const double edge = tw_element_mean_edge(mesh, element), *corner = mesh->position[mesh->corner[element][0]];
  sighting nearest = {.edges = INFINITY}, seen;
  for (seen.dipole = problem->sources; seen.dipole < problem->sources + problem->source_count; seen.dipole++) {
    if (seen.dipole->type != TW_DIPOLE) continue;
    find_image(scene, seen.dipole->at, corner, seen.at);
    const double apart[3] = {seen.at[0] - corner[0], seen.at[1] - corner[1], seen.at[2] - corner[2]};
    if (tw_dot(apart, apart) > pow((reach + 2) * edge, 2)) continue; /* no edge is twice the mean */
    tw_element_frame(mesh, element, &seen.frame);
    for (int f = 0; f <= mesh->dimension; f++) {
      seen.edges = tw_distance_to_face(mesh, element, &seen.frame, f, seen.at) / edge;
      if ((face < 0 || f == face) && seen.edges < fmin(nearest.edges, reach)) nearest = seen;
    }
  }
  return nearest;
}

/* The least distance of a surface from each source. */
static tw_status find_gaps(tw_pool *pool, const tw_scene *scene, const tw_sides *sides, double **gaps) {
  const tw_case *problem = scene->problem;
  TW_NEW(pool, *gaps, problem->source_count);
  for (int i = 0; i < problem->source_count; i++) (*gaps)[i] = INFINITY;
  for (const tw_signed_side *at = sides->item; at < sides->item + sides->count; at++) {
    const tw_side_view view = tw_view_side(scene, at->side);
    const sighting seen = look_for_dipole(scene, at->side / 4, (int)(at->side % 4));
    if (!seen.dipole || !tw_passes_power(&view)) continue;
    double *gap = &(*gaps)[seen.dipole - problem->sources];
    *gap = fmin(*gap, seen.edges);
  }
  return tw_min_reals(scene->context, *gaps, problem->source_count);
}

/* ---- The windings. Sides and elements are numbered in the whole mesh, unless they are called `own`. ---- */

static tw_status gather_sides(detour *self, const tw_sides *own) {
  tw_signed_side *sent;
  TW_NEW(&self->pool, sent, own->count);
  for (int64_t i = 0; i < own->count; i++)
    sent[i] = (tw_signed_side){own->item[i].side + 4 * self->scene->mesh->first_element, own->item[i].sign};
  TW_TRY(tw_all_gather(&self->pool, sent, own->count, sizeof *sent, &self->sides));
  for (int64_t i = 0; i < self->sides.count; i++)
    TW_TRY(tw_map_set(&self->signed_sides, ((const tw_signed_side *)self->sides.items)[i].side, i));
  return TW_OK;
}

static int sign_of(const detour *self, int64_t side) {
  const int64_t place = tw_map_get(&self->signed_sides, side);
  return place < 0 ? 0 : ((const tw_signed_side *)self->sides.items)[place].sign;
}

/* A PML that has drawn back from a dipole starts with elements that absorb nothing. They lack a plane wave, though. */
static bool keeps_power(const detour *self, int64_t own) {
  const tw_physics *physics = tw_solver_physics(self->scene->solver);
  const tw_side_view view = tw_view_side(self->scene, 4 * own);
  if (view.medium->conductor || tw_is_lossy(view.medium) || tw_map_get(&self->driven, own) >= 0) return false;
  if (!view.in_pml) return true;
  double sigma[3];
  tw_pml_rates(&physics->pml, self->scene->mesh, own, sigma);
  return !physics->incident.wave && tw_dot(sigma, sigma) == 0;
}

/* The face with a neighbour that the dipole lies furthest beyond, or -1. */
static int face_towards(const tw_mesh *mesh, int64_t own, const sighting *seen) {
  double at[4], least = -1e-9;
  int towards = -1;
  tw_barycentric(&seen->frame, seen->at, at);
  for (int face = 0; face <= mesh->dimension; face++)
    if (mesh->neighbour[own][face] != TW_NO_NEIGHBOUR && at[face] < least) least = at[towards = face];
  return towards;
}

static tw_status gather_strides(detour *self) {
  const tw_mesh *mesh = self->scene->mesh;
  const tw_drive *drive = &tw_solver_physics(self->scene->solver)->drive;
  TW_TRY(tw_map_add_keys(&self->driven, drive->current_element, drive->current_count));
  stride *sent = NULL;
  int64_t count = 0, capacity = 0;
  for (int64_t own = 0; own < mesh->element_count; own++) {
    const sighting seen = look_for_dipole(self->scene, own, -1);
    const int face = seen.dipole && keeps_power(self, own) ? face_towards(mesh, own, &seen) : -1;
    if (face < 0) continue;
    const int64_t element = own + mesh->first_element, other = mesh->neighbour[own][face];
    TW_RESERVE(&self->pool, sent, capacity, count + 1);
    sent[count++] = (stride){element, other / 4, sign_of(self, other) - sign_of(self, 4 * element + face)};
  }
  TW_TRY(tw_all_gather(&self->pool, sent, count, sizeof *sent, &self->strides));
  for (int64_t i = 0; i < self->strides.count; i++)
    TW_TRY(tw_map_set(&self->strides_of, ((const stride *)self->strides.items)[i].element, i));
  return TW_OK;
}

/* In a skewed mesh the way back may go round in a circle. */
static int winding_of(const detour *self, int64_t element) {
  int64_t winding = 0;
  for (int64_t taken = 0; taken <= self->strides.count; taken++) {
    const int64_t place = tw_map_get(&self->strides_of, element);
    if (place < 0) return (int)winding;
    const stride *step = (const stride *)self->strides.items + place;
    winding += step->crossings;
    element = step->before;
  }
  return 0;
}

static int share_of(const detour *self, int64_t side) { return sign_of(self, side) + winding_of(self, side / 4); }

/* What leaves one side of a face without a wall enters the other, so one of them stands for both. */
static tw_status list_sides(const detour *self, tw_pool *pool, tw_sides *sides) {
  const tw_mesh *mesh = self->scene->mesh;
  for (int64_t own = 0; own < 4 * mesh->element_count; own = tw_next_side(mesh, own)) {
    const int share = share_of(self, own + 4 * mesh->first_element);
    if (!share) continue;
    const int other = tw_view_side(self->scene, own).wall ? 0 : share_of(self, mesh->neighbour[own / 4][own % 4]);
    if (!other || share > other) TW_TRY(tw_sides_add(pool, sides, own, share - other));
  }
  return TW_OK;
}

static tw_status judge_gap(const tw_scene *scene, const tw_case_output *request, const tw_case_source *dipole,
                           double gap) {
  const double least = scene->mesh->dimension == 3 ? 0.5 : 0.3, safe = 1.6 * least;
  if (gap < least)
    return TW_FAIL(scene->context, TW_BAD_INPUT,
                   "%s: the dipole is only %.2g of an element from the surface \"%s\", so \"%s\" would count its near "
                   "field as power. The surface cannot be led around it, since it passes through the dipole, ends "
                   "there, or has a loss, a source or the mesh's end behind it; move it away, or refine the mesh there",
                   dipole->place, gap, request->through, request->name);
  if (gap < safe)
    tw_warn(
        scene->context,
        "%s: the surface \"%s\" can keep only %.2g of an element from the dipole, so \"%s\" may be off by a percent "
        "where elements are far smaller than the wavelength; move it away, or refine the mesh there",
        dipole->place, request->through, gap, request->name);
  return TW_OK;
}

static tw_status lead_around(detour *self, tw_pool *pool, const tw_case_output *request, tw_sides *sides) {
  const tw_case *problem = self->scene->problem;
  double *gaps;
  bool is_near = false;
  TW_TRY(find_gaps(&self->pool, self->scene, sides, &gaps));
  for (int i = 0; i < problem->source_count; i++) is_near |= gaps[i] < reach;
  if (!is_near) return TW_OK;
  TW_TRY(gather_sides(self, sides));
  TW_TRY(gather_strides(self));
  *sides = (tw_sides){0};
  TW_TRY(list_sides(self, pool, sides));
  TW_TRY(find_gaps(&self->pool, self->scene, sides, &gaps));
  for (int i = 0; i < problem->source_count; i++)
    TW_TRY(judge_gap(self->scene, request, &problem->sources[i], gaps[i]));
  return TW_OK;
}

tw_status tw_avoid_dipoles(tw_pool *pool, const tw_scene *scene, const tw_case_output *request, tw_sides *sides) {
  detour self = {.pool = {.context = scene->context}, .scene = scene};
  self.signed_sides = self.driven = self.strides_of = (tw_map){.pool = &self.pool};
  const tw_status status = scene->problem->source_count ? lead_around(&self, pool, request, sides) : TW_OK;
  tw_pool_free(&self.pool);
  return status;
}
