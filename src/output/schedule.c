#include "output/schedule.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Times closer than this, relative to their size, differ only by rounding. */
static const double same_time = 1e-13;

double tw_schedule_length(const tw_schedule *schedule) {
  return schedule->every > 0 ? ceil(schedule->end / schedule->every * (1 - same_time)) + 1 : 1;
}

static int digits_to_round_trip(double value) {
  char text[32];
  snprintf(text, sizeof text, "%.*g", DBL_DIG, value);
  return strtod(text, NULL) == value ? DBL_DIG : DBL_DECIMAL_DIG;
}

tw_moment tw_schedule_moment(const tw_schedule *schedule, int64_t index) {
  if ((double)index + 1 == tw_schedule_length(schedule))
    return (tw_moment){index, schedule->end, digits_to_round_trip(schedule->end), schedule->steps, 0};
  const double time = (double)index * schedule->every;
  const double step = floor(time / schedule->dt * (1 + same_time));
  const double delay = time - step * schedule->dt;
  return (tw_moment){index, time, DBL_DIG, (int64_t)step, delay > same_time * time ? delay : 0};
}
