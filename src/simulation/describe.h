/* The parts that reports share. The caller owns each result, which is NULL if memory is exhausted. */
#ifndef TW_SIMULATION_DESCRIBE_H
#define TW_SIMULATION_DESCRIBE_H

#include "simulation/simulation.h"

/* The size of the problem, and how it is computed. */
json_t *tw_describe_method(const tw_simulation *simulation);
/* That, and the case's files, units, steps and warnings. */
json_t *tw_describe_plan(const tw_simulation *simulation);
/* That, and the mesh. */
json_t *tw_describe_simulation(const tw_simulation *simulation);

#endif
