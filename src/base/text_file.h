/* Reading a text file whole. */
#ifndef TW_BASE_TEXT_FILE_H
#define TW_BASE_TEXT_FILE_H

#include "base/pool.h"

/* The pool owns the bytes, and a null follows them. */
typedef struct {
  char *bytes;
  size_t length;
} tw_text;

/* Fails past `most_bytes`, a whole number of MiB. `noun` names the file in messages: "case". */
tw_status tw_read_file(tw_pool *pool, const char *path, const char *noun, size_t most_bytes, tw_text *text);

/* Turns UTF-16 with a byte-order mark into UTF-8, drops the mark, and ends every line, the last too, with a lone \n.
 * Fails if the text holds a null. */
tw_status tw_tidy_text(tw_pool *pool, const char *path, tw_text text, tw_text *tidy);

#endif
