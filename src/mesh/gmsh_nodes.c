#include "mesh/gmsh.h"

enum { REAL_BYTES = 8 };

static void read_position(tw_gmsh *file, tw_numbered_node *node) {
  for (int axis = 0; axis < 3; axis++) tw_scan_coordinate(file->scanner, node, axis);
}

static tw_status skip_parameters(tw_gmsh *file, int count) {
  while (count--) tw_scan_real(file->scanner);
  return tw_scan_end_record(file->scanner);
}

/* A block lists all its numbers, then all its positions. */
static tw_status read_block(tw_gmsh *file, tw_gmsh_list *list) {
  tw_scanner *scanner = file->scanner;
  const int dimension = tw_gmsh_dimension(file);
  tw_gmsh_int(file, "entity number");
  const int parameters = tw_scan_integer(scanner, TW_INT_BYTES, 0, 1, "parametric flag") ? dimension : 0;
  const int64_t end = list->done + tw_gmsh_block_size(file, list);
  int64_t next = file->slice->node_count;
  for (int64_t i = list->done; i < end; i++) {
    const tw_numbered_node node = {.number = tw_gmsh_number(file, "node number")};
    TW_TRY(scanner->status);
    if (tw_in_range(list->own, i)) TW_TRY(tw_slice_add_node(file->slice, node));
  }
  for (; list->done < end && scanner->status == TW_OK; list->done++) {
    if (tw_in_range(list->own, list->done)) {
      tw_scan_begin_record(scanner);
      read_position(file, &file->slice->node[next++]);
      skip_parameters(file, parameters);
    } else {
      tw_scan_skip_record(scanner, (3 + parameters) * REAL_BYTES);
    }
  }
  return scanner->status;
}

static tw_status read_version_2(tw_gmsh *file, bool parametric) {
  tw_scanner *scanner = file->scanner;
  const tw_gmsh_list list = tw_gmsh_begin_list(file, "node count");
  for (int64_t i = 0; i < list.total && scanner->status == TW_OK; i++) {
    if (!parametric && !tw_in_range(list.own, i)) {
      tw_scan_skip_record(scanner, TW_INT_BYTES + 3 * REAL_BYTES);
      continue;
    }
    tw_scan_begin_record(scanner);
    tw_numbered_node node = {.number = tw_gmsh_number(file, "node number")};
    read_position(file, &node);
    const int dimension = parametric ? tw_gmsh_dimension(file) : 0;
    if (parametric) tw_gmsh_int(file, "entity number");
    TW_TRY(skip_parameters(file, dimension < 3 ? dimension : 0));
    if (tw_in_range(list.own, i)) TW_TRY(tw_slice_add_node(file->slice, node));
  }
  return scanner->status;
}

tw_status tw_gmsh_nodes(tw_gmsh *file) {
  if (!file->version_4) return read_version_2(file, false);
  tw_gmsh_list list = tw_gmsh_begin_list(file, "node count");
  for (int64_t block = 0; block < list.blocks; block++) TW_TRY(read_block(file, &list));
  return tw_gmsh_end_list(file, &list);
}

tw_status tw_gmsh_parametric_nodes(tw_gmsh *file) { return read_version_2(file, true); }
