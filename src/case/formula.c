#include "case/formula.h"

#include "case/expression.h"
#include "case/units.h"

#include <stdlib.h>
#include <string.h>

/* Each point is written into an expression, so the evaluators of two threads must not share a cache line. */
enum { CACHE_LINE = 64 };

struct tw_evaluator {
  _Alignas(CACHE_LINE) tw_expression fields[TW_FIELD_COUNT]; /* without a parser where the field is zero */
};

static tw_status compile_fields(tw_context *context, const tw_field_formulas *formulas, tw_evaluator *evaluator) {
  const tw_units *units = formulas->units ? formulas->units : &tw_natural_units;
  for (int field = 0; field < TW_FIELD_COUNT; field++) {
    if (!formulas->text[field]) continue;
    const tw_status status = tw_expression_compile(context, formulas->text[field], units, &evaluator->fields[field]);
    const tw_place place = formulas->place[field] ? formulas->place[field] : tw_field_names[field];
    if (status != TW_OK) return TW_FAIL(context, status, "%s: %s", place, tw_context_error(context));
  }
  return TW_OK;
}

tw_status tw_evaluator_create(tw_context *context, const tw_field_formulas *formulas, tw_evaluator **evaluator) {
  *evaluator = aligned_alloc(CACHE_LINE, sizeof **evaluator);
  if (!*evaluator) return TW_FAIL(context, TW_NO_MEMORY, "out of memory");
  memset(*evaluator, 0, sizeof **evaluator);
  const tw_status status = compile_fields(context, formulas, *evaluator);
  if (status != TW_OK) {
    tw_evaluator_free(*evaluator);
    *evaluator = NULL;
  }
  return status;
}

void tw_evaluator_free(tw_evaluator *evaluator) {
  if (!evaluator) return;
  for (int field = 0; field < TW_FIELD_COUNT; field++) tw_expression_release(&evaluator->fields[field]);
  free(evaluator);
}

static void evaluate_field(tw_expression *expression, const double (*points)[3], int count, double *values) {
  if (!expression->parser) {
    memset(values, 0, (size_t)count * sizeof *values);
  } else if (!expression->varies_in_space) {
    const double uniform = tw_expression_value(expression);
    for (int i = 0; i < count; i++) values[i] = uniform;
  } else {
    for (int i = 0; i < count; i++) {
      memcpy(expression->point, points[i], sizeof expression->point);
      values[i] = tw_expression_value(expression);
    }
  }
}

void tw_evaluate(tw_evaluator *evaluator, const double (*points)[3], int count, double time, double *values) {
  for (int field = 0; field < TW_FIELD_COUNT; field++) {
    evaluator->fields[field].time = time;
    evaluate_field(&evaluator->fields[field], points, count, values + (size_t)field * (size_t)count);
  }
}
