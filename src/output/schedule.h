/* When an output records: at regular instants from 0, and at the end time. */
#ifndef TW_OUTPUT_SCHEDULE_H
#define TW_OUTPUT_SCHEDULE_H

#include "output/scene.h"

/* At most one of the two intervals is set. With neither, only the end time is recorded. */
typedef struct {
  const tw_scene *scene;
  double every;   /* in time */
  int64_t stride; /* in steps */
} tw_schedule;

typedef struct {
  int64_t index;
  double time;
  int time_digits; /* prints 3 * 0.1 as 0.3, and the end time exactly */
  int64_t step;    /* the last one at or before the time */
  double delay;    /* from that step to the time */
} tw_instant;

/* The number of instants. It is a double since a user's interval can make it anything. */
double tw_schedule_length(const tw_schedule *schedule);
tw_instant tw_schedule_instant(const tw_schedule *schedule, int64_t index);

#endif
