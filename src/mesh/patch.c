#include "mesh/patch.h"

#include "mesh/extent.h"
#include "mesh/geometry.h"

#include <stdlib.h>
#include <string.h>

/* Fractions of a vertex's reach. A plane that passes closer than `near_miss` to a vertex that cannot move is left to
 * graze it. */
static const double flatness = 1e-6, near_miss = 0.01, longest_stretch = 1.25;
/* Fractions of a vertex's room. */
static const double room_after_snap = 0.7, enough_room = 0.8;
enum { SWEEPS = 4, SEARCH_STEPS = 8 };

/* ---- Cells around vertices ---- */

static int slot_of(const tw_patch *patch, int64_t cell, int64_t vertex) {
  for (int i = 0; i <= patch->dimension; i++)
    if (patch->cell[cell].vertex[i] == vertex) return i;
  return -1;
}

static tw_status attach(tw_patch *patch, int64_t cell, int64_t vertex) {
  tw_patch_vertex *own = &patch->vertex[vertex];
  TW_RESERVE(patch->pool, own->cells, own->capacity, own->count + 1);
  own->cells[own->count++] = cell;
  return TW_OK;
}

static void remove_cell(tw_patch *patch, int64_t cell) {
  for (int i = 0; i <= patch->dimension; i++) {
    tw_patch_vertex *own = &patch->vertex[patch->cell[cell].vertex[i]];
    int64_t at = 0;
    while (own->cells[at] != cell) at++;
    own->cells[at] = own->cells[--own->count];
  }
  patch->cell[cell].orientation = 0;
}

/* A cell as a mesh of one element, for the functions of geometry.h. */
typedef struct {
  double position[4][3];
  int64_t corner[1][4];
  tw_mesh mesh;
} lone_cell;

static void isolate(const tw_patch *patch, const tw_patch_cell *cell, lone_cell *lone) {
  for (int i = 0; i <= patch->dimension; i++) {
    memcpy(lone->position[i], patch->vertex[cell->vertex[i]].at, sizeof *lone->position);
    lone->corner[0][i] = i;
  }
  lone->mesh.dimension = patch->dimension;
  lone->mesh.position = lone->position;
  lone->mesh.corner = lone->corner;
}

static int orientation_of(const lone_cell *lone) {
  double edges[3][3];
  tw_element_edges(&lone->mesh, 0, edges);
  const double determinant = tw_determinant(edges);
  return (determinant > 0) - (determinant < 0);
}

tw_status tw_patch_add_vertex(tw_patch *patch, tw_patch_vertex vertex) {
  TW_RESERVE(patch->pool, patch->vertex, patch->vertex_capacity, patch->vertex_count + 1);
  patch->vertex[patch->vertex_count++] = vertex;
  return TW_OK;
}

tw_status tw_patch_add_cell(tw_patch *patch, tw_patch_cell cell) {
  TW_RESERVE(patch->pool, patch->cell, patch->cell_capacity, patch->cell_count + 1);
  lone_cell lone;
  isolate(patch, &cell, &lone);
  if (!cell.orientation) cell.orientation = orientation_of(&lone);
  patch->cell[patch->cell_count++] = cell;
  for (int i = 0; i <= patch->dimension; i++) TW_TRY(attach(patch, patch->cell_count - 1, cell.vertex[i]));
  return TW_OK;
}

/* The other cell on a face, with its own number for that face in *other_face; or -1. */
static int64_t cell_beyond(const tw_patch *patch, int64_t cell, int face, int *other_face) {
  const int64_t *corner = patch->cell[cell].vertex;
  const tw_patch_vertex *own = &patch->vertex[corner[tw_face_corner(face, 0)]];
  for (int64_t at = 0; at < own->count; at++) {
    int shared = 0;
    for (int i = 0; i <= patch->dimension; i++) {
      const int slot = slot_of(patch, cell, patch->cell[own->cells[at]].vertex[i]);
      if (slot >= 0 && slot != face)
        shared++;
      else
        *other_face = i;
    }
    if (shared == patch->dimension && own->cells[at] != cell) return own->cells[at];
  }
  return -1;
}

