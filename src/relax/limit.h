/* The limit of the sweeps, by multigrid with the sweeps as the finest level's smoother. */
#ifndef TW_RELAX_LIMIT_H
#define TW_RELAX_LIMIT_H

#include "relax/sweeps.h"

enum { TW_SWEEPS_PER_SMOOTHING = 4, TW_ARRAYS_FOR_LIMIT = 3 };

typedef struct {
  double tolerance;
  double largest; /* of the cells' magnitudes */
  bool float32;   /* the result must meet the tolerance when rounded so */

  int cycles;
  double reduction; /* of the residual's 2-norm; not finite if the sums overflowed */
} tw_limit;

/* Cycles on a grid of doubles until the residual meets the tolerance or stops falling. Collective. */
tw_status tw_find_limit(tw_sweeper *sweeper, tw_limit *limit);

#endif
