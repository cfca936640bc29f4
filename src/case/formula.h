/* Evaluating a case's field expressions. */
#ifndef TW_CASE_FORMULA_H
#define TW_CASE_FORMULA_H

#include "case/case.h"

/* Compiled expressions. Each thread needs its own. */
typedef struct tw_evaluator tw_evaluator;

/* The caller owns *evaluator. Call this from one thread at a time. */
tw_status tw_evaluator_create(tw_context *context, const tw_field_formulas *formulas, tw_evaluator **evaluator);
void tw_evaluator_free(tw_evaluator *evaluator);

/* Sets values[field * count + point] for all six components. Values need not be finite. */
void tw_evaluate(tw_evaluator *evaluator, const double (*points)[3], int count, double time, double *values);

#endif
