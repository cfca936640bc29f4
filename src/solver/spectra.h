/* Fourier transforms of the fields in some elements or on some faces. They accumulate where the state is, while the
 * solver steps, from samples at whole multiples of an interval that the band sets. */
#ifndef TW_SOLVER_SPECTRA_H
#define TW_SOLVER_SPECTRA_H

#include "solver/solver.h"

#include <complex.h>

typedef struct tw_spectra tw_spectra;

/* An item is an element of this rank, or with `on_faces` a side, 4 * element + face. The frequencies are ordinary ones,
 * in the case's units. Call it before the solver starts or resumes. The solver copies the lists, and owns *spectra. */
tw_status tw_spectra_create(tw_solver *solver, bool on_faces, const int64_t *items, int64_t count,
                            const double *frequencies, int frequency_count, tw_spectra **spectra);

/* The integrals so far of the fields times exp(2 pi i f t) over the case's time, for the items from `first` on, at one
 * of the frequencies. An element's are as tw_solver_read's. A side's are its own element's tangential fields, as
 * physics/drive.h describes them, with a and b in the mesh's unit and H in the case's. */
tw_status tw_spectra_read(tw_spectra *spectra, int frequency, int64_t first, int64_t count, double complex *values);

/* Adds what the ringing that is left would still give, as its last samples predict it. Call it once, after the last
 * step and the last checkpoint. Collective. */
tw_status tw_spectra_complete(tw_spectra *spectra);
/* Estimates the greatest error that completing all the solver's spectra now would leave, relative to their mean size.
 * Collective. */
tw_status tw_doubt_spectra(tw_solver *solver, double *doubt);

/* The sum over the items of each one's greatest squared field since the last call, in a unit that is fixed for the run
 * and does not depend on the ranks. Collective. */
tw_status tw_spectra_loudness(tw_spectra *spectra, double *loudness);

/* For checkpoints: each item's state is this many numbers, which do not depend on the back end or the ranks. Restore
 * them once the solver has resumed. */
int64_t tw_spectra_state_size(const tw_spectra *spectra);
tw_status tw_spectra_save(tw_spectra *spectra, int64_t first, int64_t count, double *state);
tw_status tw_spectra_restore(tw_spectra *spectra, int64_t first, int64_t count, const double *state);

#endif
