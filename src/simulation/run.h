/* Running one turn of a simulation. A case with fewer than two ports has no other. */
#ifndef TW_SIMULATION_RUN_H
#define TW_SIMULATION_RUN_H

#include "simulation/simulation.h"

typedef struct {
  const char *folder;
  bool resume;
  bool has_successor; /* then it ends with a checkpoint in any case */
  /* Called on rank 0 once nothing speaks against the run, before a file is changed. May be NULL. */
  tw_status (*begin)(void *user, bool resumed);
  void *user;
} tw_turn;

/* Collective. */
tw_status tw_run_turn(tw_simulation *simulation, const tw_turn *turn);
/* Collective, but only rank 0 knows of a failure to write. */
tw_status tw_write_summary(tw_simulation *simulation, const char *folder, bool with_page);

#endif
