#include "report/plots.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PROBES = 4, MOST_ROWS = 500 };

static tw_status new_chart(tw_plotter *plotter, const char *title, tw_chart_style style, tw_quantity_name x,
                           tw_quantity_name y, tw_chart **chart) {
  TW_NEW(&plotter->pool, *chart, 1);
  snprintf((*chart)->title, sizeof(*chart)->title, "%s", title);
  (*chart)->style = style;
  (*chart)->x = x;
  (*chart)->y = y;
  return TW_OK;
}

tw_status tw_new_spectrum(tw_plotter *plotter, const char *title, tw_chart_style style, tw_quantity_name y,
                          tw_chart **chart) {
  const tw_case *problem = plotter->scene->problem;
  return new_chart(plotter, title, style,
                   problem->band.in_wavelengths ? tw_measured(problem, "vacuum wavelength", "m")
                                                : tw_measured(problem, "frequency", "Hz"),
                   y, chart);
}

double tw_spectrum_x(const tw_plotter *plotter, double frequency) {
  const tw_case *problem = plotter->scene->problem;
  return problem->band.in_wavelengths ? problem->units.light_speed / frequency : frequency;
}

tw_quantity_name tw_echo_decibels(const tw_scene *scene) {
  const bool si = scene->problem->units.si;
  return scene->mesh->dimension == 2 ? (tw_quantity_name){"echo width", si ? "dB over 1 m" : "dB", false}
                                     : (tw_quantity_name){"radar cross section", si ? "dBsm" : "dB", false};
}

static void name_series(const tw_plotter *plotter, tw_series *series, int column) {
  snprintf(series->label, sizeof series->label, "%s", tw_table_cell(plotter->table.header, column).text);
}

/* Draws the named columns, which NULL ends, times a factor, against the first column. */
static void draw_columns(tw_plotter *plotter, tw_chart *chart, const char *const *names, double factor) {
  tw_table *table = &plotter->table;
  int column[TW_MOST_SERIES] = {0};
  for (; names[chart->count]; chart->count++)
    name_series(plotter, &chart->series[chart->count],
                column[chart->count] = tw_table_column(table, names[chart->count]));
  for (tw_table_rewind(table); tw_table_next(table);)
    for (int i = 0; i < chart->count; i++) {
      const double y = factor * tw_table_number(table, column[i]);
      tw_series_add(&chart->series[i], tw_spectrum_x(plotter, tw_table_number(table, 0)),
                    chart->style == TW_DECIBELS ? 10 * log10(y) : y);
    }
  tw_chart_write(plotter->file, chart);
}

static void write_row(tw_plotter *plotter, const char *line, const char *tag) {
  tw_file_printf(plotter->file, "<tr>");
  for (int column = 0; column < plotter->table.columns; column++) {
    tw_cell cell = tw_table_cell(line, column);
    char *end;
    const double number = strtod(cell.text, &end);
    if (end != cell.text && !*end) snprintf(cell.text, sizeof cell.text, "%.*g", column ? 5 : 9, number);
    tw_html_element(plotter->file, tag, cell.text);
  }
  tw_file_printf(plotter->file, "</tr>\n");
}

static tw_status list_rows(tw_plotter *plotter) {
  int64_t rows = 0;
  tw_file_printf(plotter->file, "<table class=\"numbers\">");
  write_row(plotter, plotter->table.header, "th");
  for (tw_table_rewind(&plotter->table); tw_table_next(&plotter->table);)
    if (rows++ < MOST_ROWS) write_row(plotter, plotter->table.row, "td");
  tw_file_printf(plotter->file, "</table>\n");
  if (rows > MOST_ROWS)
    tw_file_printf(plotter->file, "<p>These are the first %d of %lld rows.</p>", MOST_ROWS, (long long)rows);
  return TW_OK;
}

/* ---- In time ---- */

static void drop_zero_curves(tw_chart *chart) {
  for (tw_series *series = chart->series; series < chart->series + chart->count; series++) {
    int i = 0;
    while (i < series->count && series->point[i][1] == 0) i++;
    if (i == series->count) series->count = 0;
  }
}

/* Of a phasor, its size. */
static double probed_field(tw_table *table, int field, bool phasors) {
  enum { FIELDS = 2 };
  if (!phasors) return tw_table_number(table, FIELDS + field);
  return hypot(tw_table_number(table, FIELDS + 2 * field), tw_table_number(table, FIELDS + 2 * field + 1));
}

