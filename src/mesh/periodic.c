/* Vertices on the sides get the keys that mesh.h describes; pairing the faces again does the rest. */
#include "base/comm.h"
#include "mesh/assemble.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "mesh/locate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double tolerance = 2e-6; /* of the mesh's extent along each axis; text files may keep six digits */

typedef struct {
  double rank;  /* what the vertices are sorted by; near ones have near ranks */
  double at[3]; /* in units of the mesh's extent, and moved to the low sides */
  int64_t number;
} side_vertex;

typedef struct {
  tw_pool pool;
  tw_mesh *mesh;
  const bool *periodic;
  bool *unlike;
  double min[3], max[3];
} joiner;

/* Bit `axis` of ends[0] says that the point is on the low periodic side, and of ends[1] that it is on the high one. */
static void find_ends(const joiner *self, const double point[3], int ends[2]) {
  ends[0] = ends[1] = 0;
  for (int axis = 0; axis < self->mesh->dimension; axis++) {
    const double slack = tolerance * (self->max[axis] - self->min[axis]);
    ends[0] |= (self->periodic[axis] && point[axis] - self->min[axis] <= slack) << axis;
    ends[1] |= (self->periodic[axis] && self->max[axis] - point[axis] <= slack) << axis;
  }
}

static bool describe_vertex(const joiner *self, int64_t vertex, side_vertex *side, int *shift) {
  static const double slant[3] = {0.4142135623730951, 0.3183098861837907, 0.2674765514431142}; /* the sum is 1 */
  const double *position = self->mesh->position[vertex];
  int ends[2];
  find_ends(self, position, ends);
  *shift = ends[1];
  *side = (side_vertex){.number = tw_key_master(self->mesh->key[vertex])};
  for (int axis = 0; axis < self->mesh->dimension; axis++)
    if (!((ends[0] | ends[1]) >> axis & 1))
      side->at[axis] = (position[axis] - self->min[axis]) / (self->max[axis] - self->min[axis]);
  side->rank = tw_dot(slant, side->at);
  return ends[0] | ends[1];
}

static int compare_ranks(const void *one, const void *other) {
  const side_vertex *a = one, *b = other;
  return (a->rank > b->rank) - (a->rank < b->rank);
}

/* The least number among a vertex's images. */
static int64_t find_master(const side_vertex *all, int64_t count, const side_vertex *own) {
  int64_t first = 0, master = own->number;
  for (int64_t end = count; first < end;) {
    const int64_t middle = first + (end - first) / 2;
    if (all[middle].rank < own->rank - tolerance)
      first = middle + 1;
    else
      end = middle;
  }
  for (int64_t i = first; i < count && all[i].rank <= own->rank + tolerance; i++) {
    bool same = all[i].number < master;
    for (int axis = 0; axis < 3; axis++) same &= fabs(all[i].at[axis] - own->at[axis]) <= tolerance;
    if (same) master = all[i].number;
  }
  return master;
}

static tw_status give_keys(joiner *self) {
  tw_mesh *mesh = self->mesh;
  side_vertex *own = NULL, side;
  int64_t count = 0, capacity = 0;
  int shift;
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
    if (!describe_vertex(self, vertex, &side, &shift)) continue;
    TW_RESERVE(&self->pool, own, capacity, count + 1);
    own[count++] = side;
  }
  tw_parcel all;
  TW_TRY(tw_all_gather(&self->pool, own, count, sizeof *own, &all));
  qsort(all.items, (size_t)all.count, sizeof *own, compare_ranks);
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++)
    if (describe_vertex(self, vertex, &side, &shift))
      mesh->key[vertex] = tw_vertex_key(find_master(all.items, all.count, &side), shift);
  return TW_OK;
}

/* The axis of the periodic side that holds a face, or -1. If there is one, `image` is the face's centre on the opposite
 * side. */
static int find_side(const joiner *self, int64_t element, int face, double image[3]) {
  const tw_mesh *mesh = self->mesh;
  int common[2] = {TW_SHIFT_MASK, TW_SHIFT_MASK};
  memset(image, 0, 3 * sizeof *image);
  for (int i = 0; i < mesh->dimension; i++) {
    const double *position = mesh->position[mesh->corner[element][tw_face_corner(face, i)]];
    int ends[2];
    find_ends(self, position, ends);
    for (int end = 0; end < 2; end++) common[end] &= ends[end];
    if (!(common[0] | common[1])) return -1;
    for (int c = 0; c < 3; c++) image[c] += position[c] / mesh->dimension;
  }
  const int axis = __builtin_ctz(common[0] | common[1]);
  const double inset = tolerance * (self->max[axis] - self->min[axis]);
  image[axis] = common[0] ? self->max[axis] - inset : self->min[axis] + inset;
  return axis;
}

