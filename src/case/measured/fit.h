/* Fitting a permittivity with a constant of at least 1 and poles that together are passive at every frequency. */
#ifndef TW_CASE_MEASURED_FIT_H
#define TW_CASE_MEASURED_FIT_H

#include "case/case.h"

#include <complex.h>

enum { TW_EPSILON_SAMPLES = 128, TW_MOST_FITTED_POLES = 10 };

/* An error that earns a warning. */
#define TW_POOR_FIT 0.02

typedef struct {
  double frequency[TW_EPSILON_SAMPLES]; /* rising by about a constant ratio */
  double complex epsilon[TW_EPSILON_SAMPLES];
  bool is_guess[TW_EPSILON_SAMPLES]; /* it lies between the rows of a sparse table, and counts for less */
  double tolerance;                  /* the error to aim for; 0: one that suits how far epsilon varies */
} tw_epsilon_samples;

/* Sets the material's epsilon, conductivity and poles, with as few variables as serve. The pool owns the poles. */
tw_status tw_fit_epsilon(tw_pool *pool, const tw_units *units, const tw_epsilon_samples *samples,
                         tw_case_material *material);

/* Raises the errors in material->table to those of its fit at this frequency, where they are greater. */
void tw_note_fit_error(const tw_units *units, tw_case_material *material, double frequency, double complex epsilon);

#endif