static tw_status plot_probe(tw_plotter *plotter) {
  const tw_case *problem = plotter->scene->problem;
  const tw_case_output *request = plotter->request;
  const int points = request->point_count < MOST_PROBES ? (int)request->point_count : MOST_PROBES;
  const bool phasors = request->frequencies.count;
  tw_chart *chart[2 * MOST_PROBES] = {0}; /* E and H of each point */
  for (int i = 0; i < 2 * points; i++) {
    char title[128];
    snprintf(title, sizeof title, "%c at point %d, %s", "EH"[i % 2], i / 2,
             tw_point_text(plotter->scene->mesh->dimension, request->at[i / 2]).text);
    const tw_quantity_name field =
        i % 2 ? tw_measured(problem, phasors ? "|H|" : "H", "A/m") : tw_measured(problem, phasors ? "|E|" : "E", "V/m");
    TW_TRY(phasors ? tw_new_spectrum(plotter, title, TW_LINES, field, &chart[i])
                   : new_chart(plotter, title, TW_LINES, tw_measured(problem, "time", "s"), field, &chart[i]));
    for (tw_chart *made = chart[i]; made->count < 3; made->count++)
      snprintf(made->series[made->count].label, sizeof made->series->label, "%c%c", "eh"[i % 2], 'x' + made->count);
  }
  for (int64_t row = 0; tw_table_next(&plotter->table); row++) {
    const int64_t point = row % request->point_count;
    if (point >= points) continue;
    const double first = tw_table_number(&plotter->table, 0);
    for (int field = 0; field < TW_FIELD_COUNT; field++)
      tw_series_add(&chart[2 * point + field / 3]->series[field % 3], phasors ? tw_spectrum_x(plotter, first) : first,
                    probed_field(&plotter->table, field, phasors));
  }
  for (int i = 0; i < 2 * points; i++) {
    drop_zero_curves(chart[i]);
    tw_chart_write(plotter->file, chart[i]);
  }
  if (points < request->point_count)
    tw_file_printf(plotter->file, "<p>These are the first %d of %lld points.</p>", points,
                   (long long)request->point_count);
  return TW_OK;
}

static tw_status plot_energy(tw_plotter *plotter) {
  const tw_case *problem = plotter->scene->problem;
  tw_chart *chart;
  TW_TRY(new_chart(plotter, "Energy in the mesh", TW_LINES, tw_measured(problem, "time", "s"),
                   tw_measured(problem, "energy", plotter->scene->mesh->dimension == 2 ? "J/m" : "J"), &chart));
  chart->count = 1;
  double peak = 0, last = 0;
  while (tw_table_next(&plotter->table)) {
    peak = fmax(peak, last = tw_table_number(&plotter->table, 1));
    tw_series_add(chart->series, tw_table_number(&plotter->table, 0), last);
  }
  if (last < 0.01 * peak) chart->style = TW_LOGARITHMIC;
  tw_chart_write(plotter->file, chart);
  return TW_OK;
}

/* ---- In frequency ---- */

static tw_status plot_resonances(tw_plotter *plotter) {
  const tw_case_band *band = &plotter->scene->problem->band;
  const double ends[] = {tw_spectrum_x(plotter, band->least), tw_spectrum_x(plotter, band->most)};
  static const char *const columns[][2] = {{"amplitude", NULL}, {"q", NULL}};
  for (int i = 0; i < 2; i++) {
    tw_chart *chart;
    TW_TRY(tw_new_spectrum(plotter, i ? "Q of each mode" : "Amplitude of each mode", TW_STEMS,
                           (tw_quantity_name){i ? "Q" : "amplitude", "", false}, &chart));
    memcpy(chart->x_span, (double[]){fmin(ends[0], ends[1]), fmax(ends[0], ends[1])}, sizeof ends);
    draw_columns(plotter, chart, columns[i], 1);
  }
  return list_rows(plotter);
}

static tw_status plot_cross_sections(tw_plotter *plotter) {
  const tw_units *units = &plotter->scene->problem->units;
  const int power = plotter->scene->mesh->dimension - 1;
  char unit[16];
  snprintf(unit, sizeof unit, "%s%s", units->length_name, units->si && power == 2 ? "²" : "");
  tw_chart *chart;
  TW_TRY(
      tw_new_spectrum(plotter, "Cross sections", TW_LINES, (tw_quantity_name){"cross section", unit, false}, &chart));
  draw_columns(plotter, chart, (const char *const[]){"scattering", "absorption", "extinction", NULL},
               pow(units->length, -power));
  TW_TRY(tw_new_spectrum(plotter, "Backscatter", TW_DECIBELS, tw_echo_decibels(plotter->scene), &chart));
  draw_columns(plotter, chart, (const char *const[]){"backscatter", NULL}, 1);
  return TW_OK;
}

