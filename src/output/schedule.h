/* When an output records: at regular instants from 0, and at the end time. */
#ifndef TW_OUTPUT_SCHEDULE_H
#define TW_OUTPUT_SCHEDULE_H

#include "output/scene.h"

/* At most one of the two intervals is set. With neither, only the end time is recorded. */
typedef struct {
  const tw_scene *scene;
  double every;  /* in time */
  double stride; /* in steps: a whole number, or one over a power of two */
  double most;   /* of the instants: regular ones beyond that are left out */
} tw_schedule;

typedef struct {
  int64_t index;
  double time;
  int time_digits; /* prints 3 * 0.1 as 0.3, and the end time exactly */
  int64_t step;    /* the last one at or before the time */
  double delay;    /* from the solver's step to the time, as tw_solver_read takes it */
} tw_instant;

/* The longest stride of at most so many steps, but no less than a step of the finest time level. */
double tw_stride_within(const tw_plan *plan, double steps);

/* The number of instants in a run that ends at this time, without regard to `most`. It is a double since a user's
 * interval can make it anything. */
double tw_schedule_length(const tw_schedule *schedule, double end);
/* The number of those that are recorded, with the plan's end as it stands. */
int64_t tw_schedule_count(const tw_schedule *schedule);
tw_instant tw_schedule_instant(const tw_schedule *schedule, int64_t index);

#endif
