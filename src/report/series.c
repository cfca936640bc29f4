#include "report/series.h"

#include <string.h>

/* Sets `pair` to the lowest and the highest of the points, in their order. */
static void keep_extremes(double (*points)[2], int count, double (*pair)[2]) {
  int low = 0, high = count - 1;
  for (int i = 0; i < count; i++) {
    if (points[i][1] < points[low][1]) low = i;
    if (points[i][1] > points[high][1]) high = i;
  }
  const double *first = points[low < high ? low : high], *second = points[low < high ? high : low];
  memcpy(pair, (double[2][2]){{first[0], first[1]}, {second[0], second[1]}}, 2 * sizeof *pair);
}

void tw_series_add(tw_series *series, double x, double y) {
  if (series->pending) {
    double(*pair)[2] = series->point + series->count - 2;
    keep_extremes((double[3][2]){{pair[0][0], pair[0][1]}, {pair[1][0], pair[1][1]}, {x, y}}, 3, pair);
  } else {
    if (series->count == TW_SERIES_POINTS) {
      series->count /= 2;
      series->halvings++;
      for (int i = 0; i < series->count; i += 2) keep_extremes(series->point + 2 * i, 4, series->point + i);
    }
    for (int i = 0; i < (series->halvings ? 2 : 1); i++)
      memcpy(series->point[series->count++], (double[]){x, y}, sizeof *series->point);
  }
  if (series->halvings) series->pending = (series->pending + 1) % ((int64_t)2 << series->halvings);
}
