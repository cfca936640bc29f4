/* A checked, conforming mesh of triangles or tetrahedra, with its faces paired. */
#ifndef TW_MESH_MESH_H
#define TW_MESH_MESH_H

#include "base/pool.h"

/* A region, or a group of faces. */
typedef struct {
  const char *name; /* valid UTF-8; "#7" for an unnamed group with the number 7 */
  int64_t number;   /* as in the file */
  int64_t count;    /* of its elements or faces */
  int64_t joined;   /* how many of those faces lie on periodic sides, which takes them out of the group */
} tw_group;

/* Groups may overlap, so an element or face has a label, which stands for a set of groups. Label 0 is the empty set. */
typedef struct {
  int group_count, label_count;
  tw_group *group;
  int *label_start; /* label l is the groups member[label_start[l]] up to member[label_start[l + 1] - 1] */
  int *member;
} tw_groups;

enum { TW_NO_NEIGHBOUR = -1 };

/* A vertex's key orders it by (its master's number, its lattice shift). A vertex is its own master, with shift 0,
 * unless it is a periodic image: then bit `axis` of `shift` says that it lies one period along that axis from its
 * master. Translating a face adds the same to the keys of all its corners, which keeps their order. */
enum { TW_SHIFT_BITS = 3, TW_SHIFT_MASK = (1 << TW_SHIFT_BITS) - 1 };
static inline int64_t tw_vertex_key(int64_t master, int shift) { return master << TW_SHIFT_BITS | shift; }
static inline int64_t tw_key_master(int64_t key) { return key >> TW_SHIFT_BITS; }

/* An element's corners are sorted by their vertices' keys, and face f is the one opposite corner f. So both elements
 * of a face list its corners in the same order, and an element's orientation can have either sign. A triangle uses the
 * first three entries of each group of four. The pool owns everything.
 *
 * A rank holds a run of the elements, from first_element on, and the vertices that they use. `neighbour`, `total` and
 * the groups refer to the whole mesh; all else to the rank's part. */
struct tw_mesh {
  tw_pool pool;
  const char *name; /* the path, or "box", for messages */
  int dimension, geometric_order;
  int64_t vertex_count, element_count, boundary_face_count, first_element;
  struct {
    int64_t vertices, elements, boundary_faces;
  } total;
  int64_t *first_of_rank;   /* rank r holds the elements from entry r up to entry r + 1 */
  int64_t *origin;          /* each element's index in the file's order, whatever the ranks */
  double (*position)[3];    /* of each vertex, in the file's unit; z is 0 in 2D */
  int64_t *key;             /* of each vertex */
  int64_t (*corner)[4];     /* indices into position */
  int64_t *element_number;  /* as in the file, for messages */
  int64_t (*neighbour)[4];  /* 4 * element + face of the other side, or TW_NO_NEIGHBOUR */
  int32_t *region_label;    /* of each element */
  int32_t (*face_label)[4]; /* the same on both sides of an inner face */
  tw_groups regions, face_groups;
  /* Above geometric order 1: the positions of each element's nodes, in the order of lattice.h. Else NULL. */
  double (*node)[3];
};

/* Which of an element's corners is corner i of its face `face`. */
static inline int tw_face_corner(int face, int i) { return i + (i >= face); }

/* A box of cells[0] x cells[1] x cells[2] cells of six tetrahedra, with the region "box" and the face groups xmin,
 * xmax, ... zmax; if cells[2] is 0, a rectangle of cells of two triangles. Collective. The caller owns *mesh. */
tw_status tw_mesh_box(tw_context *context, const double min[3], const double max[3], const int64_t cells[3],
                      tw_mesh **mesh);

/* Joins the opposite sides of the mesh's bounding box along these axes. A face that has a hole in the mesh opposite it
 * stays a wall. After a failure the mesh can only be freed. Collective. */
tw_status tw_mesh_join_sides(tw_mesh *mesh, const bool periodic[3]);
/* As tw_mesh_read, then tw_mesh_join_sides; but a .geo file is meshed so that the sides match. */
tw_status tw_mesh_read_cell(tw_context *context, const char *path, const bool periodic[3], tw_mesh **mesh);
/* As tw_mesh_create, then tw_mesh_join_sides. */
tw_status tw_mesh_create_cell(tw_context *context, const tw_mesh_arrays *arrays, const bool periodic[3],
                              tw_mesh **mesh);

typedef struct {
  int axis;
  double level;
} tw_plane;

enum { TW_MAX_CUT_PLANES = 36 };

typedef struct {
  const bool *within; /* for each region label, whether its elements may change */
  int plane_count;
  tw_plane plane[TW_MAX_CUT_PLANES];
  bool periodic[3]; /* as the mesh was joined */
} tw_cut_request;

/* Meshes anew around the planes, so that no straight element lies across one. Regions and groups of faces keep their
 * shapes, and a new element has the number of the one that it comes from. It must precede the partition, and does not
 * depend on the ranks. After a failure the mesh can only be freed. Collective. */
tw_status tw_mesh_cut(tw_mesh *mesh, const tw_cut_request *cut);

/* Deals the elements out so that ranks have equal costs and share few faces, and numbers them anew. A rank's elements
 * stay in the order of their origins, and it may be left with none. `cost` has a positive number for each of this
 * rank's elements, or is NULL for ones. All the mesh's arrays move, and after a failure it can only be freed. Does
 * nothing on a lone rank. Collective. */
tw_status tw_mesh_partition(tw_context *context, tw_mesh *mesh, const float *cost);

/* This rank's element with that origin, or -1. */
int64_t tw_element_of_origin(const tw_mesh *mesh, int64_t origin);
/* The rank that holds an element of the whole mesh. */
int tw_element_rank(const tw_mesh *mesh, int64_t element);

#endif
