/* The charts of a far field: cuts at a few frequencies, and the strongest direction's value at all. */
#include "report/plots.h"

#include <math.h>

enum { FREQUENCY, THETA, PHI };
enum { MOST_FREQUENCIES = 4, MOST_CUTS = 4, LEAST_ANGLES = 4 };

typedef struct {
  tw_plotter *plotter;
  int column;            /* of the rcs or the directivity; gains follow it */
  tw_quantity_name name; /* of that, in decibels */
  int64_t thetas, phis, frequencies, telling;
  double (*row)[3]; /* of one frequency: [theta][phi], with the value in place of the frequency */
} pattern;

/* A list may hold a value twice, so the counts are the case's where it has them. */
static void count_rows(pattern *self) {
  const tw_case_output *request = self->plotter->request;
  tw_table *table = &self->plotter->table;
  int64_t rows = 0, at_first_theta = 0;
  double theta = NAN;
  for (; tw_table_next(table); rows++) {
    if (rows == 0) theta = tw_table_number(table, THETA);
    if (at_first_theta == rows && tw_table_number(table, THETA) == theta) at_first_theta++;
  }
  self->frequencies =
      request->frequencies.count ? request->frequencies.count : self->plotter->scene->problem->band.count;
  rows /= self->frequencies;
  self->phis = request->phi.count      ? request->phi.count
               : request->theta.count  ? rows / request->theta.count
               : at_first_theta < rows ? at_first_theta
                                       : rows;
  self->thetas = self->phis ? rows / self->phis : 0;
}

/* With gains, the telling frequency is that of the greatest realized one, and else the middle one. */
static tw_status plot_peaks(pattern *self) {
  tw_table *table = &self->plotter->table;
  const int64_t directions = self->thetas * self->phis;
  tw_chart *chart;
  TW_TRY(tw_new_spectrum(self->plotter, directions > 1 ? "The greatest over the directions" : "In the one direction",
                         TW_DECIBELS, self->name, &chart));
  chart->count = table->columns - self->column;
  if (chart->count > 1) chart->y.name = "gain";
  self->telling = self->frequencies / 2;
  double best = 0;
  tw_table_rewind(table);
  for (int64_t f = 0; f < self->frequencies; f++) {
    double peak[TW_MOST_SERIES] = {0};
    for (int64_t d = 0; d < directions && tw_table_next(table); d++)
      for (int i = 0; i < chart->count; i++) peak[i] = fmax(peak[i], tw_table_number(table, self->column + i));
    for (int i = 0; i < chart->count; i++)
      tw_series_add(&chart->series[i], tw_spectrum_x(self->plotter, tw_table_number(table, FREQUENCY)),
                    10 * log10(peak[i]));
    if (chart->count > 1 && peak[chart->count - 1] > best) {
      best = peak[chart->count - 1];
      self->telling = f;
    }
  }
  for (int i = 0; i < chart->count; i++)
    snprintf(chart->series[i].label, sizeof chart->series[i].label, "%s",
             tw_table_cell(table->header, self->column + i).text);
  if (self->frequencies > 1 || (self->thetas < LEAST_ANGLES && self->phis < LEAST_ANGLES))
    tw_chart_write(self->plotter->file, chart);
  return TW_OK;
}

static double turned(double degrees, double period) { return degrees - period * floor(degrees / period); }

