#include "output/schedule.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Times closer than this, relative to their size, differ only by rounding. */
static const double same_time = 1e-13;

double tw_schedule_length(const tw_schedule *schedule) {
  const tw_scene *scene = schedule->scene;
  if (schedule->stride) return ceil((double)scene->plan->steps / (double)schedule->stride) + 1;
  return schedule->every > 0 ? ceil(scene->problem->time.end / schedule->every * (1 - same_time)) + 1 : 1;
}

static int digits_to_round_trip(double value) {
  char text[32];
  snprintf(text, sizeof text, "%.*g", DBL_DIG, value);
  return strtod(text, NULL) == value ? DBL_DIG : DBL_DECIMAL_DIG;
}

static tw_instant at_step(const tw_scene *scene, int64_t index, int64_t step) {
  const double time = tw_scene_time(scene, step);
  return (tw_instant){index, time, step == scene->plan->steps ? digits_to_round_trip(time) : DBL_DIG, step, 0};
}

tw_instant tw_schedule_instant(const tw_schedule *schedule, int64_t index) {
  const tw_plan *plan = schedule->scene->plan;
  if ((double)index + 1 == tw_schedule_length(schedule)) return at_step(schedule->scene, index, plan->steps);
  if (schedule->stride) return at_step(schedule->scene, index, index * schedule->stride);
  const double time = (double)index * schedule->every, rounding = same_time * (time + fabs(plan->origin));
  const double step = floor((time - plan->origin + rounding) / plan->dt);
  const double delay = time - plan->origin - step * plan->dt;
  return (tw_instant){index, time, DBL_DIG, (int64_t)step, delay > rounding ? delay : 0};
}
