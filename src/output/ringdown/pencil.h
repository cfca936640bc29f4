/* The matrix pencil method: the damped waves that all channels of a short signal share. */
#ifndef TW_OUTPUT_RINGDOWN_PENCIL_H
#define TW_OUTPUT_RINGDOWN_PENCIL_H

#include "base/pool.h"

#include <complex.h>

/* The pool that made it owns the arrays, here and below. */
typedef struct {
  int count;
  int64_t channels, active; /* only the first, active ones are multiplied */
  double complex *values;   /* [sample][channel] */
  double complex *products; /* [sample][sample], summed over the channels; tw_multiply_samples sets them */
} tw_samples;

/* A wave is exp(-2 pi i f n) in the sample's index n, with f complex. */
typedef struct {
  int count;
  double complex *frequency;
  double left_over; /* the size of the strongest part of the signal that they do not stand for */
} tw_waves;

tw_status tw_multiply_samples(tw_pool *pool, tw_samples *samples);
/* Fits `count` samples from `first` on, as rows of `lags` in a row. Parts of the signal whose root mean square over the
 * samples is below `noise` are left out. */
tw_status tw_find_waves(tw_pool *pool, const tw_samples *samples, int first, int count, int lags, double noise,
                        tw_waves *waves);

/* The sample at which a wave is greatest: the first or the last. */
static inline int tw_loudest_sample(const tw_samples *samples, double complex frequency) {
  return cimag(frequency) > 0 ? samples->count - 1 : 0;
}

/* The waves' amplitudes[wave][channel] at their loudest samples, by least squares. */
tw_status tw_find_amplitudes(tw_pool *pool, const tw_samples *samples, const tw_waves *waves,
                             double complex **amplitudes);

#endif
