/* The power that a structure absorbs, outside the PML, found in two ways. Neither sees the damping of the method in
 * lossless regions, so a lossless structure absorbs exactly nothing. */
#ifndef TW_OUTPUT_SPECTRAL_LOSS_H
#define TW_OUTPUT_SPECTRAL_LOSS_H

#include "output/spectral/surface.h"

/* The output's pool owns everything. */
typedef struct {
  tw_surface walls, regions; /* the lossy walls, and the faces around the lossy regions */
  tw_monitor *elements;      /* of those regions; NULL where their spectra would take too much memory */
  /* For each frequency, in the case's unit, after tw_loss_read. Both include what flows into the walls. */
  double *by_flux; /* what flows into the regions */
  double *ohmic;   /* the integral of Re(J . E*) / 2 over them; without `elements`, the same as by_flux */
} tw_loss;

/* Both are collective. */
tw_status tw_loss_create(tw_output *output, tw_loss *loss);
tw_status tw_loss_read(tw_loss *loss);

#endif
