/* What the outputs tell the run about when to end. All is collective. */
#ifndef TW_OUTPUT_HEARING_H
#define TW_OUTPUT_HEARING_H

#include "output/outputs.h"

typedef struct {
  int monitors, spectra, fits; /* outputs that have a loudness, that need decay, and that converge */
} tw_census;

tw_census tw_count_outputs(const tw_outputs *outputs);

/* The history of a squared field. */
typedef struct {
  double peak;
  double loud_at, level; /* when it was last above the decay, and its ratio to the peak then */
  double swell_at;       /* of the peak, or of the last echo, which rises far above the quietest span since the peak */
  double quietest, span_start, span_peak;
} tw_hearing;

/* Echoes cannot be predicted, and those that a run misses add up. So they count down to this share of the decay. */
static const double tw_faintest_echo = 1e-4;

void tw_hear(tw_hearing *hearing, const tw_scene *scene, double loudness);
tw_status tw_keep_hearing(tw_hearing *hearing, tw_archive *archive);

/* Asks each monitor for its loudness. Gives the latest time at which any was loud, and the greatest level then. */
tw_status tw_outputs_listen(tw_outputs *outputs, double *loud_at, double *level);
/* The time of the latest peak or echo in any spectrum. */
double tw_outputs_last_swell(const tw_outputs *outputs);
/* The time until which the outputs that converge want to go on at least; 0 once they are all content. */
tw_status tw_outputs_ask_fits(tw_outputs *outputs, double *wanted);
/* At the end: marks the spectra whose fields have not decayed, and warns of them. The others ring on, unless
 * the mesh is empty: a fit to the last echo would then only invent another. `quiet_time` is how long a run that stops
 * by itself would wait after the last loud moment. */
tw_status tw_outputs_judge_spectra(tw_outputs *outputs, double quiet_time, bool is_empty);

#endif
