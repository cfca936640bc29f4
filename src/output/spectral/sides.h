/* Choosing the faces of a surface. A side is 4 * element + face, on this rank. */
#ifndef TW_OUTPUT_SPECTRAL_SIDES_H
#define TW_OUTPUT_SPECTRAL_SIDES_H

#include "mesh/side.h"
#include "output/scene.h"

/* The side from which a face is seen. With sign 1 the surface's normal points out of its element, with -1 into it.
 * A surface that passes there twice has 2 or -2. */
typedef struct {
  int64_t side;
  int sign;
} tw_signed_side;

/* Starts as all zeros. The pool that made it owns the array. */
typedef struct {
  tw_signed_side *item;
  int64_t count, capacity;
} tw_sides;

tw_status tw_sides_add(tw_pool *pool, tw_sides *sides, int64_t side, int sign);

/* The sides of this rank's elements in turn. */
static inline int64_t tw_next_side(const tw_mesh *mesh, int64_t side) {
  return side % 4 == mesh->dimension ? side / 4 * 4 + 4 : side + 1;
}

/* A side of the straight twin. In 2D the last corner repeats the second. */
typedef struct {
  double corner[3][3];
  double outward[3]; /* a x b, turned out of the element */
  int handedness;    /* 1 if it points that way already, and else -1 */
} tw_flat_side;

tw_flat_side tw_flatten_side(const tw_mesh *mesh, int64_t side);

/* What lies at a side. */
typedef struct {
  const tw_medium *medium, *beyond; /* the second is NULL on the mesh's boundary */
  bool in_pml, pml_beyond;
  const tw_wall *wall; /* NULL if waves cross the face freely */
} tw_side_view;

static inline bool tw_is_lossy(const tw_medium *medium) { return medium->current.count || medium->current.direct != 0; }

/* Whether a side's wall, if it has one, is other than a perfect mirror. */
static inline bool tw_passes_power(const tw_side_view *view) {
  return !view->wall || (view->wall->kind != TW_PEC && view->wall->kind != TW_PMC);
}

/* Whether the fields beyond a side reach it. */
static inline bool tw_sees_neighbour(const tw_side_view *view) {
  return view->beyond && !view->beyond->conductor &&
         (!view->wall || tw_kind_of_face(view->wall, true) == TW_FACE_MIXED);
}

/* Collective. It must precede tw_view_side, and does its work only once. */
tw_status tw_look_beyond(tw_pool *pool, tw_scene *scene);
tw_side_view tw_view_side(const tw_scene *scene, int64_t side);

/* Whether each face label belongs to the group. The pool owns *holds. */
tw_status tw_labels_of_group(tw_pool *pool, const tw_mesh *mesh, const char *group, tw_place place, bool **holds);
/* Every side of a group's faces, with the normal into its element, so that their flux is what the group gives to the
 * fields: a port's accepted power. An inner face is there twice. Collective. */
tw_status tw_sides_of_group(tw_pool *pool, tw_scene *scene, const char *group, tw_place place, tw_sides *sides);

#endif
