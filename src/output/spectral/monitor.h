/* The phasors of the fields in some elements or on some sides, for an output. They are divided by the source's
 * spectrum, and are in the light units of physics/filter.h: E is in the case's unit, and H is multiplied by Z0. */
#ifndef TW_OUTPUT_SPECTRAL_MONITOR_H
#define TW_OUTPUT_SPECTRAL_MONITOR_H

#include "output/kind.h"
#include "solver/spectra.h"

/* The output's pool owns it. */
typedef struct tw_monitor {
  struct tw_monitor *next; /* of the same output */
  const tw_scene *scene;
  bool on_faces;
  int64_t count;
  const int64_t *item;
  tw_case_numbers frequencies;
  int values; /* of an item at one frequency */
  tw_spectra *spectra;
} tw_monitor;

/* Fails with a sentence whose subject is the output's type. */
#define TW_REFUSE_OUTPUT(output, format, ...)                                                                          \
  TW_FAIL((output)->scene->context, TW_BAD_INPUT, "%s: %s " format, (output)->request->place,                          \
          tw_output_type_names[(output)->request->type], __VA_ARGS__)

/* The output's own frequencies, or else the band's. */
tw_case_numbers tw_output_frequencies(const tw_output *output);

/* Adds a monitor at the output's frequencies. The items are as tw_spectra_create's, and must outlive it. Over all ranks
 * they must be the same ones whatever the ranks. Collective. */
tw_status tw_monitor_create(tw_output *output, bool on_faces, const int64_t *items, int64_t count,
                            tw_monitor **monitor);
/* Sets values[count][monitor.values] at the frequency of that index, in the layout of tw_spectra_read. */
tw_status tw_monitor_read(const tw_monitor *monitor, int frequency, int64_t first, int64_t count,
                          double complex *values);

/* What makes an integral of E x H over the mesh's faces a power in the case's unit: 1 / Z0 and the unit of area. */
double tw_power_unit(const tw_scene *scene);

/* Writes a row of the output's table: the frequency, then the values. */
void tw_write_row(tw_output *output, double frequency, const double *values, int count);

/* tw_spectra_complete for each of the output's monitors. */
tw_status tw_monitors_complete(tw_output *output);

/* A kind's `loudness` and `keep`, over all the output's monitors. */
tw_status tw_monitors_loudness(tw_output *output, double *loudness);
tw_status tw_monitors_keep(tw_output *output, tw_archive *archive);

#endif