/* A smooth stand-in for the least inradius around a vertex if it were at `to`, apart from the cells that have the
 * vertex `merged`. It is 0 if a cell would be inverted or too long. */
static double room_at(const tw_patch *patch, int64_t vertex, const double to[3], int64_t merged) {
  const tw_patch_vertex *own = &patch->vertex[vertex];
  double sum = 0;
  for (int64_t at = 0; at < own->count; at++) {
    const int64_t cell = own->cells[at];
    if (slot_of(patch, cell, merged) >= 0) continue;
    lone_cell lone;
    isolate(patch, &patch->cell[cell], &lone);
    const double allowed = fmax(longest_stretch * own->reach, tw_element_longest_edge(&lone.mesh, 0));
    memcpy(lone.position[slot_of(patch, cell, vertex)], to, sizeof *lone.position);
    if (orientation_of(&lone) != patch->cell[cell].orientation || tw_element_longest_edge(&lone.mesh, 0) > allowed)
      return 0;
    const double ratio = own->reach / tw_element_inradius(&lone.mesh, 0), square = ratio * ratio;
    sum += square * square * square * square;
  }
  return sum ? own->reach / sqrt(sqrt(sqrt(sum))) : 0;
}

/* ---- Locks ---- */

/* The axis that a face lies across, or -1. */
static int axis_of_face(const tw_patch *patch, const tw_patch_cell *cell, int face, double slack) {
  tw_extent extent = tw_empty_extent();
  for (int i = 0; i < patch->dimension; i++)
    tw_extend(&extent, patch->vertex[cell->vertex[tw_face_corner(face, i)]].at);
  for (int axis = 0; axis < patch->dimension; axis++)
    if (extent.max[axis] - extent.min[axis] <= slack) return axis;
  return -1;
}

/* A vertex may slide in walls and interfaces that lie across the axes, unless groups of faces meet there. A sheet
 * within a region may end anywhere. */
static int find_lock(const tw_patch *patch, int64_t vertex, const bool periodic[3]) {
  const tw_patch_vertex *own = &patch->vertex[vertex];
  int32_t label[3] = {0};
  int lock = 0, other_face;
  for (int64_t at = 0; at < own->count; at++) {
    const tw_patch_cell *cell = &patch->cell[own->cells[at]];
    if (cell->curved || cell->outsider) return TW_PINNED;
    for (int face = 0; face <= patch->dimension; face++) {
      if (cell->vertex[face] == vertex) continue;
      const int64_t other = cell_beyond(patch, own->cells[at], face, &other_face);
      const bool within_region = other >= 0 && patch->cell[other].region_label == cell->region_label;
      if (within_region && cell->face_label[face]) return TW_PINNED;
      if (within_region) continue;
      const int axis = axis_of_face(patch, cell, face, flatness * own->reach);
      if (axis < 0 || (other < 0 && periodic[axis]) || (lock >> axis & 1 && label[axis] != cell->face_label[face]))
        return TW_PINNED;
      lock |= 1 << axis;
      label[axis] = cell->face_label[face];
    }
  }
  return lock;
}

void tw_patch_settle(tw_patch *patch, const bool periodic[3]) {
  for (int64_t vertex = 0; vertex < patch->vertex_count; vertex++) {
    tw_patch_vertex *own = &patch->vertex[vertex];
    for (int64_t at = 0; at < own->count; at++) {
      lone_cell lone;
      isolate(patch, &patch->cell[own->cells[at]], &lone);
      own->reach = fmax(own->reach, tw_element_longest_edge(&lone.mesh, 0));
    }
    own->room = room_at(patch, vertex, own->at, -1);
    own->lock |= find_lock(patch, vertex, periodic);
  }
}

/* ---- Moving and removing vertices ---- */

static bool may_merge(const tw_patch_vertex *from, const tw_patch_vertex *to) {
  for (int axis = 0; axis < 3; axis++)
    if (from->lock >> axis & 1 && fabs(to->at[axis] - from->at[axis]) > flatness * from->reach) return false;
  return true;
}

