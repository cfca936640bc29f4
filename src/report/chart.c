#include "report/chart.h"

#include <math.h>

enum { WIDTH = 540, HEIGHT = 320, LEFT = 80, RIGHT = WIDTH - 20, TOP = 10, BOTTOM = HEIGHT - 44 };
enum { MIDDLE_X = WIDTH / 2, MIDDLE_Y = HEIGHT / 2, RADIUS = 136, DECIBEL_RANGE = 80, POLAR_RANGE = 40, DECADES = 12 };
enum { MOST_MARKED = 24 }; /* a curve of so few points shows each */

/* They stay apart for readers who confuse red and green. */
static const char *const colours[TW_MOST_SERIES] = {"#0b63b0", "#d9580d", "#12896a", "#a8449c",
                                                    "#b08a00", "#4aa8e0", "#7a4a2a", "#333333"};

static void write_text(tw_file *file, double x, double y, const char *anchor, const char *text) {
  tw_file_printf(file, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y + 4, anchor);
  tw_file_write_escaped(file, text);
  tw_file_printf(file, "</text>");
}

static void write_number(tw_file *file, double x, double y, const char *anchor, const char *format, double value) {
  char text[40];
  snprintf(text, sizeof text, format, value + 0.0);
  write_text(file, x, y, anchor, text);
}

static void write_grid_line(tw_file *file, double x1, double y1, double x2, double y2) {
  tw_file_printf(file, "<path class=\"grid\" d=\"M%.1f %.1fL%.1f %.1f\"/>", x1, y1, x2, y2);
}

static void write_circle(tw_file *file, const char *class, double x, double radius) {
  tw_file_printf(file, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%d\" r=\"%.1f\"/>", class, x, MIDDLE_Y, radius);
}

/* ---- Axes ---- */

static void write_tick(tw_file *file, tw_axis_side side, double at, double across, double pixel, const char *format,
                       double value) {
  const double outer = at + (side == TW_LEFT ? -4 : 4);
  if (side == TW_BELOW) {
    write_grid_line(file, pixel, outer, pixel, across);
    write_number(file, pixel, at + 13, "middle", format, value);
  } else {
    write_grid_line(file, outer, pixel, across, pixel);
    write_number(file, side == TW_LEFT ? at - 7 : at + 7, pixel, side == TW_LEFT ? "end" : "start", format, value);
  }
}

static void write_axis_name(tw_file *file, const tw_axis *axis, const char *name, const char *unit, tw_axis_side side,
                            double at) {
  char text[128];
  snprintf(text, sizeof text, *unit ? "%s (%s)" : "%s%s", name, unit);
  const double middle = (axis->start + axis->end) / 2;
  if (side == TW_BELOW) {
    write_text(file, middle, at + 33, "middle", text);
    return;
  }
  tw_file_printf(file, "<g transform=\"translate(%.1f %.1f)rotate(-90)\">", at + (side == TW_LEFT ? -70 : 56), middle);
  write_text(file, 0, 0, "middle", text);
  tw_file_printf(file, "</g>");
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double least) {
  const double power = pow(10, floor(log10(least))), part = least / power;
  return power * (part <= 1 ? 1 : part <= 2 ? 2 : part <= 5 ? 5 : 10);
}

void tw_axis_write(tw_file *file, const tw_axis *axis, const tw_quantity_name *quantity, tw_axis_side side, double at,
                   double across) {
  const tw_scale scale = tw_scale_for(quantity, fmax(fabs(axis->low), fabs(axis->high)));
  const double ticks = fmax(1.5, fabs(axis->end - axis->start) / (side == TW_BELOW ? 50 : 32));
  const double step = round_step((axis->high - axis->low) / ticks), first = ceil(axis->low / step - 1e-9);
  for (int i = 0; i <= ticks && (first + i) * step <= axis->high + 1e-9 * step; i++)
    write_tick(file, side, at, across, tw_axis_pixel(axis, (first + i) * step), "%.9g",
               (first + i) * step / scale.factor);
  write_axis_name(file, axis, quantity->name, scale.unit, side, at);
}

static void write_decades(tw_file *file, const tw_axis *axis, const tw_quantity_name *quantity) {
  const int step = (int)ceil((axis->high - axis->low) / 8);
  for (int power = (int)axis->high; power >= axis->low; power -= step)
    write_tick(file, TW_LEFT, LEFT, RIGHT, tw_axis_pixel(axis, power), power ? "1e%g" : "%g", power ? power : 1);
  write_axis_name(file, axis, quantity->name, quantity->unit, TW_LEFT, LEFT);
}

/* ---- Frames ---- */

