/* A checked, conforming mesh of triangles or tetrahedra, with its faces paired. */
#ifndef TW_MESH_MESH_H
#define TW_MESH_MESH_H

#include "base/pool.h"

/* A region, or a group of faces. */
typedef struct {
  const char *name; /* valid UTF-8; "#7" for an unnamed group with the number 7 */
  int64_t number;   /* as in the file */
  int64_t count;    /* of its elements or faces */
} tw_group;

/* Groups may overlap, so an element or face has a label, which stands for a set of groups. Label 0 is the empty set. */
typedef struct {
  int group_count, label_count;
  tw_group *group;
  int *label_start; /* label l is the groups member[label_start[l]] up to member[label_start[l + 1] - 1] */
  int *member;
} tw_groups;

enum { TW_NO_NEIGHBOUR = -1 };

/* An element's corners are sorted by their vertices' keys, and face f is the one opposite corner f. So both elements
 * of a face list its corners in the same order, and an element's orientation can have either sign. A triangle uses the
 * first three entries of each group of four. The pool owns everything. */
struct tw_mesh {
  tw_pool pool;
  const char *name; /* the path, or "box", for messages */
  int dimension, geometric_order;
  int64_t vertex_count, element_count, boundary_face_count;
  double (*position)[3];    /* of each vertex, in the file's unit */
  int64_t (*corner)[4];     /* indices into position */
  int64_t *element_number;  /* as in the file, for messages */
  int64_t (*neighbour)[4];  /* 4 * element + face of the other side, or TW_NO_NEIGHBOUR */
  int32_t *region_label;    /* of each element */
  int32_t (*face_label)[4]; /* the same on both sides of an inner face */
  tw_groups regions, face_groups;
};

/* A box of cells[0] x cells[1] x cells[2] cells of six tetrahedra, with the region "box" and the face groups xmin,
 * xmax, ... zmax. Collective. The caller owns *mesh. */
tw_status tw_mesh_box(tw_context *context, const double min[3], const double max[3], const int64_t cells[3],
                      tw_mesh **mesh);

#endif
