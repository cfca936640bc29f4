/* A run's wall clock: how many steps to take at once, and when to report, save and stop. */
#ifndef TW_SIMULATION_PACE_H
#define TW_SIMULATION_PACE_H

#include "simulation/simulation.h"

typedef struct {
  const tw_simulation *simulation;
  int64_t first_step;
  double first_stepping_seconds;
  double began, reported, saved; /* set `saved` after each checkpoint */
} tw_pace;

/* The same on all ranks, although their clocks and signals differ. */
typedef struct {
  bool stop, save;
  double most_steps; /* before the next decision */
} tw_decision;

tw_pace tw_pace_start(const tw_simulation *simulation);
/* Reports progress if that is due. The first report, which always is, has zero seconds. Collective. */
tw_status tw_pace_decide(tw_pace *pace, tw_decision *decision);

#endif
