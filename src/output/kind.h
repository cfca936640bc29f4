/* What a kind of output supplies. Each has one file here, and one row in the table in outputs.c. */
#ifndef TW_OUTPUT_KIND_H
#define TW_OUTPUT_KIND_H

#include "base/file.h"
#include "output/folder.h"
#include "output/scene.h"
#include "output/schedule.h"

typedef struct tw_output tw_output;

typedef struct {
  const char *extension, *header, *footer; /* of the output's main file; the footer may be NULL */
  /* Before the fields exist: checks the request, makes the state, and calls tw_output_schedule. */
  tw_status (*prepare)(tw_output *output);
  /* Adds the names of the files that it writes besides the main one. May be NULL. */
  tw_status (*name_files)(const tw_output *output, tw_pool *pool, tw_file_names *names);
  /* For a kind that cannot look ahead of a step: called at the step before a moment that lies between two, which is
   * then recorded at the step after it. May be NULL. */
  tw_status (*approach)(tw_output *output);
  tw_status (*record)(tw_output *output, const tw_moment *moment);
} tw_output_kind;

struct tw_output {
  const tw_output_kind *kind;
  const tw_case_output *request;
  tw_scene *scene;
  tw_pool *pool; /* owns the state */
  void *state;
  tw_schedule schedule;
  int64_t moment_count, next_moment;
  int64_t due_step; /* INT64_MAX once all is recorded */
  const char *folder, *file_name;
  tw_file file;
};

enum { TW_MOST_ROWS = 100000000 };

/* A whole number of steps, within the bounds, that gives the run about a hundred rows. */
double tw_default_interval(const tw_plan *plan, double least_steps, double most_steps);

/* Records at the request's interval, or else at `default_every`, where 0 means the end time only. Refuses a schedule
 * whose moments, at `items_each` rows or files each, would make more than `most_items`. */
tw_status tw_output_schedule(tw_output *output, double default_every, int64_t items_each, int64_t most_items,
                             const char *items);

extern const tw_output_kind tw_probe_output, tw_energy_output, tw_error_output, tw_fields_output;

#endif