/* A cell with both vertices collapses, and its two other faces become one. */
static tw_status merge(tw_patch *patch, int64_t from, int64_t to) {
  const tw_patch_vertex *own = &patch->vertex[from];
  for (int64_t at = 0; at < own->count; at++) {
    const int64_t cell = own->cells[at];
    int face = slot_of(patch, cell, to);
    const int64_t other = face < 0 ? -1 : cell_beyond(patch, cell, face, &face);
    if (other >= 0) patch->cell[other].face_label[face] = patch->cell[cell].face_label[slot_of(patch, cell, from)];
  }
  while (own->count) {
    const int64_t cell = own->cells[0];
    tw_patch_cell next = patch->cell[cell];
    next.vertex[slot_of(patch, cell, from)] = to;
    remove_cell(patch, cell);
    if (slot_of(patch, cell, to) < 0) TW_TRY(tw_patch_add_cell(patch, next));
  }
  return TW_OK;
}

/* The neighbour that gives more than *room if the vertex is merged into it, or -1. */
static int64_t find_merger(const tw_patch *patch, int64_t vertex, double *room) {
  const tw_patch_vertex *own = &patch->vertex[vertex];
  int64_t best = -1;
  for (int64_t at = 0; at < own->count; at++)
    for (int i = 0; i <= patch->dimension; i++) {
      const int64_t other = patch->cell[own->cells[at]].vertex[i];
      if (other == vertex || other == best || !may_merge(own, &patch->vertex[other])) continue;
      const double merged = room_at(patch, vertex, patch->vertex[other].at, other);
      if (merged <= *room) continue;
      *room = merged;
      best = other;
    }
  return best;
}

/* A search along the free axes, with ever shorter steps. Returns the room that it has reached. */
static double slide(tw_patch *patch, int64_t vertex, double room) {
  tw_patch_vertex *own = &patch->vertex[vertex];
  double step = own->room;
  for (int round = 0; round < SEARCH_STEPS; round++) {
    const double before = room;
    for (int way = 0; way < 2 * patch->dimension; way++) {
      if (own->lock >> way / 2 & 1) continue;
      double to[3] = {own->at[0], own->at[1], own->at[2]};
      to[way / 2] += way % 2 ? step : -step;
      const double there = room_at(patch, vertex, to, -1);
      if (there <= room) continue;
      room = there;
      memcpy(own->at, to, sizeof to);
    }
    if (room == before) step /= 2;
  }
  return room;
}

static tw_status make_room(tw_patch *patch, int64_t vertex) {
  const tw_patch_vertex *own = &patch->vertex[vertex];
  if (own->lock == TW_PINNED || !own->count) return TW_OK;
  double room = room_at(patch, vertex, own->at, -1);
  if (room >= enough_room * own->room) return TW_OK;
  room = slide(patch, vertex, room);
  const int64_t other = room < enough_room * own->room ? find_merger(patch, vertex, &room) : -1;
  return other < 0 ? TW_OK : merge(patch, vertex, other);
}

/* ---- Cutting ---- */

static int side_of(const tw_patch_vertex *own, const tw_plane *plane) {
  const double height = own->at[plane->axis] - plane->level;
  const double slack = (own->lock >> plane->axis & 1 ? near_miss : flatness) * own->reach;
  return (height > slack) - (height < -slack);
}

static void snap(tw_patch *patch, int64_t vertex, const tw_plane *plane) {
  tw_patch_vertex *own = &patch->vertex[vertex];
  double to[3] = {own->at[0], own->at[1], own->at[2]};
  to[plane->axis] = plane->level;
  if (own->lock >> plane->axis & 1 || fabs(own->at[plane->axis] - plane->level) > own->reach) return;
  if (side_of(own, plane) &&
      room_at(patch, vertex, to, -1) < room_after_snap * fmin(own->room, room_at(patch, vertex, own->at, -1)))
    return;
  memcpy(own->at, to, sizeof to);
  own->lock |= 1 << plane->axis;
}

typedef struct {
  double rank, at[3];
  int64_t end[2];
} crossing;

/* An order by position is the same on two periodic sides, which are then split alike. */
static int compare_crossings(const void *one, const void *other) {
  const crossing *a = one, *b = other;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  return memcmp(a->end, b->end, sizeof a->end);
}

