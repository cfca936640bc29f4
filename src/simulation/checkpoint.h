/* What a checkpoint holds. docs/restarts.md describes the file. */
#ifndef TW_SIMULATION_CHECKPOINT_H
#define TW_SIMULATION_CHECKPOINT_H

#include "simulation/simulation.h"

/* Replaces the folder's checkpoint, whole or not at all. Collective. */
tw_status tw_checkpoint_write(tw_simulation *simulation, const char *folder);

/* Starts the simulation from the folder's checkpoint, and changes no file. The archive stays open for tw_outputs_open;
 * the caller closes it whether this succeeds or not. Collective. */
tw_status tw_checkpoint_read(tw_simulation *simulation, const char *folder, tw_archive *archive);

#endif
