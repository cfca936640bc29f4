/* The solver's state in an archive. It streams through rank 0 in the order in which the ranks hold it, each element
 * with its origin, so any other ranks can pick theirs out. */
#ifndef TW_OUTPUT_SAVED_FIELDS_H
#define TW_OUTPUT_SAVED_FIELDS_H

#include "output/archive.h"
#include "output/scene.h"

/* Saves the state, or restores it between tw_solver_resume and tw_solver_restored. Collective. */
tw_status tw_keep_fields(const tw_scene *scene, tw_archive *archive);

#endif