static crossing find_crossing(const tw_patch *patch, int64_t below, int64_t above, const tw_plane *plane) {
  const double *from = patch->vertex[below].at, *to = patch->vertex[above].at;
  const double along = (plane->level - from[plane->axis]) / (to[plane->axis] - from[plane->axis]);
  crossing found = {.end = {below, above}};
  for (int c = 0; c < 3; c++) found.at[c] = c == plane->axis ? plane->level : from[c] + along * (to[c] - from[c]);
  found.rank = found.at[0] + found.at[1] + found.at[2];
  return found;
}

static bool may_split(const tw_patch *patch, const int64_t end[2]) {
  const tw_patch_vertex *own = &patch->vertex[end[0]];
  bool exists = false;
  for (int64_t at = 0; at < own->count; at++) {
    if (slot_of(patch, own->cells[at], end[1]) < 0) continue;
    if (patch->cell[own->cells[at]].curved) return false;
    exists = true;
  }
  return exists;
}

/* The new vertex may lie on any face that both ends lie on. */
static tw_patch_vertex vertex_on_edge(tw_patch *patch, const crossing *edge, int axis) {
  const tw_patch_vertex *a = &patch->vertex[edge->end[0]], *b = &patch->vertex[edge->end[1]];
  tw_patch_vertex made = {.at = {edge->at[0], edge->at[1], edge->at[2]},
                          .key = tw_vertex_key(patch->next_number++, 0),
                          .lock = a->lock == TW_PINNED && b->lock == TW_PINNED ? TW_PINNED : 1 << axis,
                          .reach = fmax(a->reach, b->reach),
                          .room = fmin(a->room, b->room)};
  for (int c = 0; c < 3; c++)
    if (fabs(a->at[c] - b->at[c]) <= flatness * made.reach) made.lock |= a->lock & b->lock & 1 << c;
  return made;
}

static tw_status split(tw_patch *patch, const crossing *edge, int axis) {
  if (!may_split(patch, edge->end)) return TW_OK;
  TW_TRY(tw_patch_add_vertex(patch, vertex_on_edge(patch, edge, axis)));
  const tw_patch_vertex *own = &patch->vertex[edge->end[0]];
  for (int64_t at = own->count - 1; at >= 0; at--) {
    const int64_t cell = own->cells[at];
    const int slot[2] = {slot_of(patch, cell, edge->end[0]), slot_of(patch, cell, edge->end[1])};
    if (slot[1] < 0) continue;
    const tw_patch_cell whole = patch->cell[cell];
    remove_cell(patch, cell);
    for (int i = 0; i < 2; i++) {
      tw_patch_cell half = whole;
      half.vertex[slot[i]] = patch->vertex_count - 1;
      half.face_label[slot[1 - i]] = 0;
      TW_TRY(tw_patch_add_cell(patch, half));
    }
  }
  return TW_OK;
}

static tw_status split_crossing_edges(tw_patch *patch, const tw_plane *plane) {
  crossing *edges = NULL;
  int64_t count = 0, capacity = 0;
  for (const tw_patch_cell *cell = patch->cell; cell < patch->cell + patch->cell_count; cell++)
    for (int i = 0; i <= patch->dimension && cell->orientation; i++)
      for (int j = 0; j <= patch->dimension && side_of(&patch->vertex[cell->vertex[i]], plane) < 0; j++) {
        if (side_of(&patch->vertex[cell->vertex[j]], plane) <= 0) continue;
        TW_RESERVE(patch->pool, edges, capacity, count + 1);
        edges[count++] = find_crossing(patch, cell->vertex[i], cell->vertex[j], plane);
      }
  if (count) qsort(edges, (size_t)count, sizeof *edges, compare_crossings);
  for (int64_t i = 0; i < count; i++) TW_TRY(split(patch, &edges[i], plane->axis));
  return TW_OK;
}

tw_status tw_patch_cut(tw_patch *patch, const tw_plane *plane) {
  for (int64_t vertex = 0; vertex < patch->vertex_count; vertex++) snap(patch, vertex, plane);
  TW_TRY(split_crossing_edges(patch, plane));
  for (int sweep = 0; sweep < SWEEPS; sweep++)
    for (int64_t vertex = patch->vertex_count - 1; vertex >= 0; vertex--) TW_TRY(make_room(patch, vertex));
  return TW_OK;
}
