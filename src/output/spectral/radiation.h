/* The field far from an enclosure, from its equivalent currents n x H and E x n and their images. */
#ifndef TW_OUTPUT_SPECTRAL_RADIATION_H
#define TW_OUTPUT_SPECTRAL_RADIATION_H

#include "output/spectral/enclosure.h"

/* Sets far[theta][phi] to E along theta and phi, times r exp(-ikr), or in 2D sqrt(r) exp(-ikr), for the fields that the
 * surface holds. r is from the origin, and all is in the case's units: metres, not the mesh's. The angles are in
 * degrees. Collective. */
tw_status tw_radiate(const tw_enclosure *enclosure, tw_case_numbers theta, tw_case_numbers phi,
                     double complex (*far)[2]);

/* The power in that field, of the whole structure, in the case's unit. Unlike the flux through the surface, it holds
 * nothing of what the PML sends back of a near field. Collective. */
tw_status tw_radiated_power(const tw_enclosure *enclosure, double *power);

/* The squared field times the solid angle of all directions, or in 2D the angle. For a plane wave it is the radar cross
 * section. */
double tw_isotropic_square(int dimension, const double complex far[2]);

#endif
