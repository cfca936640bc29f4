#include "mesh/gambit.h"

#include <inttypes.h>
#include <string.h>

static const char end_of_section[] = "ENDOFSECTION";

/* The header's other counts, and its dimension, are wrong in too many files to use. */
typedef struct {
  int64_t nodes, elements;
} counts;

static tw_status read_header(tw_scanner *scanner, counts *count) {
  while (!strstr(tw_scan_line(scanner), "NUMNP")) {
    tw_scan_next_line(scanner);
    if (!tw_scan_peek(scanner))
      return TW_FAIL(scanner->context, TW_BAD_INPUT,
                     "%s: this is not a Gambit neutral file, as it has no NUMNP line. Export it again; a Gmsh file's "
                     "name must end in .msh",
                     scanner->name);
  }
  tw_scan_enter(scanner, "CONTROL INFO");
  count->nodes = tw_scan_count(scanner, TW_AS_TEXT, "node count");
  count->elements = tw_scan_count(scanner, TW_AS_TEXT, "element count");
  return tw_scan_skip_section(scanner, end_of_section);
}

/* The first node says whether all have two coordinates or three. */
static tw_status read_nodes(tw_scanner *scanner, tw_slice *slice, int64_t count) {
  const tw_range own = tw_slice_range(slice, count);
  bool has_z = false;
  for (int64_t i = 0; i < count && scanner->status == TW_OK; i++) {
    if (i && !tw_in_range(own, i)) {
      tw_scan_skip_record(scanner, 0);
      continue;
    }
    tw_scan_begin_record(scanner);
    tw_numbered_node node = {.number = tw_gambit_number(scanner, "node number")};
    for (int axis = 0; axis < 2; axis++) tw_scan_coordinate(scanner, &node, axis);
    if (!i) has_z = tw_scan_line_has_more(scanner);
    if (has_z) tw_scan_coordinate(scanner, &node, 2);
    TW_TRY(tw_scan_end_record(scanner));
    if (tw_in_range(own, i)) TW_TRY(tw_slice_add_node(slice, node));
  }
  return scanner->status;
}

static tw_status find_layout(tw_scanner *scanner, int type, int node_count, tw_cell_layout *layout) {
  static const char *const plurals[] = {"edges",  "quadrangles", "triangles", "hexahedra",
                                        "prisms", "tetrahedra",  "pyramids"};
  static const struct {
    int type, node_count, dimension;
    const char *nodes;
  } kinds[] = {{3, 3, 2, "0 1 2"},
               {3, 6, 2, "00 01 11 12 22 20"},
               {6, 4, 3, "0 1 2 3"},
               {6, 10, 3, "00 01 11 02 12 22 03 13 23 33"}};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    if (kinds[i].type != type || kinds[i].node_count != node_count) continue;
    *layout = tw_describe_cell(kinds[i].dimension, kinds[i].nodes);
    return TW_OK;
  }
  return tw_scan_fail(scanner,
                      "%d-node %s are not supported. Mesh with triangles of 3 or 6 nodes, or tetrahedra of 4 or 10",
                      node_count, plurals[type - 1]);
}

static tw_status read_elements(tw_scanner *scanner, tw_slice *slice, int64_t count) {
  const tw_range own = tw_slice_range(slice, count);
  tw_cell_layout layout = {0};
  int first_type = 0;
  for (int64_t i = 0; i < count; i++) {
    const int64_t number = tw_gambit_number(scanner, "element number");
    const int type = (int)tw_scan_integer(scanner, TW_AS_TEXT, 1, 7, "element type");
    const int node_count = (int)tw_scan_integer(scanner, TW_AS_TEXT, 1, 27, "node count");
    if (type != first_type || node_count != layout.node_count) {
      TW_TRY(find_layout(scanner, type, node_count, &layout));
      if (tw_slice_dimension(slice))
        return tw_scan_fail(scanner, "element %" PRId64 " differs in type or order from those before it; use one kind",
                            number);
      tw_slice_admit(slice, &layout);
      first_type = type;
    }
    int64_t nodes[TW_MAX_NODES];
    for (int k = 0; k < node_count; k++) nodes[k] = tw_gambit_number(scanner, "node number");
    TW_TRY(tw_scan_end_record(scanner));
    if (tw_in_range(own, i)) TW_TRY(tw_slice_add_cell(slice, &layout, number, nodes, 0));
  }
  return TW_OK;
}

/* Enters the section, if it is the one that the last line announced. */
static bool enters(tw_scanner *scanner, const char *section) {
  if (strncmp(scanner->text, section, strlen(section))) return false;
  tw_scan_enter(scanner, section);
  return true;
}

static tw_status read_section(tw_scanner *scanner, tw_slice *slice, const counts *count, int32_t *boundary_sets) {
  if (!strcmp(tw_scan_line(scanner), end_of_section)) return TW_OK;
  if (enters(scanner, "NODAL COORDINATES")) {
    TW_TRY(read_nodes(scanner, slice, count->nodes));
  } else if (enters(scanner, "ELEMENTS/CELLS")) {
    TW_TRY(read_elements(scanner, slice, count->elements));
  } else if (enters(scanner, "ELEMENT GROUP")) {
    TW_TRY(tw_gambit_group(scanner, slice));
  } else if (enters(scanner, "BOUNDARY CONDITIONS")) {
    TW_TRY(tw_gambit_boundary_set(scanner, slice, ++*boundary_sets));
  } else {
    tw_scan_enter(scanner, scanner->text);
    return tw_scan_skip_section(scanner, end_of_section);
  }
  return tw_scan_expect_end(scanner, end_of_section);
}

static tw_status parse(tw_scanner *scanner, tw_slice *slice) {
  counts count = {0};
  int32_t boundary_sets = 0;
  scanner->comment = '/';
  TW_TRY(read_header(scanner, &count));
  while (tw_scan_peek(scanner)) TW_TRY(read_section(scanner, slice, &count, &boundary_sets));
  if (count.elements && !tw_slice_dimension(slice))
    return tw_scan_fail(scanner, "the file ends before ELEMENTS/CELLS. It was cut short; copy or export it again");
  return scanner->status;
}

tw_status tw_read_gambit(const char *path, tw_slice *slice) { return tw_scan_file(path, slice, parse); }
