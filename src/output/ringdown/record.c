#include "output/ringdown/record.h"

#include <math.h>
#include <string.h>

/* The weights are exp(steepness * sqrt(1 - x^2)), which is close to the shortest filter for its stop band. That starts
 * at steepness / (pi taps), and lies near exp(-steepness). */
static const double steepness = 17, stop_band = 0.75;

tw_status tw_thinning_create(tw_pool *pool, int64_t factor, tw_thinning *thinning) {
  const int64_t taps = factor > 1 ? (int64_t)ceil(steepness * (double)factor / (M_PI * stop_band)) : 1;
  *thinning = (tw_thinning){factor, taps, NULL};
  TW_NEW(pool, thinning->weight, taps);
  double sum = 0;
  for (int64_t tap = 0; tap < taps; tap++) {
    const double x = (double)(2 * tap + 1 - taps) / (double)taps;
    sum += thinning->weight[tap] = exp(steepness * sqrt(1 - x * x));
  }
  for (int64_t tap = 0; tap < taps; tap++) thinning->weight[tap] /= sum;
  return TW_OK;
}

int64_t tw_thinned_count(const tw_thinning *thinning, int64_t count) {
  return count < thinning->taps ? 0 : (count - thinning->taps) / thinning->factor + 1;
}

double complex tw_thinning_gain(const tw_thinning *thinning, double complex frequency) {
  const double complex turn = cexp(-2 * M_PI * I * frequency);
  double complex gain = 0;
  for (int64_t tap = thinning->taps; tap-- > 0;) gain = gain * turn + thinning->weight[tap];
  return gain;
}

tw_status tw_record_create(tw_pool *pool, int64_t channels, double interval, double most, tw_record *record) {
  *record = (tw_record){.pool = pool, .channels = channels, .interval = interval};
  const double factor = fmin(fmax(1, floor(1 / (5 * most * interval))), 1e6);
  return tw_thinning_create(pool, (int64_t)factor, &record->thinning);
}

tw_status tw_record_extend(tw_record *record, int64_t added) {
  const int64_t rows = (added + record->thinning.factor - 1) / record->thinning.factor;
  record->added = added;
  if (rows <= record->rows) return TW_OK;
  TW_RESERVE(record->pool, record->values, record->capacity, rows * record->channels);
  memset(record->values + record->rows * record->channels, 0,
         (size_t)((rows - record->rows) * record->channels) * sizeof *record->values);
  record->rows = rows;
  return TW_OK;
}

tw_status tw_record_add(tw_record *record, const double *sample) {
  const int64_t index = record->added, first_open = tw_record_length(record);
  TW_TRY(tw_record_extend(record, index + 1));
  for (int64_t row = first_open; row < record->rows; row++) {
    const double weight = record->thinning.weight[index - row * record->thinning.factor];
    for (int64_t c = 0; c < record->channels; c++) record->values[row * record->channels + c] += weight * sample[c];
  }
  return TW_OK;
}
