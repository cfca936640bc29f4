/* What a kind of output supplies. Each has one file here, and one row in the table in outputs.c. All its functions are
 * collective. */
#ifndef TW_OUTPUT_KIND_H
#define TW_OUTPUT_KIND_H

#include "output/archive.h"
#include "output/folder.h"
#include "output/hearing.h"
#include "output/schedule.h"

typedef struct tw_output tw_output;

typedef struct {
  /* Of the output's main file. Header and footer may be NULL: a kind that is recorded only at the end can write all of
   * the file then, and others into `folder` on rank 0. */
  const char *extension, *header, *footer;
  /* Without `every`, records are so many steps apart: a result of tw_stride_within. May be NULL, to record only the end
   * time. */
  double (*stride)(const tw_output *output);
  /* A transform over all time, which is right only once the fields have decayed. It needs `loudness`. */
  bool spectral;
  /* Before the fields exist: checks the request, and makes the state. May be NULL. */
  tw_status (*prepare)(tw_output *output);
  /* The name of the file that a record writes besides the main one, or NULL if memory is exhausted. May be NULL. */
  char *(*record_file)(const tw_output *output, tw_pool *pool, int64_t index);
  /* Adds the names of the files that the last record writes besides the main one. May be NULL. */
  tw_status (*name_files)(const tw_output *output, tw_pool *pool, tw_file_names *names);
  /* Makes the output a monitor for `time.decay`: its greatest squared field since the last call, in any fixed unit, and
   * the same on all ranks. The run calls it a few times in a period. May be NULL. */
  tw_status (*loudness)(tw_output *output, double *loudness);
  /* For a kind that converges: the time until which it wants the run to go on at least, or 0. May be NULL. */
  tw_status (*time_wanted)(tw_output *output, double *time);
  /* Where the solver cannot look ahead of a step, an instant between two is announced here at the step before it, and
   * recorded at the step after it, ahead of any checkpoint. May be NULL if instants fall on steps. */
  tw_status (*approach)(tw_output *output, const tw_instant *instant);
  bool interpolates; /* then it never looks ahead */
  tw_status (*record)(tw_output *output, const tw_instant *instant);
  /* Passes all that the state carries from one step to the next through the archive, which saves or restores it. The
   * step may differ after a restart. Never NULL: a kind that carries nothing says so with tw_keep_nothing. */
  tw_status (*keep)(tw_output *output, tw_archive *archive);
} tw_output_kind;

struct tw_output {
  const tw_output_kind *kind;
  const tw_case_output *request;
  tw_scene *scene;
  tw_pool *pool; /* owns the state */
  void *state;
  struct tw_monitor *monitors; /* of a spectral kind */
  int64_t rows_per_record; /* 1 unless `prepare` says otherwise; 0 if records only gather what the last one writes */
  tw_schedule schedule;
  int64_t next_instant;
  int64_t due_step; /* INT64_MAX once all is recorded */
  tw_hearing hearing;
  bool cut_short; /* at a spectral kind's last record: its fields have not decayed, and the user has been warned */
  bool rings;     /* likewise: they have, but enough is left to complete the spectrum with */
  const char *folder, *file_name;
  tw_file file; /* open on rank 0 alone */
};

tw_status tw_keep_nothing(tw_output *output, tw_archive *archive);

extern const tw_output_kind tw_probe_output, tw_energy_output, tw_error_output, tw_fields_output, tw_resonances_output;
extern const tw_output_kind tw_phasors_output, tw_point_phasors_output, tw_cross_sections_output, tw_far_field_output,
    tw_flux_output, tw_transmission_output, tw_s_parameters_output;

#endif
