/* The inside of a set of spectra, shared by the files that sum, complete and read it. */
#ifndef TW_SOLVER_SPECTRA_STATE_H
#define TW_SOLVER_SPECTRA_STATE_H

#include "solver/prediction.h"
#include "solver/selection.h"
#include "solver/spectra.h"

struct tw_spectra {
  tw_solver *solver;
  tw_spectra *next;
  bool on_faces;
  int64_t *items, count;
  double *frequencies;
  int frequency_count, coefficients; /* of an item */
  int real_bytes;

  tw_selection selection;
  tw_sampling sampling;
  tw_mirror weights, peaks, totals;
  tw_mirror history;         /* the last samples, each in the slot of its number modulo the capacity */
  int pending;               /* how many of those the totals lack */
  bool downloaded, restored; /* the host's totals and history are as new as the kernels', or newer */
  double interval;
  int64_t next_sample;
};

static inline int64_t tw_element_of_item(const tw_spectra *s, int64_t item) {
  return s->on_faces ? s->items[item] / 4 : s->items[item];
}
static inline int64_t tw_total_words(const tw_spectra *s) { return (int64_t)s->sampling.sums * s->sampling.words; }
static inline int64_t tw_history_words(const tw_spectra *s) {
  return (int64_t)s->sampling.capacity * s->sampling.words;
}

static inline int tw_slot_before_last(const tw_spectra *s, int age) {
  return (int)((s->next_sample - 1 - age + s->sampling.capacity) % s->sampling.capacity);
}

static inline double complex tw_phase_of(const tw_spectra *s, int64_t frequency, int64_t sample) {
  return cexp(2 * M_PI * I * s->frequencies[frequency] * s->interval * (double)sample);
}

/* Adds the pending samples to the totals, or else the future that `fit` predicts. The interval is left for reading, so
 * that they stay near the fields' size. */
tw_status tw_add_to_sums(tw_spectra *s, const tw_recurrence *fit);
/* Brings the host's totals and history up to the last sample. */
tw_status tw_download_sums(tw_spectra *s);

#endif
