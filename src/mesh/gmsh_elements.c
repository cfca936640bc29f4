#include "mesh/gmsh.h"

#include <stdlib.h>

typedef struct {
  int type, dimension, node_count;
  const char *nodes;  /* for tw_describe_cell; a line needs only its ends, and a point nothing */
  const char *plural; /* of a type that is refused */
} element_type;

static const char quadrangles[] = "quadrangles", hexahedra[] = "hexahedra", prisms[] = "prisms",
                  pyramids[] = "pyramids", incomplete[] = "incomplete high-order elements",
                  high[] = "geometric orders above 4";

static const element_type types[] = {
    {15, 0, 1, NULL, NULL},
    {1, 1, 2, "0 1", NULL},
    {8, 1, 3, "0 1", NULL},
    {26, 1, 4, "0 1", NULL},
    {27, 1, 5, "0 1", NULL},
    {2, 2, 3, "0 1 2", NULL},
    {9, 2, 6, "00 11 22 01 12 20", NULL},
    {21, 2, 10, "000 111 222 001 011 112 122 220 200 012", NULL},
    {23, 2, 15, "0000 1111 2222 0001 0011 0111 1112 1122 1222 2220 2200 2000 0012 0112 0122", NULL},
    {4, 3, 4, "0 1 2 3", NULL},
    {11, 3, 10, "00 11 22 33 01 12 20 30 32 31", NULL},
    {29, 3, 20, "000 111 222 333 001 011 112 122 220 200 330 300 332 322 331 311 012 013 023 123", NULL},
    {30, 3, 35,
     "0000 1111 2222 3333 0001 0011 0111 1112 1122 1222 2220 2200 2000 3330 3300 3000 3332 3322 3222 3331 3311 3111 "
     "0021 0221 0211 0013 0113 0133 0032 0332 0322 3312 3112 3122 0123",
     NULL},
    {3, 2, 4, NULL, quadrangles},
    {16, 2, 8, NULL, quadrangles},
    {10, 2, 9, NULL, quadrangles},
    {36, 2, 16, NULL, quadrangles},
    {37, 2, 25, NULL, quadrangles},
    {5, 3, 8, NULL, hexahedra},
    {17, 3, 20, NULL, hexahedra},
    {12, 3, 27, NULL, hexahedra},
    {92, 3, 64, NULL, hexahedra},
    {93, 3, 125, NULL, hexahedra},
    {6, 3, 6, NULL, prisms},
    {18, 3, 15, NULL, prisms},
    {13, 3, 18, NULL, prisms},
    {7, 3, 5, NULL, pyramids},
    {19, 3, 13, NULL, pyramids},
    {14, 3, 14, NULL, pyramids},
    {20, 2, 9, NULL, incomplete},
    {22, 2, 12, NULL, incomplete},
    {137, 3, 16, NULL, incomplete},
    {32, 3, 22, NULL, incomplete},
    {28, 1, 6, NULL, high},
    {25, 2, 21, NULL, high},
    {31, 3, 56, NULL, high}};

bool tw_gmsh_layout(int dimension, int node_count, tw_cell_layout *layout) {
  for (const element_type *type = types; type < types + sizeof types / sizeof *types; type++) {
    if (!type->nodes || type->dimension != dimension || type->node_count != node_count) continue;
    *layout = tw_describe_cell(dimension, type->nodes);
    return true;
  }
  return false;
}

typedef struct {
  tw_gmsh *file;
  tw_gmsh_list list;
  const element_type *type; /* of the current element */
  tw_cell_layout layout;
  const element_type *refused; /* on a surface: it waits, since the volume's elements make a better message */
} element_reader;

static const char remedy[] = "Mesh with triangles or tetrahedra of order 1 to 4: in Gmsh, without Recombine or "
                             "Mesh.SecondOrderIncomplete";

static tw_status refuse_type(element_reader *self, const element_type *type) {
  return tw_scan_fail(self->file->scanner, "%s are not supported. %s", type->plural, remedy);
}

