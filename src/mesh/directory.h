/* Looking up records by their numbers in the file, whichever rank has read them. */
#ifndef TW_MESH_DIRECTORY_H
#define TW_MESH_DIRECTORY_H

#include "mesh/map.h"
#include "mesh/route.h"

enum { TW_UNDEFINED = -1 };

/* A record starts with its int64_t number. Set the first four members, and leave the rest zero. */
typedef struct {
  tw_pool *pool;
  const char *file, *noun; /* for messages */
  size_t size;             /* of a record */
  const char *records;     /* those that this rank answers for */
  tw_map index;
  bool *asked;
  int64_t asked_count; /* how many of this rank's records have been looked up */
} tw_directory;

/* Refuses a number that has two different records. The records must outlive the directory. Collective. */
tw_status tw_directory_fill(tw_directory *directory, void *records, int64_t count);
/* Completes records of which only the number is set. An unknown number becomes TW_UNDEFINED. Collective. */
tw_status tw_directory_look_up(tw_directory *directory, void *records, int64_t count);

#endif
