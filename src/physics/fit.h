/* Fitting a passive filter to an impedance, or an admittance, over a band. */
#ifndef TW_PHYSICS_FIT_H
#define TW_PHYSICS_FIT_H

#include "physics/filter.h"

enum { TW_FIT_SAMPLES = 40, TW_FIT_MOST_VARIABLES = 12 };

/* The frequency of a sample, from 0 to TW_FIT_SAMPLES - 1. They crowd towards the band's ends. */
double tw_fit_frequency(double least, double most, int sample);

typedef struct {
  double least, most;                   /* the band, in the light units of filter.h */
  double complex value[TW_FIT_SAMPLES]; /* at tw_fit_frequency, for exp(-i frequency t); finite and not zero */
  /* The error to aim for. That of the imaginary part is relative to the value's size. That of the real part is relative
   * to the real part, or to a thirtieth of the size if that is more. */
  double tolerance;
} tw_fit_samples;

/* The filter is passive at every frequency, has as few variables as the tolerance allows, and no pole above 10 times
 * the band's top. *error is the greatest over the samples, and may miss the tolerance. The pool owns the variables. */
tw_status tw_fit_passive(tw_pool *pool, const tw_fit_samples *samples, tw_filter *filter, double *error);

#endif
