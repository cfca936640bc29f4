/* A fit is a constant and some poles. This finds their weights, for poles that stay where they are. Frequencies are in
 * units of the band's top, and values in units of the largest. */
#ifndef TW_PHYSICS_FIT_MODEL_H
#define TW_PHYSICS_FIT_MODEL_H

#include "physics/fit.h"

enum { TW_FIT_ROWS = 2 * TW_FIT_SAMPLES, TW_FIT_GRID = 64, TW_FIT_MOST_DIPS = 64 };

typedef struct {
  double frequency[TW_FIT_SAMPLES], grid[TW_FIT_GRID];
  double scale[TW_FIT_ROWS],
      target[TW_FIT_ROWS + TW_FIT_MOST_VARIABLES + 1]; /* real and imaginary parts in turn; the target is scaled */
  double floor, ceiling;                               /* of a pole's frequency */
  double tolerance;
} tw_fit_task;

/* A real pole has one variable, and one parameter: the logarithm of its frequency. A resonant one has two of each; the
 * second parameter is the logarithm of its damping over its frequency. */
typedef struct {
  int count, dip_count;
  bool is_damping[TW_FIT_MOST_VARIABLES + 1];
  double parameter[TW_FIT_MOST_VARIABLES];
  double dip[TW_FIT_MOST_DIPS]; /* where the real part went below zero between the grid's frequencies */
  double residual[TW_FIT_ROWS], squares, error;
  double direct;
  tw_variable variable[TW_FIT_MOST_VARIABLES]; /* about as large as the input */
} tw_fit_model;

/* By least squares, with the real part held above zero on the grid. Sets all that follows the dips. */
void tw_weigh_poles(const tw_fit_task *t, tw_fit_model *m);
/* Makes the model passive at every frequency: by more bounds, and at last by a larger constant. */
void tw_certify_passive(const tw_fit_task *t, tw_fit_model *m);

#endif
