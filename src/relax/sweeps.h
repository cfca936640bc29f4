/* A grid on a back end, and sweeps over it. */
#ifndef TW_RELAX_SWEEPS_H
#define TW_RELAX_SWEEPS_H

#include "relax/slab.h"

typedef struct {
  tw_slab slab;
  const tw_sweep_kernel *kernel;
  uint64_t depths; /* a bit for each number of sweeps that one pass can do */
  void *cells, *spare, *scratch;
} tw_sweeper;

/* For at most `sweeps` at a time. `arrays` is how many of the grid's size the whole job takes, and they must fit. The
 * sweeper starts as zeros; close its slab whether this succeeds or not. Collective. */
tw_status tw_sweeper_open(tw_backend *backend, int64_t rows, int64_t columns, int real_bytes, int64_t sweeps,
                          double arrays, tw_sweeper *sweeper);

/* Launches the sweeps. Collective. */
tw_status tw_sweep_grid(tw_sweeper *sweeper, int64_t sweeps);
/* The same to their end, with reports of progress. */
tw_status tw_sweep_grid_and_wait(tw_sweeper *sweeper, int64_t sweeps);

#endif
