/* From the ranks' slices to a checked mesh. All is collective. */
#ifndef TW_MESH_ASSEMBLE_H
#define TW_MESH_ASSEMBLE_H

#include "mesh/match.h"
#include "mesh/slice.h"

/* Makes the mesh if `status`, the outcome of filling the slice, is TW_OK on all ranks. Frees the slice in any case. The
 * caller owns *mesh, which is NULL after a failure. */
tw_status tw_assemble(tw_slice *slice, tw_status status, tw_mesh **mesh);
/* The same, and then checks curved elements and joins the periodic sides. */
tw_status tw_assemble_cell(tw_slice *slice, tw_status status, const bool periodic[3], tw_mesh **mesh);
/* Returns the status. After a failure, frees *mesh and sets it to NULL. Not collective. */
tw_status tw_keep_if_sound(tw_status status, tw_mesh **mesh);

/* The steps, in their order. Each reports the same fault, whatever the number of ranks. */

/* Turns marks into the labels of elements, and into cells for faces. */
tw_status tw_apply_marks(tw_slice *slice);
/* Keeps the first of the elements with the same corners, in the groups of them all. */
tw_status tw_merge_repeats(tw_slice *slice);
/* Refuses triangles that leave the plane, and moves the others to z = 0. */
tw_status tw_flatten(tw_mesh *mesh);
/* Refuses elements with no volume. */
tw_status tw_check_shapes(const tw_mesh *mesh);
/* Sorts each element's corners by key, and its nodes and face labels with them. Not collective. */
void tw_sort_corners(tw_mesh *mesh);
/* Sets the neighbours, and refuses a face with three elements or with two on one side. Takes the face labels from the
 * slice, unless that is NULL. To make sides periodic, change the keys, sort the corners and pair again. */
tw_status tw_pair_faces(tw_mesh *mesh, tw_slice *slice);
/* Refuses elements that overlap, or that touch in faces which they do not share. */
tw_status tw_check_overlap(const tw_mesh *mesh);

/* As tw_mesh_join_sides, and marks the axes whose sides are not meshed alike. */
tw_status tw_join_sides(tw_mesh *mesh, const bool periodic[3], bool unlike[3]);

/* Where the cells of one dimension have their corners, and a claim for one of them. */
typedef struct {
  tw_cells *cells;
  int corners, place[4];
} tw_corner_view;

static inline tw_corner_view tw_view_corners(tw_slice *slice, int dimension) {
  tw_corner_view view = {.cells = &slice->cells[dimension], .corners = dimension + 1};
  for (int i = 0; i <= dimension; i++) view.place[i] = tw_corner_node(dimension, view.cells->order, i);
  return view;
}

static inline int64_t tw_corner_number(const tw_corner_view *view, int64_t cell, int corner) {
  return view->cells->node[cell * view->cells->node_count + view->place[corner]];
}

static inline void tw_claim_cell(const tw_corner_view *view, int64_t cell, tw_claim *claim) {
  *claim = (tw_claim){.side = TW_NO_NEIGHBOUR, .label = view->cells->label[cell]};
  for (int i = 0; i < view->corners; i++) claim->key[i] = tw_vertex_key(tw_corner_number(view, cell, i), 0);
  tw_sort_keys(claim->key, view->corners);
}

#endif
