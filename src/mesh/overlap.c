/* Once no face is folded, the number of elements over a point changes only across boundary faces. So the mesh is sound
 * if the space just outside every boundary face is empty. That one test finds overlaps, hanging nodes, and parts that
 * touch without sharing nodes. */
#include "mesh/assemble.h"

#include "mesh/route.h"
#include "mesh/search.h"

#include <inttypes.h>
#include <string.h>

/* A shell is a boundary face, shrunk by `inset` to clear the elements around its rim, and lifted outward by `gap`
 * times the face's least width. An element that also reaches `depth` such lifts inside does more than touch. */
static const double inset = 0.01, gap = 1e-6, depth = 100;

typedef struct {
  int64_t rank; /* that is to test it */
  int64_t element, element_number, key[3];
  double point[3][3], lift[3]; /* an edge's last point is there twice */
} shell;

static double least_width(const tw_mesh *mesh, const double *const corner[3]) {
  double edges[3][3], longest = 0, normal[3];
  for (int i = 0; i < 3; i++) {
    for (int c = 0; c < 3; c++) edges[i][c] = corner[(i + 1) % 3][c] - corner[i][c];
    longest = tw_greater(longest, tw_dot(edges[i], edges[i]));
  }
  tw_cross(edges[0], edges[1], normal);
  return sqrt(mesh->dimension == 3 ? tw_dot(normal, normal) / longest : longest);
}

static shell make_shell(const tw_mesh *mesh, int64_t element, int face) {
  shell made = {.element = mesh->first_element + element, .element_number = mesh->element_number[element]};
  const double *corner[3];
  for (int i = 0; i < 3; i++) {
    const int64_t vertex = mesh->corner[element][tw_face_corner(face, i < mesh->dimension ? i : 1)];
    corner[i] = mesh->position[vertex];
    made.key[i] = mesh->key[vertex];
  }
  tw_frame frame;
  tw_element_frame(mesh, element, &frame);
  const double *inward = frame.gradient[face];
  const double height = gap * least_width(mesh, corner) + 4 * tw_element_rounding(mesh, element);
  const double scale = -height / sqrt(tw_dot(inward, inward));
  for (int c = 0; c < 3; c++) {
    made.lift[c] = scale * inward[c];
    for (int i = 0; i < 3; i++) {
      const double to_centre = (corner[(i + 1) % 3][c] - corner[i][c] + (corner[(i + 2) % 3][c] - corner[i][c])) / 3;
      made.point[i][c] = corner[i][c] + (inset * to_centre + made.lift[c]);
    }
  }
  return made;
}

static tw_extent shell_extent(const shell *face) {
  tw_extent extent = tw_empty_extent();
  for (int i = 0; i < 3; i++) tw_extend(&extent, face->point[i]);
  return extent;
}

/* Sends each shell to every rank whose part of the mesh is near it. */
static tw_status send_shells(tw_pool *pool, const tw_mesh *mesh, tw_route *route) {
  tw_extent own;
  tw_parcel parts;
  tw_mesh_bounds(mesh, own.min, own.max);
  TW_TRY(tw_all_gather(pool, &own, 1, sizeof own, &parts));
  shell *shells = NULL;
  int64_t count = 0, capacity = 0;
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++) {
      if (mesh->neighbour[element][face] != TW_NO_NEIGHBOUR) continue;
      shell made = make_shell(mesh, element, face);
      const tw_extent extent = shell_extent(&made);
      for (made.rank = 0; made.rank < parts.count; made.rank++) {
        if (!tw_extents_meet(&extent, (const tw_extent *)parts.items + made.rank)) continue;
        TW_RESERVE(pool, shells, capacity, count + 1);
        shells[count++] = made;
      }
    }
  return tw_route_out(pool, TW_TO_RANK, shells, count, sizeof *shells, route);
}

/* Points in an element's barycentric coordinates. Each clip adds one, or with rounding at most half as many again. */
typedef struct {
  int count;
  double point[16][4];
} polygon;