/* phi and phi + 180 make one plane. Of many planes, those at multiples of 45 degrees come first. */
static void add_planes(const pattern *self, tw_chart *chart) {
  double plane[MOST_CUTS];
  for (int64_t pass = 0; pass < 2 && !chart->count; pass++)
    for (int64_t p = 0; p < self->phis; p++) {
      const double phi = self->row[p][PHI];
      if (pass == 0 && self->phis > (int64_t)2 * MOST_CUTS && turned(phi, 45) != 0) continue;
      int i = 0;
      while (i < chart->count && turned(phi - plane[i], 180) != 0) i++;
      if (i == MOST_CUTS) continue;
      tw_series *series = &chart->series[i];
      if (i == chart->count)
        snprintf(series->label, sizeof series->label, "φ = %g° (right)", plane[chart->count++] = phi);
      const int way = turned(phi - plane[i], 360) == 0 ? 1 : -1;
      for (int64_t t = 0; t < self->thetas; t++)
        tw_series_add(series, way * self->row[t * self->phis + p][THETA], self->row[t * self->phis + p][0]);
      tw_series_add(series, 0, NAN);
    }
}

/* Of many cones, only the one nearest to the plane xy. A whole turn is closed. */
static void add_cones(const pattern *self, tw_chart *chart) {
  int64_t nearest = 0;
  for (int64_t t = 0; t < self->thetas; t++)
    if (fabs(self->row[t * self->phis][THETA] - 90) < fabs(self->row[nearest * self->phis][THETA] - 90)) nearest = t;
  for (int64_t t = 0; t < self->thetas; t++) {
    if (self->thetas > MOST_CUTS && t != nearest) continue;
    double(*row)[3] = self->row + t * self->phis;
    tw_series *series = &chart->series[chart->count++];
    if (self->plotter->scene->mesh->dimension == 3)
      snprintf(series->label, sizeof series->label, "θ = %g°", row[0][THETA]);
    const bool closes = fabs(row[self->phis - 1][PHI] + row[1][PHI] - 2 * row[0][PHI] - 360) < 1e-6;
    for (int64_t p = 0; p < self->phis + closes; p++)
      tw_series_add(series, row[p % self->phis][PHI], row[p % self->phis][0]);
  }
}

static tw_status plot_cut(const pattern *self, double frequency, bool in_theta) {
  tw_chart *chart;
  TW_TRY(tw_new_spectrum(self->plotter, "", in_theta ? TW_POLAR_UP : TW_POLAR, self->name, &chart));
  snprintf(chart->title, sizeof chart->title, "Pattern at the %s %s", chart->x.name,
           tw_amount_of(&chart->x, tw_spectrum_x(self->plotter, frequency)).text);
  chart->x.name = in_theta ? "θ, from z" : "φ, from x";
  (in_theta ? add_planes : add_cones)(self, chart);
  tw_chart_write(self->plotter->file, chart);
  return TW_OK;
}

tw_status tw_plot_patterns(tw_plotter *plotter) {
  tw_table *table = &plotter->table;
  pattern self = {
      .plotter = plotter, .column = tw_table_column(table, "rcs"), .name = tw_echo_decibels(plotter->scene)};
  if (self.column < 0) {
    self.column = tw_table_column(table, "directivity");
    self.name = (tw_quantity_name){"directivity", plotter->scene->mesh->dimension == 3 ? "dBi" : "dB", false};
  }
  count_rows(&self);
  TW_TRY(plot_peaks(&self));
  TW_NEW(&plotter->pool, self.row, self.thetas * self.phis);
  tw_table_rewind(table);
  for (int64_t f = 0; f < self.frequencies; f++) {
    const bool shown = self.frequencies <= MOST_FREQUENCIES || f == self.telling;
    for (int64_t d = 0; d < self.thetas * self.phis && tw_table_next(table); d++)
      for (int c = 0; shown && c < 3; c++)
        self.row[d][c] = c ? tw_table_number(table, c) : 10 * log10(tw_table_number(table, self.column));
    if (shown && self.thetas >= LEAST_ANGLES) TW_TRY(plot_cut(&self, tw_table_number(table, FREQUENCY), true));
    if (shown && self.phis > (self.thetas >= LEAST_ANGLES ? 2 * MOST_CUTS : LEAST_ANGLES - 1))
      TW_TRY(plot_cut(&self, tw_table_number(table, FREQUENCY), false));
  }
  return TW_OK;
}