/* The faces that found no partner, in the order of the elements. */
typedef struct {
  double image[3];
  int64_t axis;
} lone_face;

static tw_status refuse_side(const joiner *self, const lone_face *face) {
  const int axis = (int)face->axis;
  return TW_FAIL(self->pool.context, TW_BAD_INPUT,
                 "%s: the periodic sides %c = %.7g and %c = %.7g are not meshed alike, as near (%.7g, %.7g, %.7g). "
                 "Give both sides the same outlines, also where a body reaches only one of them, and in Gmsh tie them "
                 "with Periodic %s {..} = {..} Translate {..}",
                 self->mesh->name, 'x' + axis, self->min[axis], 'x' + axis, self->max[axis], face->image[0],
                 face->image[1], face->image[2], self->mesh->dimension == 3 ? "Surface" : "Curve");
}

/* A face with no partner is a wall if it looks at a hole in the mesh, which is metal that reaches the other side. */
static tw_status check_lone_faces(joiner *self, const lone_face *own, int64_t count) {
  tw_parcel all;
  TW_TRY(tw_all_gather(&self->pool, own, count, sizeof *own, &all));
  const lone_face *faces = all.items;
  double(*images)[3];
  tw_location *found;
  TW_NEW(&self->pool, images, all.count);
  TW_NEW(&self->pool, found, all.count);
  for (int64_t i = 0; i < all.count; i++) memcpy(images[i], faces[i].image, sizeof *images);
  TW_TRY(tw_mesh_locate_on_ranks(self->pool.context, self->mesh, (const double(*)[3])images, all.count, found));
  const lone_face *first = NULL;
  for (int64_t i = 0; i < all.count; i++) {
    if (found[i].element == -1) continue;
    self->unlike[faces[i].axis] = true;
    if (!first) first = &faces[i];
  }
  return first ? refuse_side(self, first) : TW_OK;
}

static tw_status count_joined_faces(tw_context *context, tw_groups *groups, int64_t *of_label) {
  TW_TRY(tw_sum(context, of_label, groups->label_count));
  for (int label = 0; label < groups->label_count; label++)
    for (int at = groups->label_start[label]; at < groups->label_start[label + 1]; at++)
      groups->group[groups->member[at]].joined += of_label[label];
  return TW_OK;
}

static tw_status review_sides(joiner *self) {
  tw_mesh *mesh = self->mesh;
  lone_face *lone = NULL, next;
  int64_t *of_label, of_axis[3] = {0}, count = 0, capacity = 0;
  TW_NEW(&self->pool, of_label, mesh->face_groups.label_count);
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++) {
      if ((next.axis = find_side(self, element, face, next.image)) < 0) continue;
      if (mesh->neighbour[element][face] == TW_NO_NEIGHBOUR) {
        TW_RESERVE(&self->pool, lone, capacity, count + 1);
        lone[count++] = next;
        continue;
      }
      of_axis[next.axis]++;
      of_label[mesh->face_label[element][face]]++;
      mesh->face_label[element][face] = 0;
    }
  TW_TRY(check_lone_faces(self, lone, count));
  TW_TRY(tw_sum(self->pool.context, of_axis, 3));
  for (int axis = 0; axis < 3; axis++)
    if (self->periodic[axis] && !of_axis[axis])
      return TW_FAIL(self->pool.context, TW_BAD_INPUT,
                     "%s: the mesh cannot be periodic along %c: it has no flat sides that face each other at %c = %.7g "
                     "and %c = %.7g",
                     mesh->name, 'x' + axis, 'x' + axis, self->min[axis], 'x' + axis, self->max[axis]);
  return count_joined_faces(self->pool.context, &mesh->face_groups, of_label);
}

static tw_status join(joiner *self) {
  tw_mesh_bounds(self->mesh, self->min, self->max);
  TW_TRY(tw_unite_bounds(self->pool.context, self->min, self->max));
  TW_TRY(give_keys(self));
  tw_sort_corners(self->mesh);
  TW_TRY(tw_pair_faces(self->mesh, NULL));
  return review_sides(self);
}

tw_status tw_join_sides(tw_mesh *mesh, const bool periodic[3], bool unlike[3]) {
  if (!periodic[0] && !periodic[1] && !periodic[2]) return TW_OK;
  joiner self = {.pool = {.context = mesh->pool.context}, .mesh = mesh, .periodic = periodic, .unlike = unlike};
  const tw_status status = join(&self);
  tw_pool_free(&self.pool);
  return tw_agree(mesh->pool.context, status);
}

tw_status tw_mesh_join_sides(tw_mesh *mesh, const bool periodic[3]) {
  return tw_join_sides(mesh, periodic, (bool[3]){0});
}
