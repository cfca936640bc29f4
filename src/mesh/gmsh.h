/* The sections of a Gmsh file. */
#ifndef TW_MESH_GMSH_H
#define TW_MESH_GMSH_H

#include "mesh/scanner.h"

typedef struct {
  tw_scanner *scanner;
  tw_slice *slice;
  bool version_4;
  int size_bytes;  /* of counts and of node and element numbers in a binary file */
  tw_map entities; /* from tw_entity_key to a label */
  bool has_elements;
} tw_gmsh;

enum { TW_INT_BYTES = 4 };

static inline int64_t tw_entity_key(int dimension, int32_t entity) {
  return (int64_t)dimension << 32 | (uint32_t)entity;
}

static inline int32_t tw_gmsh_int(tw_gmsh *file, const char *what) {
  return (int32_t)tw_scan_integer(file->scanner, TW_INT_BYTES, -INT32_MAX, INT32_MAX, what);
}

static inline int tw_gmsh_dimension(tw_gmsh *file) {
  return (int)tw_scan_integer(file->scanner, TW_INT_BYTES, 0, 3, "dimension");
}

static inline int64_t tw_gmsh_number(tw_gmsh *file, const char *what) {
  return tw_scan_integer(file->scanner, file->size_bytes, 0, TW_MAX_NUMBER, what);
}

static inline int64_t tw_gmsh_count(tw_gmsh *file, const char *what) {
  return tw_scan_count(file->scanner, file->size_bytes, what);
}

/* A list of nodes or elements, which comes in blocks in version 4.1. */
typedef struct {
  const char *what; /* "node count" or "element count" */
  int64_t total, done, blocks;
  tw_range own;
} tw_gmsh_list;

tw_gmsh_list tw_gmsh_begin_list(tw_gmsh *file, const char *what);
/* Reads how many records the next block has. */
int64_t tw_gmsh_block_size(tw_gmsh *file, const tw_gmsh_list *list);
tw_status tw_gmsh_end_list(tw_gmsh *file, const tw_gmsh_list *list);

/* Each reads a section's body. */
tw_status tw_gmsh_names(tw_gmsh *file);
tw_status tw_gmsh_entities(tw_gmsh *file);
tw_status tw_gmsh_partitioned_entities(tw_gmsh *file);
tw_status tw_gmsh_nodes(tw_gmsh *file);
tw_status tw_gmsh_parametric_nodes(tw_gmsh *file);
tw_status tw_gmsh_elements(tw_gmsh *file);

#endif
