#include "output/schedule.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Times closer than this, relative to their size, differ only by rounding. */
static const double same_time = 1e-13;

double tw_stride_within(const tw_plan *plan, double steps) {
  return steps >= 1 ? floor(steps) : ldexp(1, ilogb(fmax(steps, 1 / (double)tw_least_steps(plan))));
}

double tw_schedule_length(const tw_schedule *schedule, double end) {
  const tw_plan *plan = schedule->scene->plan;
  const double steps = end == plan->end ? (double)plan->steps : (end - plan->origin) / plan->dt;
  if (schedule->stride > 0) return ceil(steps / schedule->stride) + 1;
  return schedule->every > 0 ? ceil(end / schedule->every * (1 - same_time)) + 1 : 1;
}

int64_t tw_schedule_count(const tw_schedule *schedule) {
  return (int64_t)fmin(tw_schedule_length(schedule, schedule->scene->plan->end), schedule->most);
}

static int digits_to_round_trip(double value) {
  char text[32];
  snprintf(text, sizeof text, "%.*g", DBL_DIG, value);
  return strtod(text, NULL) == value ? DBL_DIG : DBL_DECIMAL_DIG;
}

static tw_instant after_steps(const tw_scene *scene, int64_t index, double steps) {
  const int64_t step = (int64_t)steps;
  const double delay = (steps - (double)step) * tw_step_length(scene->plan, step);
  const double time = tw_scene_time(scene, step) + delay;
  return (tw_instant){index, time, step == scene->plan->steps ? digits_to_round_trip(time) : DBL_DIG, step, delay};
}

tw_instant tw_schedule_instant(const tw_schedule *schedule, int64_t index) {
  const tw_plan *plan = schedule->scene->plan;
  if (index + 1 >= tw_schedule_count(schedule)) return after_steps(schedule->scene, index, (double)plan->steps);
  if (schedule->stride > 0) return after_steps(schedule->scene, index, (double)index * schedule->stride);
  const double time = (double)index * schedule->every, rounding = same_time * (time + fabs(plan->origin));
  const double step = floor((time - plan->origin + rounding) / plan->dt);
  const double delay = time - plan->origin - step * plan->dt;
  return (tw_instant){index, time, DBL_DIG, (int64_t)step, delay > rounding ? delay : 0};
}