typedef struct {
  const tw_chart *chart;
  tw_axis x, y; /* on a polar chart, y goes from the centre to the rim */
} frame;

static bool is_logarithmic(const tw_chart *chart) { return chart->style == TW_LOGARITHMIC || chart->style == TW_STEMS; }
static bool is_polar(const tw_chart *chart) { return chart->style == TW_POLAR || chart->style == TW_POLAR_UP; }
static double height_of(const tw_chart *chart, double y) { return is_logarithmic(chart) ? log10(y) : y; }

static void cover(tw_axis *axis, double value) {
  axis->low = fmin(axis->low, value);
  axis->high = fmax(axis->high, value);
}

/* Differences that only rounding makes are not magnified. */
static void widen(tw_axis *axis, double margin) {
  if (!(axis->low <= axis->high)) axis->low = axis->high = 0;
  const double size = fmax(fabs(axis->low), fabs(axis->high)), span = axis->high - axis->low;
  const double added = size < 1e-290 ? 1 : span < 1e-4 * size ? 1e-4 * size : margin * span;
  axis->low -= added;
  axis->high += added;
}

static frame fit_frame(const tw_chart *chart) {
  frame self = {chart, {INFINITY, -INFINITY, LEFT, RIGHT}, {INFINITY, -INFINITY, BOTTOM, TOP}};
  for (const tw_series *series = chart->series; series < chart->series + chart->count; series++)
    for (int i = 0; i < series->count; i++) {
      cover(&self.x, series->point[i][0]);
      if (isfinite(height_of(chart, series->point[i][1]))) cover(&self.y, height_of(chart, series->point[i][1]));
    }
  for (int end = 0; end < 2 && chart->x_span[1] > chart->x_span[0]; end++) cover(&self.x, chart->x_span[end]);
  widen(&self.x, 0);
  if (chart->style == TW_DECIBELS) self.y.low = fmax(self.y.low, self.y.high - DECIBEL_RANGE);
  widen(&self.y, is_polar(chart) ? 0 : 0.04);
  if (is_logarithmic(chart)) {
    self.y.high = ceil(self.y.high);
    self.y.low = fmax(floor(self.y.low - (chart->style == TW_STEMS ? 0.3 : 0)), self.y.high - DECADES);
  }
  if (is_polar(chart))
    self.y = (tw_axis){5 * ceil(self.y.high / 5) - POLAR_RANGE, 5 * ceil(self.y.high / 5), 0, RADIUS};
  if (chart->style == TW_SMITH) {
    self.x = (tw_axis){-1, 1, MIDDLE_X - RADIUS, MIDDLE_X + RADIUS};
    self.y = (tw_axis){-1, 1, MIDDLE_Y + RADIUS, MIDDLE_Y - RADIUS};
  }
  return self;
}

static void turn(const tw_chart *chart, double degrees, double radius, double pixel[2]) {
  const double angle = (chart->style == TW_POLAR ? degrees : 90 - degrees) * (M_PI / 180);
  pixel[0] = MIDDLE_X + radius * cos(angle);
  pixel[1] = MIDDLE_Y - radius * sin(angle);
}

/* False at a break in the curve. What lies below the frame is drawn on its floor. */
static bool place(const frame *self, const double point[2], double pixel[2]) {
  if (isnan(point[1])) return false;
  const double height =
      tw_axis_pixel(&self->y, fmin(fmax(height_of(self->chart, point[1]), self->y.low), self->y.high));
  pixel[0] = tw_axis_pixel(&self->x, point[0]);
  pixel[1] = height;
  if (is_polar(self->chart)) turn(self->chart, point[0], height, pixel);
  return true;
}

static void write_box(tw_file *file, const frame *self) {
  tw_axis_write(file, &self->x, &self->chart->x, TW_BELOW, BOTTOM, TOP);
  if (is_logarithmic(self->chart))
    write_decades(file, &self->y, &self->chart->y);
  else
    tw_axis_write(file, &self->y, &self->chart->y, TW_LEFT, LEFT, RIGHT);
  tw_file_printf(file, "<path class=\"frame\" d=\"M%d %dH%dV%dH%dz\"/>", LEFT, TOP, RIGHT, BOTTOM, LEFT);
}

