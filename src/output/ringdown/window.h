/* The modes in one part of the band, which is narrow enough for a record to shrink to some hundred samples. */
#ifndef TW_OUTPUT_RINGDOWN_WINDOW_H
#define TW_OUTPUT_RINGDOWN_WINDOW_H

#include "output/ringdown/modes.h"

typedef struct {
  const tw_record *record;
  const tw_fit_goal *goal;
  int64_t length;          /* of the record's first part, which is fitted */
  double size, shown_size; /* the root mean squares of its rows, and of the shown vectors in them */
  tw_thinning thinning;    /* whose pass band holds the window */
  double least, most;
} tw_window;

/* The modes are in no order. The pool also takes all that the fit needs. */
tw_status tw_fit_window(tw_pool *pool, const tw_window *window, tw_modes *modes);

#endif
