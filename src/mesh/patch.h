/* A few straight elements that are being meshed anew, on one rank. */
#ifndef TW_MESH_PATCH_H
#define TW_MESH_PATCH_H

#include "mesh/mesh.h"

/* Bit `axis` of a vertex's lock keeps that coordinate. A pinned vertex may lie on a face of any slant. */
enum { TW_PINNED = 15 };

typedef struct {
  double at[3];
  int64_t key;
  int lock;
  double reach, room;              /* the longest edge, and about the least inradius, of the first cells around it */
  int64_t *cells, count, capacity; /* those around it now; none once it is removed */
} tw_patch_vertex;

typedef struct {
  int64_t parent;    /* the origin of the element that it is part of */
  int64_t vertex[4]; /* in no order */
  int32_t region_label, face_label[4];
  int orientation;       /* 0 once it is removed */
  bool curved, outsider; /* such cells stay as they are */
} tw_patch_cell;

typedef struct {
  tw_pool *pool;
  int dimension;
  int64_t vertex_count, vertex_capacity, cell_count, cell_capacity, next_number;
  tw_patch_vertex *vertex;
  tw_patch_cell *cell;
} tw_patch;

tw_status tw_patch_add_vertex(tw_patch *patch, tw_patch_vertex vertex);
tw_status tw_patch_add_cell(tw_patch *patch, tw_patch_cell cell);
/* Once all cells are there, locks the vertices to the walls and interfaces that they lie on. The caller pins those that
 * have cells outside the patch. */
void tw_patch_settle(tw_patch *patch, const bool periodic[3]);
/* Makes the plane one of faces, by moving vertices onto it and splitting the edges that still cross it. Then removes
 * and moves vertices to rid the patch of slivers. */
tw_status tw_patch_cut(tw_patch *patch, const tw_plane *plane);

#endif
