/* The potential in a cross-section, by conjugate gradients with a multigrid cycle as the preconditioner. */
#ifndef TW_LINE_POTENTIAL_H
#define TW_LINE_POTENTIAL_H

#include "line/section.h"

/* One way to drive the conductors. */
typedef struct {
  const char *name;         /* NULL for a single line */
  double volts[TW_OUTSIDE]; /* by kind */
  double *potential;        /* of each cell; NULL if it is not wanted */
  /* The sum of coupling * difference^2 over the faces: twice the energy in a metre, over eps0. */
  double energy, vacuum_energy;
  int iterations; /* the most that one solution took */
} tw_line_mode;

/* Finds each mode's energies, and its potential with the dielectrics in place. Works on the CPU, with `threads` as in
 * tw_options. Collective; every rank does all the work. */
tw_status tw_line_find_modes(tw_context *context, const tw_section *section, int threads, tw_line_mode *modes,
                             int count);

#endif
