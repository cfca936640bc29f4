/* The files of examples/, which the build puts into the program so that it needs no folder beside it. */
#ifndef TW_CLI_EXAMPLES_H
#define TW_CLI_EXAMPLES_H

#include <stddef.h>

typedef struct {
  const char *example, *name;
  const char *text; /* a zero follows its bytes */
  size_t bytes;
} example_file;

/* An example's files follow each other. An entry of zeros ends the list. */
extern const example_file example_files[];

#endif
