#include "mesh/gmsh.h"

#include <stdlib.h>
#include <string.h>

tw_status tw_gmsh_names(tw_gmsh *file) {
  tw_scanner *scanner = file->scanner;
  for (int64_t left = tw_scan_count(scanner, TW_AS_TEXT, "name count"); left; left--) {
    const int64_t dimension = tw_scan_integer(scanner, TW_AS_TEXT, 0, 3, "dimension");
    const int32_t group = abs((int32_t)tw_scan_integer(scanner, TW_AS_TEXT, -INT32_MAX, INT32_MAX, "group number"));
    char *name = tw_scan_line(scanner), *last_quote = strrchr(name, '"');
    if (*name == '"' && last_quote != name) *last_quote = '\0';
    TW_TRY(scanner->status);
    TW_TRY(tw_labels_name(&file->slice->cells[dimension].labels, group, name + (*name == '"')));
    tw_scan_next_line(scanner);
  }
  return scanner->status;
}

static void skip_ints(tw_gmsh *file, int64_t count, const char *what) {
  while (count-- && file->scanner->status == TW_OK) tw_gmsh_int(file, what);
}

/* Gmsh 4.8 gives a cut between partitions the groups of the volume that it runs through, which are not its own. */
static tw_status read_entity(tw_gmsh *file, int dimension, bool partitioned) {
  const int32_t entity = tw_gmsh_int(file, "entity number");
  bool is_cut = false;
  if (partitioned) {
    is_cut = tw_gmsh_int(file, "dimension") != dimension;
    tw_gmsh_int(file, "entity number");
    skip_ints(file, tw_gmsh_count(file, "partition count"), "partition");
  }
  for (int i = 0; i < (dimension ? 6 : 3); i++) tw_scan_real(file->scanner);
  int32_t label = 0;
  for (int64_t left = tw_gmsh_count(file, "group count"); left; left--) {
    const int32_t group = abs(tw_gmsh_int(file, "group number"));
    TW_TRY(file->scanner->status);
    if (group && !is_cut) TW_TRY(tw_labels_add(&file->slice->cells[dimension].labels, group, &label));
  }
  if (dimension) skip_ints(file, tw_gmsh_count(file, "boundary count"), "entity number");
  TW_TRY(file->scanner->status);
  return tw_map_set(&file->entities, tw_entity_key(dimension, entity), label);
}

static tw_status read_entities(tw_gmsh *file, bool partitioned) {
  if (file->has_elements)
    return tw_scan_fail(file->scanner, "%s comes after $Elements; move it before $Nodes", file->scanner->section);
  int64_t count[4];
  for (int dimension = 0; dimension < 4; dimension++) count[dimension] = tw_gmsh_count(file, "entity count");
  for (int dimension = 0; dimension < 4; dimension++)
    for (int64_t i = 0; i < count[dimension]; i++) TW_TRY(read_entity(file, dimension, partitioned));
  return file->scanner->status;
}

tw_status tw_gmsh_entities(tw_gmsh *file) { return read_entities(file, false); }

tw_status tw_gmsh_partitioned_entities(tw_gmsh *file) {
  tw_gmsh_number(file, "partition count");
  skip_ints(file, 2 * tw_gmsh_count(file, "ghost count"), "ghost entity");
  return read_entities(file, true);
}
