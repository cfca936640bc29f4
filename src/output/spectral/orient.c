/* Every rank gathers the whole surface. Two faces that alone share a ridge (an edge, or in 2D a vertex) must run along
 * it in opposite ways, which joins them into pieces. Each piece then needs one choice of sign. */
#include "output/spectral/orient.h"

#include "base/comm.h"
#include "mesh/geometry.h"
#include "mesh/map.h"

#include <stdlib.h>

typedef struct {
  int64_t name, key[3];
  tw_flat_side flat;
  bool on_boundary;
  /* The face's normal is `sign` times a x b, relative to its parent's. */
  int64_t parent;
  int sign;
  /* Of the piece, in its root: */
  double volume, crossing, size;
  bool open, inner;
} facet;

typedef struct {
  int64_t key[2], facet;
  int way, omitted; /* the corner of the facet that is not on it */
} ridge;

/* The same for both sides of a face. */
static int64_t face_name(const tw_mesh *mesh, int64_t side) {
  const int64_t own = side + 4 * mesh->first_element, other = mesh->neighbour[side / 4][side % 4];
  return other == TW_NO_NEIGHBOUR || own < other ? own : other;
}

static facet describe(const tw_scene *scene, int64_t side) {
  const tw_mesh *mesh = scene->mesh;
  facet face = {face_name(mesh, side), .on_boundary = !tw_view_side(scene, side).beyond, .sign = 1};
  face.flat = tw_flatten_side(mesh, side);
  for (int i = 0; i < mesh->dimension; i++)
    face.key[i] = mesh->key[mesh->corner[side / 4][tw_face_corner((int)(side % 4), i)]];
  return face;
}

static tw_status gather_facets(tw_pool *pool, const tw_scene *scene, const tw_sides *chosen, tw_map *index,
                               facet **facets, int64_t *count) {
  facet *own;
  TW_NEW(pool, own, chosen->count);
  for (int64_t i = 0; i < chosen->count; i++) own[i] = describe(scene, chosen->item[i].side);
  tw_parcel all;
  TW_TRY(tw_all_gather(pool, own, chosen->count, sizeof *own, &all));
  facet *kept = *facets = all.items;
  for (int64_t i = 0; i < all.count; i++) {
    if (tw_map_get(index, kept[i].name) >= 0) continue;
    TW_TRY(tw_map_set(index, kept[i].name, *count));
    kept[*count] = kept[i];
    kept[*count].parent = *count;
    ++*count;
  }
  return TW_OK;
}

/* Halves the path to the root, and gives the face's sign relative to it. */
static facet *root_of(facet *facets, int64_t index, int *sign) {
  facet *face = &facets[index];
  for (*sign = 1; &facets[face->parent] != face; face = &facets[face->parent]) {
    const facet *parent = &facets[face->parent];
    face->sign *= parent->sign;
    face->parent = parent->parent;
    *sign *= face->sign;
  }
  return face;
}

static void join(facet *facets, const ridge pair[2]) {
  int sign[2];
  facet *one = root_of(facets, pair[0].facet, &sign[0]), *other = root_of(facets, pair[1].facet, &sign[1]);
  if (one == other) return;
  other->parent = one - facets;
  other->sign = -sign[0] * pair[0].way * sign[1] * pair[1].way;
}

static int compare_ridges(const void *a, const void *b) {
  const int64_t *one = ((const ridge *)a)->key, *other = ((const ridge *)b)->key;
  const int i = one[0] == other[0];
  return (one[i] > other[i]) - (one[i] < other[i]);
}

static bool lies_in_mirror(const facet *face, int dimension, int omitted, const tw_mirror_walls *mirrors) {
  double ends[2][3];
  for (int i = 0; i < dimension - 1; i++)
    for (int c = 0; c < 3; c++) ends[i][c] = face->flat.corner[tw_face_corner(omitted, i)][c];
  return tw_mirror_holding(mirrors, (const double(*)[3])ends, dimension - 1);
}

static tw_status join_pieces(tw_pool *pool, int dimension, const tw_mirror_walls *mirrors, facet *facets,
                             int64_t count) {
  ridge *ridges;
  const int64_t total = count * dimension;
  TW_NEW(pool, ridges, total);
  for (int64_t i = 0; i < total; i++) {
    const int omitted = (int)(i % dimension);
    const int64_t *key = facets[i / dimension].key;
    ridges[i] = (ridge){{key[tw_face_corner(omitted, 0)], dimension == 3 ? key[tw_face_corner(omitted, 1)] : 0},
                        i / dimension,
                        omitted % 2 ? -1 : 1,
                        omitted};
  }
  qsort(ridges, (size_t)total, sizeof *ridges, compare_ridges);
  for (int64_t first = 0, end = 0; first < total; first = end) {
    while (end < total && compare_ridges(&ridges[first], &ridges[end]) == 0) end++;
    if (end - first == 2) join(facets, &ridges[first]);
    for (int64_t i = first; end - first != 2 && i < end; i++) {
      facet *face = &facets[ridges[i].facet];
      face->open |= !lies_in_mirror(face, dimension, ridges[i].omitted, mirrors);
    }
  }
  return TW_OK;
}

