/* The one shape in time that drives a run, in the light units of filter.h. It is the derivative of a Gaussian times a
 * cosine, so it leaves no charge behind. */
#ifndef TW_PHYSICS_PULSE_H
#define TW_PHYSICS_PULSE_H

#include <complex.h>

typedef struct {
  double frequency, width; /* of the cosine, and the Gaussian's standard deviation */
  double duration;         /* it is zero before 0 and after this, and peaks half way */
  double highest;          /* above this frequency its spectrum is negligible */
} tw_pulse;

/* A short pulse of height about 1 that is strong from one frequency to the other. As far as that allows, it is
 * weak at `gap` from their middle, which may be infinite. */
tw_pulse tw_pulse_for_band(double least, double most, double gap);
/* Derivative -1 is the integral from the start. */
double tw_pulse_value(const tw_pulse *pulse, int derivative, double time);
/* The integral of the pulse times exp(i frequency t). */
double complex tw_pulse_spectrum(const tw_pulse *pulse, double frequency);

#endif
