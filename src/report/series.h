/* The points of a curve. A long one is thinned as it grows, to the lowest and highest point of each stretch, so no peak
 * is lost. */
#ifndef TW_REPORT_SERIES_H
#define TW_REPORT_SERIES_H

#include <stdint.h>

enum { TW_SERIES_POINTS = 2048 };

/* Starts as all zeros. A point whose y is not finite breaks the curve. */
typedef struct {
  char label[64];
  int count;
  int halvings;    /* once there were any, points come in pairs, each of 2 << halvings samples */
  int64_t pending; /* the samples in the last pair, if it is not full */
  double point[TW_SERIES_POINTS][2];
} tw_series;

void tw_series_add(tw_series *series, double x, double y);

#endif
