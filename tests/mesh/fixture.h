/* What the mesh tests share. A test's state is a pool, as in base/joined.h. */
#ifndef TW_TESTS_MESH_FIXTURE_H
#define TW_TESTS_MESH_FIXTURE_H

#include "base/joined.h"
#include "mesh/geometry.h"

#define SOLIDS "SetFactory(\"OpenCASCADE\");\n"

/* The pool owns the contents, which end in an extra 0. */
char *load_file(tw_pool *pool, const char *path, size_t *bytes);
/* Reads a mesh from a scratch file with this extension. With ranks, the first one's bytes count. */
tw_status read_bytes(tw_context *context, const char *extension, const void *data, size_t bytes, tw_mesh **mesh);
tw_status read_cell(tw_context *context, const char *extension, const char *text, const bool periodic[3],
                    tw_mesh **mesh);
tw_status read_text(tw_context *context, const char *extension, const char *text, tw_mesh **mesh);

/* "name=count;name=count". The pool owns it. */
const char *list_groups(tw_pool *pool, const tw_groups *groups);

/* A lone rank's mesh keeps the promises of mesh.h. */
void assert_sound(const tw_mesh *mesh);
/* Each element of `part` is the one of `whole`, a lone rank's, that its origin names. Collective over the part's
 * ranks. */
void assert_part_of(tw_pool *pool, const tw_mesh *part, const tw_mesh *whole);

#endif
