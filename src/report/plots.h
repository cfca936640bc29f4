/* The charts of each type of output, drawn from the table that it has written. */
#ifndef TW_REPORT_PLOTS_H
#define TW_REPORT_PLOTS_H

#include "output/scene.h"
#include "report/chart.h"
#include "report/table.h"

typedef struct {
  tw_file *file;
  const tw_scene *scene;
  const tw_case_output *request;
  tw_table table;
  tw_pool pool; /* lasts while the output is drawn */
} tw_plotter;

/* Writes an output's section of the page, unless the folder lacks its files. */
tw_status tw_plot_output(tw_file *file, const tw_scene *scene, const tw_case_output *request, const char *folder);

/* A chart against frequency, or against wavelength if the band was given so. The plotter owns it. */
tw_status tw_new_spectrum(tw_plotter *plotter, const char *title, tw_chart_style style, tw_quantity_name y,
                          tw_chart **chart);
double tw_spectrum_x(const tw_plotter *plotter, double frequency);

/* Of a radar cross section, or in 2D an echo width. */
tw_quantity_name tw_echo_decibels(const tw_scene *scene);

tw_status tw_plot_patterns(tw_plotter *plotter);

#endif
