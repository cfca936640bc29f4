/* A case's outputs, through a run. They observe the solver, and never change its step or its state. Rank 0 writes their
 * files. */
#ifndef TW_OUTPUT_OUTPUTS_H
#define TW_OUTPUT_OUTPUTS_H

#include "output/archive.h"
#include "output/folder.h"
#include "output/scene.h"

/* The pool that made it owns the array. */
typedef struct {
  int count;
  struct tw_output *output;
} tw_outputs;

/* Checks all that can be checked before stepping. The pool and the scene must outlive the outputs. Collective. */
tw_status tw_outputs_prepare(tw_pool *pool, tw_scene *scene, tw_outputs *outputs);
/* These add the names of the files that are complete, and of those that are not. A checkpoint relies on the first, and
 * holds what there is of the second. */
tw_status tw_outputs_name_done(const tw_outputs *outputs, tw_pool *pool, tw_file_names *names);
tw_status tw_outputs_name_pending(const tw_outputs *outputs, tw_pool *pool, tw_file_names *names);

/* Saves the outputs before the current step's tw_outputs_record, or restores them without touching a file. Collective.
 */
tw_status tw_outputs_keep(tw_outputs *outputs, tw_archive *archive);

/* Starts the files, with what the checkpoint holds of them unless that is NULL. Whatever happens then, end with
 * tw_outputs_discard. Collective. */
tw_status tw_outputs_open(tw_outputs *outputs, const char *folder, tw_archive *checkpoint);
/* The next step at which tw_outputs_record must be called. */
int64_t tw_outputs_due_step(const tw_outputs *outputs);
/* Records the instants that the last step has passed. Call it at once after stepping. Collective. */
tw_status tw_outputs_catch_up(tw_outputs *outputs);
/* Records what is due at the current step. An output's file is committed with its last record. Collective. */
tw_status tw_outputs_record(tw_outputs *outputs);
/* Commits the unfinished files, with what they hold so far. */
tw_status tw_outputs_commit(tw_outputs *outputs);
/* Removes the unfinished files. */
void tw_outputs_discard(tw_outputs *outputs);

#endif
