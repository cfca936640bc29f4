/* When a run stops by itself. It is watched at steps that the plan fixes, so the step at which it stops depends on
 * neither the clock, nor the ranks, nor restarts. docs/outputs.md gives the rules. */
#ifndef TW_SIMULATION_ENDING_H
#define TW_SIMULATION_ENDING_H

#include "output/hearing.h"
#include "output/sampler.h"

typedef enum { TW_AT_END_TIME, TW_DECAYED, TW_STATIC, TW_STALLED, TW_CONVERGED } tw_ending_cause;
extern const char *const tw_ending_names[];

/* All is doubles, and passes through a checkpoint as one array. */
typedef struct {
  double decay, end; /* of the case that this history was judged by */
  double cause;      /* a tw_ending_cause */
  double loud_at, level, moving_at, doubted_at;
  double looked_at, energy, likely_end; /* of the last look */
  /* The time after the sources is cut into spans, each as long as all before it. */
  double span_start, span_energy, span_level, earlier_level;
} tw_history;

/* The pool that made it owns the arrays. */
typedef struct {
  tw_scene *scene;
  tw_outputs *outputs;
  tw_census census;
  bool needs_decay;
  tw_hearing energy;
  tw_history history;
  tw_sampler spots;        /* tell a static field from one that rings */
  double *fields, *before; /* [spot][field] */
  double *spot_peak;
} tw_ending;

/* Refuses a run that would wait for a decay that cannot come. Collective. */
tw_status tw_ending_prepare(tw_pool *pool, tw_scene *scene, tw_outputs *outputs, tw_ending *ending);
/* Saves or restores it, after the outputs. Collective. */
tw_status tw_ending_keep(tw_ending *ending, tw_archive *archive);

/* The first step after the given one at which to call tw_ending_look, or INT64_MAX. */
int64_t tw_ending_due_step(const tw_ending *ending, int64_t step);
/* Makes the current step the plan's last, if the run is done. Call it before that step's records. Collective. */
tw_status tw_ending_look(tw_ending *ending);
/* At the last step, before its records: tells the user what the end means for the results. Collective. */
tw_status tw_ending_conclude(tw_ending *ending);

/* The step at which the run will end, as far as is known at the given one. */
int64_t tw_ending_likely_step(const tw_ending *ending, int64_t step);
/* Whether that is only a guess. */
bool tw_ending_is_open(const tw_ending *ending, int64_t step);

#endif
