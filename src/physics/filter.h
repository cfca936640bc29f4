/* Linear responses with a memory: a material's current, and a wall's impedance.
 *
 * This folder works in light units. Lengths are in the mesh's unit, a time is the distance that light covers in it, H
 * is multiplied by the impedance of vacuum, and rates and frequencies are angular. */
#ifndef TW_PHYSICS_FILTER_H
#define TW_PHYSICS_FILTER_H

#include "case/case.h"

#include <complex.h>
#include <math.h>

static inline double tw_light_time(const tw_units *units, double time) {
  return time * (units->light_speed / units->length);
}

static inline double tw_light_frequency(const tw_units *units, double frequency) {
  return 2 * M_PI * frequency * (units->length / units->light_speed);
}

static inline double tw_light_conductivity(const tw_units *units, double conductivity) {
  return conductivity * (units->impedance * units->length);
}

/* With the input u: dx[i]/dt = in u - decay x[i] + turn x[i + 1] - (the previous one's turn) x[i - 1]. */
typedef struct {
  double in, out, decay, turn;
} tw_variable;

/* The output is direct u + the sum of out x[i]. */
typedef struct {
  double direct;
  int count;
  tw_variable *variable;
  double rate; /* bounds the eigenvalues of the system that the filter is part of: a step may last 1 / rate */
} tw_filter;

/* Output over input, for exp(-i frequency t). */
double complex tw_filter_response(const tw_filter *filter, double frequency);
/* The values of two variables that turn into each other, for an input of 1. The second has no input and no decay. */
static inline void tw_respond_pair(const tw_variable *x, double frequency, double complex value[2]) {
  const double complex s = CMPLX(0, -frequency), d = s * (s + x->decay) + x->turn * x->turn;
  const double complex gain = x->in / (creal(d) * creal(d) + cimag(d) * cimag(d)) * conj(d);
  value[0] = s * gain;
  value[1] = -x->turn * gain;
}
/* Sets the entries of dx/dt = matrix x that need not be zero. Rows are `stride` apart. */
void tw_filter_matrix(const tw_filter *filter, int stride, double *matrix);

#endif
