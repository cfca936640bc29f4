#include "output/spot_check.h"

#include "case/formula.h"
#include "mesh/curved.h"

#include <math.h>

enum { MOST_SPOTS = 4096 };

static tw_status check_point(const tw_scene *scene, const tw_field_formulas *formulas, tw_evaluator *evaluator,
                             const double point[3], double time) {
  double values[TW_FIELD_COUNT];
  tw_evaluate(evaluator, (const double(*)[3])point, 1, time, values);
  for (int field = 0; field < TW_FIELD_COUNT; field++)
    if (!isfinite(values[field]))
      return TW_FAIL(scene->context, TW_BAD_INPUT,
                     "%s: %s is not finite at %s and time %g%s; look for a division by zero, or the root or "
                     "logarithm of a negative number",
                     formulas->place[field], tw_field_names[field], tw_point_text(scene->mesh->dimension, point).text,
                     time, tw_time_unit(scene->problem));
  return TW_OK;
}

tw_status tw_spot_check(const tw_scene *scene, const tw_field_formulas *formulas, const double barycentric[4],
                        double time) {
  tw_evaluator *evaluator;
  TW_TRY(tw_evaluator_create(scene->context, formulas, &evaluator));
  const int64_t count = scene->mesh->element_count;
  tw_status status = TW_OK;
  for (int64_t element = 0; element < count && status == TW_OK; element += count / MOST_SPOTS + 1) {
    double point[3];
    tw_true_point(scene->mesh, element, barycentric, point);
    status = check_point(scene, formulas, evaluator, point, time);
  }
  tw_evaluator_free(evaluator);
  return status;
}
