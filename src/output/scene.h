/* What the outputs observe. */
#ifndef TW_OUTPUT_SCENE_H
#define TW_OUTPUT_SCENE_H

#include "output/survey.h"
#include "solver/solver.h"

/* The simulation owns the mesh and the solver. */
typedef struct {
  tw_context *context;
  const tw_case *problem;
  tw_mesh *mesh;
  tw_survey survey;
  tw_solver *solver;
  const tw_plan *plan;
  int port; /* the driven one, if the case has any */
  struct tw_scattering *scattering;
  int32_t (*label_beyond)[4]; /* the neighbours' region labels, once tw_look_beyond has found them */
  /* In the case's unit of time. */
  struct {
    double sources_end;    /* 0 if nothing is driven */
    double round_trip;     /* along the mesh's diagonal and back, in its slowest medium */
    double longest_period; /* of the band, or 0 */
    double likely_end;     /* the end time, or a guess if the run stops by itself */
  } times;
  struct {
    bool known;
    int64_t step;
    double value;
  } energy;
} tw_scene;

/* Sets the scene's times, from all that comes before them. */
void tw_scene_find_times(tw_scene *scene);

static inline bool tw_stops_by_itself(const tw_case *problem) { return problem->time.decay > 0; }

static inline int tw_turn_count(const tw_case *problem) { return problem->port_count > 1 ? problem->port_count : 1; }

/* Users count in the steps of the finest time level. So many of those make one of the solver's. */
static inline int64_t tw_least_steps(const tw_plan *plan) { return (int64_t)1 << (plan->levels - 1); }

static inline double tw_scene_time(const tw_scene *scene, int64_t step) { return tw_step_time(scene->plan, step); }
static inline double tw_scene_now(const tw_scene *scene) { return tw_scene_time(scene, tw_solver_step(scene->solver)); }

/* The energy at the current step, summed only once however many ask for it. Collective. */
tw_status tw_scene_energy(tw_scene *scene, double *energy);

#endif
