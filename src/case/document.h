/* From YAML text to a tree, with aliases and merge keys resolved and no key given twice. */
#ifndef TW_CASE_DOCUMENT_H
#define TW_CASE_DOCUMENT_H

#include "case/node.h"

/* An alias counts as the values and bytes that it stands for. */
enum { TW_CASE_MAX_BYTES = 8 << 20, TW_CASE_MAX_VALUES = 1000000, TW_CASE_MAX_DEPTH = 32 };

typedef struct {
  const char *bytes;
  size_t length;
  tw_origin start; /* line 1 of a file, or a setting */
} tw_source;

/* The pool owns the tree. A text with nothing in it gives an empty node. */
tw_status tw_document_parse(tw_pool *pool, const tw_source *source, const tw_node **root);

#endif
