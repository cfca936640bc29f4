/* Touchstone files of version 1, with the comments by which scikit-rf takes impedances that its R cannot state. */
#ifndef TW_OUTPUT_SPECTRAL_TOUCHSTONE_H
#define TW_OUTPUT_SPECTRAL_TOUCHSTONE_H

#include "output/spectral/scattering.h"

/* The parameters are s[frequency][from][to], for exp(-iwt). */
void tw_write_touchstone(const tw_scene *scene, const double complex *s, tw_file *file);

#endif