static tw_status plot_flux(tw_plotter *plotter) {
  const tw_scene *scene = plotter->scene;
  tw_chart *chart;
  TW_TRY(tw_new_spectrum(plotter, "Mean power", TW_LINES,
                         tw_measured(scene->problem, "power", scene->mesh->dimension == 2 ? "W/m" : "W"), &chart));
  draw_columns(plotter, chart, (const char *const[]){"power", NULL}, 1);
  return TW_OK;
}

static tw_status plot_transmission(tw_plotter *plotter) {
  for (int in_decibels = 0; in_decibels < 2; in_decibels++) {
    tw_chart *chart;
    TW_TRY(tw_new_spectrum(plotter, "Shares of the incident power", in_decibels ? TW_DECIBELS : TW_LINES,
                           (tw_quantity_name){"share", in_decibels ? "dB" : "", false}, &chart));
    draw_columns(plotter, chart,
                 (const char *const[]){"reflectance", "transmittance", in_decibels ? NULL : "absorptance", NULL}, 1);
  }
  return TW_OK;
}

/* Adds the parameter of that index to a chart. The table has exp(-iwt), so a Smith chart takes the conjugate. */
static void add_parameter(tw_plotter *plotter, tw_chart *chart, int index) {
  tw_table *table = &plotter->table;
  tw_series *series = &chart->series[chart->count++];
  name_series(plotter, series, 1 + 2 * index);
  series->label[0] = 'S';
  series->label[strlen(series->label) - strlen("_re")] = 0;
  for (tw_table_rewind(table); tw_table_next(table);) {
    const double real = tw_table_number(table, 1 + 2 * index), imaginary = tw_table_number(table, 2 + 2 * index);
    if (chart->style == TW_SMITH)
      tw_series_add(series, real, -imaginary);
    else
      tw_series_add(series, tw_spectrum_x(plotter, tw_table_number(table, 0)), 20 * log10(hypot(real, imaginary)));
  }
}

static tw_status plot_s_parameters(tw_plotter *plotter) {
  const int ports = plotter->scene->problem->port_count, shown = ports < TW_MOST_SERIES ? ports : TW_MOST_SERIES;
  tw_chart *chart;
  for (int driven = 0; driven < shown; driven++) {
    char title[48];
    snprintf(title, sizeof title, "Port %d driven", driven + 1);
    TW_TRY(tw_new_spectrum(plotter, title, TW_DECIBELS, (tw_quantity_name){"magnitude", "dB", false}, &chart));
    for (int port = 0; port < shown; port++) add_parameter(plotter, chart, driven * ports + port);
    tw_chart_write(plotter->file, chart);
  }
  TW_TRY(new_chart(plotter, "Reflections, from the lowest frequency (dot)", TW_SMITH, (tw_quantity_name){0},
                   (tw_quantity_name){0}, &chart));
  for (int port = 0; port < shown; port++) add_parameter(plotter, chart, port * (ports + 1));
  tw_chart_write(plotter->file, chart);
  if (shown < ports) tw_file_printf(plotter->file, "<p>These are the first %d of %d ports.</p>", shown, ports);
  return TW_OK;
}

/* ---- Sections ---- */

static tw_status mention_snapshots(tw_plotter *plotter) {
  tw_file_printf(plotter->file, "<p>The whole field %s, for ParaView.</p>",
                 plotter->request->frequencies.count ? "as phasors" : "in time");
  return TW_OK;
}

static tw_status (*const plots[])(tw_plotter *) = {
    [TW_PROBE] = plot_probe,
    [TW_ENERGY] = plot_energy,
    [TW_ERROR] = list_rows,
    [TW_FIELDS] = mention_snapshots,
    [TW_RESONANCES] = plot_resonances,
    [TW_CROSS_SECTIONS] = plot_cross_sections,
    [TW_FAR_FIELD] = tw_plot_patterns,
    [TW_FLUX] = plot_flux,
    [TW_TRANSMISSION] = plot_transmission,
    [TW_S_PARAMETERS] = plot_s_parameters,
};

tw_status tw_plot_output(tw_file *file, const tw_scene *scene, const tw_case_output *request, const char *folder) {
  tw_plotter plotter = {file, scene, request, .pool = {.context = scene->context}};
  const char *name = tw_pool_printf(&plotter.pool, "%s.%s", request->name, request->type == TW_FIELDS ? "pvd" : "csv");
  if (!name) return TW_NO_MEMORY;
  tw_status status = TW_OK;
  if (tw_table_open(folder, name, &plotter.table)) {
    tw_file_printf(file, "<section><h2>");
    tw_file_write_escaped(file, request->name);
    tw_file_write_escaped(file, " ");
    tw_html_element(file, "small", name);
    tw_file_printf(file, "</h2>\n");
    status = plots[request->type](&plotter);
    tw_file_printf(file, "</section>\n");
  }
  tw_table_close(&plotter.table);
  tw_pool_free(&plotter.pool);
  return status;
}