static void write_polar_grid(tw_file *file, const frame *self) {
  const tw_chart *chart = self->chart;
  double pixel[2];
  for (int degrees = 0; degrees < 360; degrees += 30) {
    turn(chart, degrees, RADIUS, pixel);
    write_grid_line(file, MIDDLE_X, MIDDLE_Y, pixel[0], pixel[1]);
    turn(chart, degrees, RADIUS + 16, pixel);
    write_number(file, pixel[0], pixel[1], "middle", "%g°",
                 chart->style == TW_POLAR_UP && degrees > 180 ? 360 - degrees : degrees);
  }
  for (int below = 0; below < POLAR_RANGE; below += 10) {
    const double radius = tw_axis_pixel(&self->y, self->y.high - below);
    write_circle(file, below ? "grid" : "frame", MIDDLE_X, radius);
    turn(chart, chart->style == TW_POLAR ? 75 : 15, radius - 9, pixel);
    write_number(file, pixel[0], pixel[1], "middle", "%g", self->y.high - below);
  }
  char text[128];
  snprintf(text, sizeof text, "%s (%s)", chart->y.name, chart->y.unit);
  write_text(file, 4, TOP, "start", text);
  write_text(file, WIDTH - 4, TOP, "end", chart->x.name);
}

/* The circles of constant resistance and the arcs of constant reactance, for z = (1 + s) / (1 - s). */
static void write_smith_grid(tw_file *file) {
  static const double values[] = {0.2, 0.5, 1, 2, 5};
  write_grid_line(file, MIDDLE_X - RADIUS, MIDDLE_Y, MIDDLE_X + RADIUS, MIDDLE_Y);
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    const double z = values[i], real = (z * z - 1) / (z * z + 1), imaginary = 2 * z / (z * z + 1);
    write_circle(file, "grid", MIDDLE_X + RADIUS * z / (1 + z), RADIUS / (1 + z));
    write_number(file, MIDDLE_X + RADIUS * (z - 1) / (z + 1) - 2, MIDDLE_Y - 7, "end", "%g", z);
    for (int up = -1; up <= 1; up += 2) {
      tw_file_printf(file, "<path class=\"grid\" d=\"M%d %dA%.1f %.1f 0 0 %d %.1f %.1f\"/>", MIDDLE_X + RADIUS,
                     MIDDLE_Y, RADIUS / z, RADIUS / z, up > 0, MIDDLE_X + RADIUS * real,
                     MIDDLE_Y - up * RADIUS * imaginary);
      write_number(file, MIDDLE_X + (RADIUS + 20) * real, MIDDLE_Y - up * (RADIUS + 12) * imaginary, "middle", "%+gj",
                   up * z);
    }
  }
  write_circle(file, "frame", MIDDLE_X, RADIUS);
}

/* ---- Curves ---- */

static void write_curve(tw_file *file, const frame *self, const tw_series *series, const char *colour) {
  const bool stems = self->chart->style == TW_STEMS;
  const int marked = stems || series->count <= MOST_MARKED ? series->count : self->chart->style == TW_SMITH;
  double pixel[2] = {0};
  bool drawing = false;
  tw_file_printf(file, "<path class=\"curve\" stroke=\"%s\" d=\"", colour);
  for (int i = 0; i < series->count; i++) {
    const bool placed = place(self, series->point[i], pixel);
    if (placed) tw_file_printf(file, "%c%.1f %.1f", drawing && !stems ? 'L' : 'M', pixel[0], pixel[1]);
    if (placed && stems) tw_file_printf(file, "V%d", BOTTOM);
    drawing = placed;
  }
  tw_file_printf(file, "\"/>");
  for (int i = 0; i < marked; i++)
    if (place(self, series->point[i], pixel))
      tw_file_printf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\" fill=\"%s\"/>", pixel[0], pixel[1], colour);
}

void tw_chart_write(tw_file *file, const tw_chart *chart) {
  const frame self = fit_frame(chart);
  tw_file_printf(file, "<figure>");
  tw_html_element(file, "figcaption", chart->title);
  tw_file_printf(file, "<svg role=\"img\" width=\"%d\" viewBox=\"0 0 %d %d\">", WIDTH, WIDTH, HEIGHT);
  if (chart->style == TW_SMITH)
    write_smith_grid(file);
  else if (is_polar(chart))
    write_polar_grid(file, &self);
  else
    write_box(file, &self);
  for (int i = TW_MOST_SERIES - 1; i >= 0; i--)
    if (chart->series[i].count) write_curve(file, &self, &chart->series[i], colours[i]);
  tw_file_printf(file, "</svg><p class=\"legend\">");
  for (int i = 0; i < chart->count; i++) {
    if (!chart->series[i].count || !*chart->series[i].label) continue;
    tw_file_printf(file, "<i style=\"background:%s\"></i>", colours[i]);
    tw_file_write_escaped(file, chart->series[i].label);
  }
  tw_file_printf(file, "</p></figure>\n");
}