/* Volumes are measured from a point in all the mirrors, where these add nothing. */
static void measure_pieces(const tw_mirror_walls *mirrors, const double normal[3], facet *facets, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    int sign;
    const facet *face = &facets[i];
    facet *root = root_of(facets, i, &sign);
    double arm[3];
    for (int c = 0; c < 3; c++) arm[c] = face->flat.corner[0][c] - root->flat.corner[0][c];
    for (const tw_mirror_wall *mirror = mirrors->mirror; mirror < mirrors->mirror + mirrors->count; mirror++)
      arm[mirror->axis] = face->flat.corner[0][mirror->axis] - mirror->at;
    root->volume += sign * face->flat.handedness * tw_dot(arm, face->flat.outward);
    root->crossing += sign * face->flat.handedness * tw_dot(normal, face->flat.outward);
    root->size += sqrt(tw_dot(face->flat.outward, face->flat.outward));
    root->open |= face->open;
    root->inner |= !face->on_boundary;
  }
}

/* Of a piece's root, or 0 if nothing decides it. */
static int piece_sign(const facet *root, const double normal[3]) {
  const double least_crossing = 1e-6;
  if (!root->open) return root->volume < 0 ? -1 : 1;
  if (fabs(root->crossing) > least_crossing * root->size) return root->crossing < 0 ? -1 : 1;
  return root->inner || tw_dot(normal, normal) > 0 ? 0 : root->flat.handedness;
}

static bool is_seen_from(const tw_side_view *view, int outward) {
  return !view->beyond || view->beyond->conductor || view->pml_beyond || outward < 0;
}

static tw_status orient(tw_pool *scratch, tw_pool *pool, const tw_scene *scene, const tw_sides *chosen,
                        const tw_mirror_walls *mirrors, const double normal[3], tw_oriented *oriented) {
  tw_map index = {.pool = scratch};
  facet *facets;
  *oriented = (tw_oriented){0};
  TW_TRY(gather_facets(scratch, scene, chosen, &index, &facets, &oriented->total));
  TW_TRY(join_pieces(scratch, scene->mesh->dimension, mirrors, facets, oriented->total));
  measure_pieces(mirrors, normal, facets, oriented->total);
  for (int64_t i = 0; i < oriented->total; i++) {
    oriented->open |= facets[i].open;
    oriented->undecided |= facets[i].parent == i && !piece_sign(&facets[i], normal);
  }
  for (int64_t i = 0; i < chosen->count; i++) {
    const int64_t side = chosen->item[i].side;
    const facet own = describe(scene, side);
    int sign;
    const facet *root = root_of(facets, tw_map_get(&index, own.name), &sign);
    const int outward = sign * piece_sign(root, normal) * own.flat.handedness;
    const tw_side_view view = tw_view_side(scene, side);
    if (is_seen_from(&view, outward)) TW_TRY(tw_sides_add(pool, &oriented->sides, side, outward));
  }
  return TW_OK;
}

tw_status tw_orient(tw_pool *pool, const tw_scene *scene, const tw_sides *chosen, const tw_mirror_walls *mirrors,
                    const double normal[3], tw_oriented *oriented) {
  tw_pool scratch = {.context = scene->context};
  const tw_status status = orient(&scratch, pool, scene, chosen, mirrors, normal, oriented);
  tw_pool_free(&scratch);
  return status;
}

tw_status tw_orient_group(tw_pool *pool, tw_scene *scene, const tw_case_output *request, const tw_mirror_walls *mirrors,
                          tw_oriented *oriented) {
  tw_sides all = {0}, outside_pml = {0};
  int64_t buried = 0;
  TW_TRY(tw_sides_of_group(pool, scene, request->through, request->place, &all));
  for (int64_t i = 0; i < all.count; i++) {
    const tw_side_view view = tw_view_side(scene, all.item[i].side);
    if (!view.in_pml) TW_TRY(tw_sides_add(pool, &outside_pml, all.item[i].side, 1));
    buried += view.in_pml && (view.pml_beyond || !view.beyond);
  }
  TW_TRY(tw_sum(scene->context, &buried, 1));
  if (buried)
    return TW_FAIL(scene->context, TW_BAD_INPUT,
                   "%s: the face group \"%s\" reaches into the PML, where the fields are not the structure's; choose "
                   "faces that end at the PML",
                   request->place, request->through);
  TW_TRY(tw_orient(pool, scene, &outside_pml, mirrors, request->normal, oriented));
  if (oriented->total) return TW_OK;
  return TW_FAIL(scene->context, TW_BAD_INPUT, "%s: the face group \"%s\" has no face that the fields reach",
                 request->place, request->through);
}
