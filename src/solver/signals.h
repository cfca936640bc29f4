/* The values in time that multiply the drive's shapes. */
#ifndef TW_SOLVER_SIGNALS_H
#define TW_SOLVER_SIGNALS_H

#include "solver/state.h"

/* The five-stage, fourth-order scheme of Carpenter and Kennedy (1994). */
typedef struct {
  double carry, gain, time;
} tw_stage;
extern const tw_stage tw_stages[5];

tw_status tw_prepare_signals(tw_solver *solver);
/* Points the solver's arrays at the signals of a tick or stage of the current step. */
tw_status tw_cue_signals(tw_solver *solver, int64_t pass);
/* The same for a fields pass that expands by `delay` from a time. */
tw_status tw_cue_reading(tw_solver *solver, double time, double delay, tw_launch *launch);

#endif
