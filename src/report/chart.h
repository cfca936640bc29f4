/* Charts, as SVG inside the page. */
#ifndef TW_REPORT_CHART_H
#define TW_REPORT_CHART_H

#include "report/html.h"
#include "report/quantity.h"
#include "report/series.h"

typedef enum {
  TW_LINES,
  TW_LOGARITHMIC, /* lines, with y in powers of ten */
  TW_STEMS,       /* likewise, with a stem for each point */
  TW_DECIBELS,    /* lines, down to some way below the highest */
  TW_POLAR,       /* x is in degrees, counterclockwise from the right, and y in decibels */
  TW_POLAR_UP,    /* the same, clockwise from the top */
  TW_SMITH        /* x and y are the parts of a reflection, for exp(+jwt) */
} tw_chart_style;

enum { TW_MOST_SERIES = 8 };

typedef struct {
  char title[160];
  tw_chart_style style;
  tw_quantity_name x, y;
  double x_span[2]; /* the x axis covers this too, unless it is zeros */
  int count;
  tw_series series[TW_MOST_SERIES];
} tw_chart;

/* Writes a figure. Curves without points are left out. */
void tw_chart_write(tw_file *file, const tw_chart *chart);

/* An axis of a drawing: the values from low to high go to the pixels from start to end. */
typedef struct {
  double low, high, start, end;
} tw_axis;

static inline double tw_axis_pixel(const tw_axis *axis, double value) {
  return axis->start + (value - axis->low) / (axis->high - axis->low) * (axis->end - axis->start);
}

typedef enum { TW_BELOW, TW_LEFT, TW_RIGHT } tw_axis_side;

/* The ticks and the name of an axis that lies at the pixel `at`. Grid lines go from there to the pixel `across`. */
void tw_axis_write(tw_file *file, const tw_axis *axis, const tw_quantity_name *quantity, tw_axis_side side, double at,
                   double across);

#endif
