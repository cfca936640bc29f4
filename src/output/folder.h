/* The folder of a run's results. A hidden list in it names the files that are tetwave's, so that the next run can
 * remove those and no others. A name that ends in a slash is that of a folder within, with a list of its own. */
#ifndef TW_OUTPUT_FOLDER_H
#define TW_OUTPUT_FOLDER_H

#include "base/pool.h"

#define TW_SUMMARY_NAME "summary.json" /* it marks a finished run */
#define TW_CHECKPOINT_NAME "checkpoint.h5"

/* Starts as all zeros. The pool owns the array, and the names must live as long. */
typedef struct {
  const char **name;
  int64_t count, capacity;
} tw_file_names;

/* A name of NULL, as from a failed tw_pool_printf, gives TW_NO_MEMORY. */
tw_status tw_file_names_add(tw_pool *pool, tw_file_names *names, const char *name);

/* Makes the folder, removes an earlier run's results, and lists `names` as this run's. A resumed run keeps the first
 * `kept` of them. For a new run that is 0, and earlier results with a checkpoint move into a folder of their own.
 * Changes nothing if the folder is not writable, is in use, or holds someone else's file under one of the names. It
 * stays reserved for this run until the caller closes the file descriptor *lock. */
tw_status tw_folder_claim(tw_context *context, const char *path, const tw_file_names *names, int64_t kept, int *lock);

bool tw_folder_holds(const char *path, const char *name);

/* The pool owns the next two texts, which are NULL if memory is exhausted. This is "port1/" for the port 0. */
const char *tw_turn_name(tw_pool *pool, int port);
/* The path of a file or a folder of that name, without a slash at its end. A name of NULL gives NULL. */
const char *tw_path_within(tw_pool *pool, const char *path, const char *name);

#endif
