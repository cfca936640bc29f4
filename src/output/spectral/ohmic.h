/* The integral of Re(J . E*) / 2 over the elements of a monitor. */
#ifndef TW_OUTPUT_SPECTRAL_OHMIC_H
#define TW_OUTPUT_SPECTRAL_OHMIC_H

#include "output/spectral/monitor.h"

/* Sets power[frequency], in the case's unit. Collective. */
tw_status tw_integrate_ohmic_loss(const tw_monitor *monitor, double *power);

#endif