/* Keeps the part on the inner side of a face. */
static void clip(const polygon *whole, int face, polygon *part) {
  part->count = 0;
  for (int i = 0; i < whole->count; i++) {
    const double *from = whole->point[i], *to = whole->point[i + 1 < whole->count ? i + 1 : 0];
    if (from[face] >= 0) memcpy(part->point[part->count++], from, sizeof *part->point);
    if ((from[face] >= 0) == (to[face] >= 0)) continue;
    const double along = from[face] / (from[face] - to[face]);
    for (int f = 0; f < 4; f++) part->point[part->count][f] = from[f] + along * (to[f] - from[f]);
    part->count++;
  }
}

static bool enters(const tw_frame *frame, const double point[3][3]) {
  polygon turn[2];
  double(*corner)[4] = turn[0].point;
  turn[0].count = 3;
  for (int i = 0; i < 3; i++) tw_barycentric(frame, point[i], corner[i]);
  bool apart = false;
  for (int f = 0; f < 4; f++) apart |= (corner[0][f] < 0) & (corner[1][f] < 0) & (corner[2][f] < 0);
  if (apart) return false;
  for (int f = 0; f < 4; f++) clip(&turn[f % 2], f, &turn[1 - f % 2]);
  return turn[0].count > 0;
}

static tw_status refuse(const tw_mesh *mesh, int64_t element, const shell *face) {
  tw_frame frame;
  tw_element_frame(mesh, element, &frame);
  shell sunk = *face;
  bool joined = false;
  for (int i = 0; i < 3; i++) {
    for (int c = 0; c < 3; c++) sunk.point[i][c] -= depth * face->lift[c];
    for (int k = 0; k <= mesh->dimension; k++) joined |= mesh->key[mesh->corner[element][k]] == face->key[i];
  }
  const bool overlap = enters(&frame, sunk.point);
  const char *cause = overlap  ? "overlap without sharing nodes"
                      : joined ? "touch in faces that do not match, as at a hanging node"
                               : "touch without sharing nodes";
  return TW_FAIL(mesh->pool.context, TW_BAD_INPUT,
                 "%s: two %s %s: %s %s element %" PRId64 ". Make the mesh conforming; in Gmsh, join the parts with "
                 "BooleanFragments or Coherence",
                 mesh->name, mesh->dimension == 3 ? "volumes" : "surfaces", cause, tw_element_place(mesh, element).text,
                 overlap ? "cuts into" : "lies against", face->element_number);
}

/* The fault to report is the first element that any shell enters, with the first such shell. */
typedef struct {
  const tw_mesh *mesh;
  const shell *shells;
  int64_t faulty_element, faulty_shell;
} inspection;

static tw_status inspect(void *user, int64_t element, const tw_frame *frame, int64_t target) {
  inspection *self = user;
  const shell *face = &self->shells[target];
  if (element > self->faulty_element) return TW_BAD_INPUT;
  if (target > self->faulty_shell || face->element == self->mesh->first_element + element ||
      !enters(frame, face->point))
    return TW_OK;
  self->faulty_element = element;
  self->faulty_shell = target;
  return TW_OK;
}

static tw_status check(tw_pool *pool, const tw_mesh *mesh) {
  tw_route route;
  TW_TRY(send_shells(pool, mesh, &route));
  inspection self = {mesh, route.arrived.items, INT64_MAX, INT64_MAX};
  tw_extent *extents;
  TW_NEW(pool, extents, route.arrived.count);
  for (int64_t i = 0; i < route.arrived.count; i++) extents[i] = shell_extent(&self.shells[i]);
  const tw_status status = tw_search(pool->context, mesh, 0, extents, route.arrived.count, inspect, &self);
  return self.faulty_element < INT64_MAX ? refuse(mesh, self.faulty_element, &self.shells[self.faulty_shell]) : status;
}

tw_status tw_check_overlap(const tw_mesh *mesh) {
  tw_pool pool = {.context = mesh->pool.context};
  const tw_status status = check(&pool, mesh);
  tw_pool_free(&pool);
  return status;
}
