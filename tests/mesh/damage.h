/* Seeded damage to the sample files. */
#ifndef TW_TESTS_MESH_DAMAGE_H
#define TW_TESTS_MESH_DAMAGE_H

#include "mesh/fixture.h"

enum { SAMPLE_COUNT = 7 };
extern const char *const samples[SAMPLE_COUNT];

/* The file's contents after a few edits. The pool owns them. */
char *load_damaged(tw_pool *pool, const char *path, unsigned short seed[3], size_t *bytes);

#endif
