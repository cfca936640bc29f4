/* The modes in a record of a structure that rings freely. */
#ifndef TW_OUTPUT_RINGDOWN_MODES_H
#define TW_OUTPUT_RINGDOWN_MODES_H

#include "output/ringdown/record.h"

/* It rings as exp(-2 pi i (frequency - i decay) t), so Q is frequency / (2 decay). */
typedef struct {
  double frequency, decay;
  double error;     /* of either, from the fit */
  double spread;    /* in frequency, of the lines that count as this one */
  double amplitude; /* at the record's first sample: the greatest length of a shown vector */
  double gauged;    /* its size in the passive channels, over that in the others */
} tw_mode;

/* All are shares of the frequency. */
typedef struct {
  double blur;      /* lines that are closer are one mode */
  double tolerance; /* an error that is good enough whatever the Q */
  double damping;   /* the most that the mesh may have; it blurs further the lines that do decay so fast */
} tw_sharpness;

/* The channels are the components of vectors, three each. */
typedef struct {
  double least, most;    /* the band */
  double noise;          /* in the samples, as a share of their size */
  int64_t shown_vectors; /* the first ones; the rest only help the fit */
  int64_t passive;       /* the last channels, which take no part in finding the modes */
  tw_sharpness (*sharpness)(const void *user, double frequency);
  const void *user;
} tw_fit_goal;

typedef struct {
  /* The worst error that a longer record would lessen, over what is good enough. So the fit has converged at 1. */
  double shortfall;
  double doubt; /* the strongest line in the band that is too unsure to be listed, as a share of the signal */
  bool crowded; /* there are more modes than a record of this length can hold */
} tw_verdict;

/* The pool that made it owns the array. */
typedef struct {
  int64_t count, capacity;
  tw_mode *mode; /* by rising frequency */
  tw_verdict verdict;
} tw_modes;

enum { TW_LEAST_RECORD = 32 }; /* rows; a shorter one gives no modes, and counts as crowded */

tw_status tw_fit_modes(tw_pool *pool, const tw_record *record, const tw_fit_goal *goal, tw_modes *modes);
/* The same verdict, for less. */
tw_status tw_judge_fit(tw_context *context, const tw_record *record, const tw_fit_goal *goal, tw_verdict *verdict);

#endif