static tw_status read_type(element_reader *self) {
  tw_scanner *scanner = self->file->scanner;
  const int32_t number = tw_gmsh_int(self->file, "element type");
  TW_TRY(scanner->status);
  if (number == self->type->type) return TW_OK;
  const element_type *type = types, *end = types + sizeof types / sizeof *types;
  while (type < end && type->type != number) type++;
  if (type == end) return tw_scan_fail(scanner, "element type %d is not supported. %s", number, remedy);
  if (type->plural && type->dimension != 2) return refuse_type(self, type);
  if (type->plural) self->refused = type;
  if (type->nodes) self->layout = tw_describe_cell(type->dimension, type->nodes);
  self->type = type;
  return TW_OK;
}

/* Reads the nodes that end a record. */
static tw_status read_nodes(element_reader *self, int64_t number, int32_t label) {
  tw_gmsh *file = self->file;
  const bool own = tw_in_range(self->list.own, self->list.done++);
  if (self->type->nodes && !tw_slice_admit(file->slice, &self->layout))
    return tw_scan_fail(file->scanner, "the elements have different geometric orders; mesh them all at one order");
  if (!own || !self->type->nodes) {
    tw_scan_skip_record(file->scanner, self->type->node_count * file->size_bytes);
    return file->scanner->status;
  }
  int64_t nodes[TW_MAX_NODES];
  for (int i = 0; i < self->type->node_count; i++) nodes[i] = tw_gmsh_number(file, "node number");
  TW_TRY(tw_scan_end_record(file->scanner));
  return tw_slice_add_cell(file->slice, &self->layout, number, nodes, label);
}

static tw_status read_block_4(element_reader *self) {
  tw_gmsh *file = self->file;
  const int dimension = tw_gmsh_dimension(file);
  const int64_t label = tw_map_get(&file->entities, tw_entity_key(dimension, tw_gmsh_int(file, "entity number")));
  TW_TRY(read_type(self));
  if (dimension != self->type->dimension)
    return tw_scan_fail(file->scanner, "a block of dimension %d holds elements of dimension %d; export the mesh again",
                        dimension, self->type->dimension);
  for (int64_t left = tw_gmsh_block_size(file, &self->list); left; left--) {
    tw_scan_begin_record(file->scanner);
    TW_TRY(read_nodes(self, tw_gmsh_number(file, "element number"), label < 0 ? 0 : (int32_t)label));
  }
  return file->scanner->status;
}

/* In version 2 the first tag is the element's group. */
static tw_status read_tags_and_nodes(element_reader *self, int64_t number, int64_t tag_count) {
  tw_gmsh *file = self->file;
  const int32_t group = tag_count ? abs(tw_gmsh_int(file, "group number")) : 0;
  for (int64_t i = 1; i < tag_count && file->scanner->status == TW_OK; i++) tw_gmsh_int(file, "tag");
  TW_TRY(file->scanner->status);
  int32_t label = 0;
  if (group) TW_TRY(tw_labels_add(&file->slice->cells[self->type->dimension].labels, group, &label));
  return read_nodes(self, number, label);
}

static tw_status read_binary_run_2(element_reader *self) {
  TW_TRY(read_type(self));
  const int64_t count = tw_gmsh_block_size(self->file, &self->list), tag_count = tw_gmsh_count(self->file, "tag count");
  for (int64_t i = 0; i < count; i++)
    TW_TRY(read_tags_and_nodes(self, tw_gmsh_number(self->file, "element number"), tag_count));
  return self->file->scanner->status;
}

static tw_status read_line_2(element_reader *self) {
  tw_scan_begin_record(self->file->scanner);
  const int64_t number = tw_gmsh_number(self->file, "element number");
  TW_TRY(read_type(self));
  return read_tags_and_nodes(self, number, tw_gmsh_count(self->file, "tag count"));
}

tw_status tw_gmsh_elements(tw_gmsh *file) {
  element_reader self = {.file = file, .list = tw_gmsh_begin_list(file, "element count"), .type = types};
  file->has_elements = true;
  for (int64_t block = 0; block < self.list.blocks; block++) TW_TRY(read_block_4(&self));
  while (!file->version_4 && self.list.done < self.list.total)
    TW_TRY(file->scanner->binary ? read_binary_run_2(&self) : read_line_2(&self));
  return self.refused ? refuse_type(&self, self.refused) : tw_gmsh_end_list(file, &self.list);
}
