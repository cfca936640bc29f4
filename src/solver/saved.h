/* One element's state, as checkpoints hold it. */
#ifndef TW_SOLVER_SAVED_H
#define TW_SOLVER_SAVED_H

#include "solver/state.h"

/* Brings the host's copy up to the current step. */
tw_status tw_download_wall_memory(tw_solver *solver);
/* From that copy, and from what a fields pass wrote from `word` on. */
void tw_save_element(const tw_solver *solver, int64_t element, void *out, int64_t word, double *state, double *extra);

#endif
