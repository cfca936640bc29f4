/* The field far from an enclosure, from its equivalent currents and their images. All calls are collective. */
#ifndef TW_OUTPUT_SPECTRAL_RADIATION_H
#define TW_OUTPUT_SPECTRAL_RADIATION_H

#include "output/spectral/currents.h"
#include "output/spectral/enclosure.h"

/* The output's pool owns everything. */
typedef struct {
  tw_enclosure enclosure;
  tw_currents *currents;
  double span[3]; /* of the surface with its images */
} tw_radiator;

tw_status tw_radiator_create(tw_output *output, tw_radiator *radiator);
/* Takes the fields that the enclosure's surface holds, and leaves it those less the plane wave. */
void tw_radiator_take(tw_radiator *radiator);

/* Sets far[theta][phi] to E along theta and phi, times r exp(-ikr), or in 2D sqrt(r) exp(-ikr). r is from the origin,
 * and all is in the case's units: metres, not the mesh's. The angles are in degrees. */
tw_status tw_radiate(const tw_radiator *radiator, tw_case_numbers theta, tw_case_numbers phi, double complex (*far)[2]);

/* The power in that field, in the case's unit, for the part of the structure that the mesh holds. Unlike the flux
 * through the surface, it has nothing of what the PML sends back of a near field, which can be a fifth of a small
 * sphere's scattering. */
tw_status tw_radiated_power(const tw_radiator *radiator, double *power);

/* The squared field times the solid angle of all directions, or in 2D the angle. For a plane wave it is the radar cross
 * section. */
double tw_isotropic_square(int dimension, const double complex far[2]);

#endif
