/* What a Fourier transform would gain if the run went on for ever. Late fields are a few decaying modes, with the same
 * poles everywhere. So each sample is one combination of those before it, and the future sums in closed form to a
 * combination of the last samples. */
#ifndef TW_SOLVER_PREDICTION_H
#define TW_SOLVER_PREDICTION_H

#include "base/context.h"

#include <complex.h>

enum { TW_LEAST_SAMPLES = 8, TW_MOST_SAMPLES = 32 };

/* The sum of term[j] x[n - j] over j from 0 to the order is about zero, and term[0] is 1. */
typedef struct {
  int order;
  double term[TW_MOST_SAMPLES];
  double misfit; /* the square of that sum, relative to a sample's */
} tw_recurrence;

/* products[i][j] is the inner product of the samples i and j before the last, of which there are `count`. */
tw_status tw_fit_recurrence(tw_context *context, double products[][TW_MOST_SAMPLES], int count, tw_recurrence *fit);

/* The sum of x[last + n] z^n over n from 1 on is that of weight[i] x[last - i] over i below the order. */
void tw_future_weights(const tw_recurrence *fit, double complex z, double complex *weight);

#endif
