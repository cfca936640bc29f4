/* Materials that are given as tables. */
#ifndef TW_CASE_MEASURED_MATERIALS_H
#define TW_CASE_MEASURED_MATERIALS_H

#include "case/keys.h"

/* Each gets the epsilon and the poles that fit its table over the band, and is then like any other. */
tw_rule tw_fit_tables;

/* Warns of each fit that misses its tolerance, or 2%. */
void tw_warn_of_poor_fits(tw_context *context, const tw_case *problem);

#endif
