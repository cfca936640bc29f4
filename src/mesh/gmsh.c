#include "mesh/gmsh.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

tw_gmsh_list tw_gmsh_begin_list(tw_gmsh *file, const char *what) {
  tw_gmsh_list list = {.what = what};
  if (file->version_4) {
    list.blocks = tw_gmsh_count(file, "block count");
    list.total = tw_gmsh_count(file, what);
    tw_scan_integer(file->scanner, file->size_bytes, INT64_MIN, INT64_MAX, "least number");
    tw_scan_integer(file->scanner, file->size_bytes, INT64_MIN, INT64_MAX, "greatest number");
  } else {
    list.total = tw_scan_count(file->scanner, TW_AS_TEXT, what);
    tw_scan_end_record(file->scanner);
    tw_scan_next_line(file->scanner);
  }
  list.own = tw_slice_range(file->slice, list.total);
  return list;
}

static tw_status refuse_total(tw_gmsh *file, const tw_gmsh_list *list, const char *comparison) {
  return tw_scan_fail(file->scanner, "the blocks of %s hold %s than its %s of %" PRId64 "; export the mesh again",
                      file->scanner->section, comparison, list->what, list->total);
}

int64_t tw_gmsh_block_size(tw_gmsh *file, const tw_gmsh_list *list) {
  const int64_t count = tw_gmsh_count(file, list->what);
  if (count <= list->total - list->done) return count;
  refuse_total(file, list, "more");
  return 0;
}

tw_status tw_gmsh_end_list(tw_gmsh *file, const tw_gmsh_list *list) {
  return list->done == list->total ? file->scanner->status : refuse_total(file, list, "fewer");
}

static tw_status refuse_version(tw_scanner *scanner, const char *version) {
  return tw_scan_fail(scanner, "MSH version %s is not supported; save as 2.2 or 4.1 (gmsh -format msh41)", version);
}

static tw_status read_format(tw_gmsh *file) {
  tw_scanner *scanner = file->scanner;
  const char *word = tw_scan_word(scanner);
  const double version = strtod(word, NULL);
  if (!*word) return tw_scan_expect_end(scanner, "$EndMeshFormat");
  file->version_4 = version == 4.1;
  if (!file->version_4 && !(version >= 2 && version < 3)) return refuse_version(scanner, version == 4 ? "4.0" : word);
  const bool binary = tw_scan_integer(scanner, TW_AS_TEXT, 0, 1, "file type");
  const int64_t size = tw_scan_integer(scanner, TW_AS_TEXT, 0, 16, "data size");
  if (!binary) return scanner->status;

  if (size != 8 && !(file->version_4 && size == 4))
    return tw_scan_fail(scanner, "a data size of %d is not supported; save the mesh as text", (int)size);
  file->size_bytes = file->version_4 ? (int)size : TW_INT_BYTES;
  tw_scan_next_line(scanner);
  scanner->binary = true;
  scanner->swapped = false;
  const int32_t one = tw_gmsh_int(file, "byte order mark");
  scanner->swapped = one == 1 << 24;
  if (one == 1 || scanner->swapped) return scanner->status;
  return tw_scan_fail(scanner, "the header says binary, but no binary 1 follows it; export the mesh again");
}

enum { VERSION_2 = 1, VERSION_4 = 2 };

static const struct {
  const char *name;
  int versions;
  tw_status (*read)(tw_gmsh *file);
} sections[] = {{"$MeshFormat", VERSION_2 | VERSION_4, read_format},
                {"$PhysicalNames", VERSION_2 | VERSION_4, tw_gmsh_names},
                {"$Entities", VERSION_4, tw_gmsh_entities},
                {"$PartitionedEntities", VERSION_4, tw_gmsh_partitioned_entities},
                {"$Nodes", VERSION_2 | VERSION_4, tw_gmsh_nodes},
                {"$ParametricNodes", VERSION_2, tw_gmsh_parametric_nodes},
                {"$Elements", VERSION_2 | VERSION_4, tw_gmsh_elements}};

static tw_status read_section(tw_gmsh *file) {
  tw_scanner *scanner = file->scanner;
  char end[TW_LINE_BYTES + 4];
  snprintf(end, sizeof end, "$End%s", scanner->text + 1);
  tw_scan_enter(scanner, scanner->text);
  tw_scan_next_line(scanner);
  for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
    if (strcmp(scanner->section, sections[i].name)) continue;
    if (!(sections[i].versions & (file->version_4 ? VERSION_4 : VERSION_2))) break;
    TW_TRY(sections[i].read(file));
    return tw_scan_expect_end(scanner, end);
  }
  return tw_scan_skip_section(scanner, end);
}

/* Like Gmsh, this passes over text between sections. */
static tw_status parse(tw_scanner *scanner, tw_slice *slice) {
  tw_gmsh file = {.scanner = scanner, .slice = slice, .size_bytes = TW_INT_BYTES, .entities = {.pool = &slice->pool}};
  bool has_format = false;
  for (; tw_scan_peek(scanner); tw_scan_next_line(scanner)) {
    const char *word = tw_scan_word(scanner);
    has_format |= !strcmp(word, "$MeshFormat");
    if (!has_format && !strcmp(word, "$NOD")) return refuse_version(scanner, "1");
    if (has_format && *word == '$') TW_TRY(read_section(&file));
  }
  TW_TRY(scanner->status);
  if (!has_format)
    return TW_FAIL(scanner->context, TW_BAD_INPUT,
                   "%s: this is not a Gmsh mesh, as it has no $MeshFormat. Save it from Gmsh as MSH 2.2 or 4.1; a "
                   "Gambit file's name must end in .neu",
                   scanner->name);
  if (!file.has_elements && !scanner->generated)
    return tw_scan_fail(scanner, "the file ends before $Elements. It was cut short, or saved before it was meshed");
  return TW_OK;
}

tw_status tw_read_gmsh(const char *path, tw_slice *slice) { return tw_scan_file(path, slice, parse); }
