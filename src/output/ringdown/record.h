/* A signal of many channels, sampled evenly and thinned out through a low-pass filter. A filter that lies wholly within
 * the signal changes a damped wave's amplitude and nothing else. */
#ifndef TW_OUTPUT_RINGDOWN_RECORD_H
#define TW_OUTPUT_RINGDOWN_RECORD_H

#include "base/pool.h"

#include <complex.h>

/* Keeps one sample in `factor`. It passes what is within a quarter of the new rate, and stops all that would alias into
 * that range, to 1e-7. The pool that made it owns the weights. */
typedef struct {
  int64_t factor, taps;
  double *weight;
} tw_thinning;

tw_status tw_thinning_create(tw_pool *pool, int64_t factor, tw_thinning *thinning);
/* How many samples come out of so many. */
int64_t tw_thinned_count(const tw_thinning *thinning, int64_t count);
/* For a wave exp(-2 pi i f n) in the index n of the samples that go in. */
double complex tw_thinning_gain(const tw_thinning *thinning, double complex frequency);

/* The pool owns the arrays. */
typedef struct {
  tw_pool *pool;
  int64_t channels;
  double interval; /* between the samples that are added */
  tw_thinning thinning;
  int64_t added;
  int64_t rows, capacity; /* the last rows still wait for samples */
  double *values;         /* [row][channel] */
} tw_record;

/* An empty record for frequencies up to `most`. */
tw_status tw_record_create(tw_pool *pool, int64_t channels, double interval, double most, tw_record *record);
tw_status tw_record_add(tw_record *record, const double *sample);
/* Makes the rows that so many samples reach, for a caller who then fills them. */
tw_status tw_record_extend(tw_record *record, int64_t added);

/* The number of finished rows, and the time between two. */
static inline int64_t tw_record_length(const tw_record *record) {
  return tw_thinned_count(&record->thinning, record->added);
}

static inline double tw_record_spacing(const tw_record *record) {
  return record->interval * (double)record->thinning.factor;
}

#endif
