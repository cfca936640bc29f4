/* When an output records: at the multiples of an interval from 0, and at the end time. */
#ifndef TW_OUTPUT_SCHEDULE_H
#define TW_OUTPUT_SCHEDULE_H

#include <stdint.h>

typedef struct {
  double every; /* 0: at the end time only */
  double end, dt;
  int64_t steps;
} tw_schedule;

typedef struct {
  int64_t index;
  double time;
  int time_digits; /* prints 3 * 0.1 as 0.3, and the end time exactly */
  int64_t step;    /* the last one at or before the time */
  double delay;    /* from that step to the time */
} tw_moment;

/* The number of moments. It is a double since a user's interval can make it anything. */
double tw_schedule_length(const tw_schedule *schedule);
tw_moment tw_schedule_moment(const tw_schedule *schedule, int64_t index);

#endif
