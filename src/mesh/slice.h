/* What a reader gives: one rank's share of a file's nodes and elements, under the file's own numbers. */
#ifndef TW_MESH_SLICE_H
#define TW_MESH_SLICE_H

#include "mesh/labels.h"
#include "mesh/lattice.h"

/* The greatest number that fits in a vertex's key. */
#define TW_MAX_NUMBER (INT64_MAX >> TW_SHIFT_BITS)
/* Products of four lengths stay finite below this. */
#define TW_MAX_COORDINATE 1e60

typedef struct {
  int64_t number;
  double position[3];
} tw_numbered_node;

/* The lines, triangles or tetrahedra of a file. Those of the highest dimension are the elements, and those of the next
 * put faces in groups. */
typedef struct {
  int order;      /* geometric; 0 if the whole file has no such cells */
  int node_count; /* of one cell */
  int64_t count, capacity;
  int64_t *number;
  int64_t *node; /* the numbers of each cell's nodes, in the order of lattice.h */
  int32_t *label;
  tw_labels labels;
} tw_cells;

/* Gambit's way to put an element, or one of its faces, in a group. */
typedef struct {
  int64_t line;    /* for messages */
  int64_t element; /* its number */
  int32_t group;
  int32_t face; /* the opposite corner, or TW_WHOLE_ELEMENT */
} tw_mark;
enum { TW_WHOLE_ELEMENT = -1 };

/* Slice `index` of `count`. The slices of a file, one after the other, list all that it holds in its own order. Their
 * labels, names and orders are the same. */
typedef struct {
  tw_pool pool;
  const char *name; /* for messages */
  int index, count;
  int64_t failed_at; /* where in the file a reader failed: of the ranks' failures, the earliest is the cause */
  bool sound;        /* by construction no element repeats or overlaps another */
  bool marked;       /* some slice has marks */
  tw_numbered_node *node;
  int64_t node_count, node_capacity;
  tw_cells cells[4]; /* by dimension */
  tw_mark *mark;
  int64_t mark_count, mark_capacity;
} tw_slice;

/* Makes an empty slice, which must not be moved. Free its pool, even after a failure. */
tw_status tw_slice_start(tw_context *context, const char *name, int index, int count, tw_slice *slice);

/* The readers. Each expects the C locale, and none communicates. */
tw_status tw_read_gambit(const char *path, tw_slice *slice);
tw_status tw_read_gmsh(const char *path, tw_slice *slice);

/* Of a list of `total` records, a slice takes those from `first` up to `end`. */
typedef struct {
  int64_t first, end;
} tw_range;
tw_range tw_slice_range(const tw_slice *slice, int64_t total);
static inline bool tw_in_range(tw_range range, int64_t record) { return range.first <= record && record < range.end; }

/* The highest dimension with cells, or 0. */
int tw_slice_dimension(const tw_slice *slice);

/* How a format lists the nodes of one kind of cell. */
typedef struct {
  int dimension, order, node_count;
  int place[TW_MAX_NODES]; /* of each, in the order of lattice.h */
} tw_cell_layout;
/* `nodes` has a word for each node, which names each corner as often as its weight: "00 01 11" is a line of order 2
 * with its midpoint second. */
tw_cell_layout tw_describe_cell(int dimension, const char *nodes);
/* Gmsh's layout of the triangle or tetrahedron with so many nodes. False if there is none. */
bool tw_gmsh_layout(int dimension, int node_count, tw_cell_layout *layout);

/* Notes that the file has such cells. False if it has some of another order. */
bool tw_slice_admit(tw_slice *slice, const tw_cell_layout *layout);
tw_status tw_slice_reserve(tw_slice *slice, int dimension, int64_t count);
tw_status tw_slice_add_cell(tw_slice *slice, const tw_cell_layout *layout, int64_t number, const int64_t *nodes,
                            int32_t label);
tw_status tw_slice_add_node(tw_slice *slice, tw_numbered_node node);

#endif
