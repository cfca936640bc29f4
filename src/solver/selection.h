/* The blocks that hold some elements, and their fields at one time. */
#ifndef TW_SOLVER_SELECTION_H
#define TW_SOLVER_SELECTION_H

#include "solver/state.h"

/* Blocks of one cohort and level. */
typedef struct {
  const tw_cohort *cohort;
  int level;
  int64_t first, count; /* in the list */
  int64_t first_word;   /* in `out` */
} tw_block_run;

/* Start with zeros. It keeps its memory from one choice to the next, and the solver owns that. */
typedef struct {
  tw_block_run *runs;
  int64_t run_count, run_capacity;
  int64_t *first_place; /* of each block, rising */
  int64_t block_count, place_capacity;
  tw_mirror list, out;
  size_t list_bytes, out_bytes; /* allocated */
  int64_t words;
  double delay; /* from the start of a step */
} tw_selection;

/* Without `for_host`, `out` has no host's side. */
tw_status tw_select(tw_solver *solver, const int64_t *elements, int64_t count, bool for_host, tw_selection *selection);
/* The index in `out` of an element's first word, or -1 if it is not there. */
int64_t tw_selected_word(const tw_solver *solver, const tw_selection *selection, int64_t element);
/* Before the passes of a tick of the current step: takes the fields of the blocks that are about to pass the delay. */
tw_status tw_observe(tw_solver *solver, const tw_selection *selection, int64_t tick);

/* What stepping does for read.c and spectra.c. */
tw_status tw_observe_expected(tw_solver *solver, int64_t tick);
tw_status tw_prepare_spectra(tw_solver *solver);
tw_status tw_sample_spectra(tw_solver *solver, int64_t tick);

#endif
