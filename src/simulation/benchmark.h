/* Timing the steps of a box: as a benchmark, and to estimate how long a run will take. */
#ifndef TW_SIMULATION_BENCHMARK_H
#define TW_SIMULATION_BENCHMARK_H

#include "simulation/simulation.h"

/* The wall time of the steps of one turn, from a small box with the same method and back end. Every rank is
 * taken to be as fast as rank 0 is alone. Collective. */
tw_status tw_estimate_seconds(const tw_simulation *simulation, double *seconds);

#endif
