/* The longest step that one element can take. docs/method.md says how the constants were found. */
#ifndef TW_SOLVER_ELEMENT_STEP_H
#define TW_SOLVER_ELEMENT_STEP_H

#include "solver/state.h"

/* In light units, by integrator. An element without fields has no limit. */
typedef struct {
  double of[TW_LSERK + 1];
} tw_steps;

/* The filters of walls limit only Runge-Kutta's step, and are left out without `with_walls`. */
tw_steps tw_stable_steps(const tw_solver *solver, int64_t element, bool with_walls);

#endif
