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
  int32_t (*label_beyond)[4]; /* the neighbours' region labels, once tw_look_beyond has found them */
  struct {
    bool known;
    int64_t step;
    double value;
  } energy;
} tw_scene;

/* The time at a step. That of the last is exactly the end time. */
double tw_scene_time(const tw_scene *scene, int64_t step);

/* The energy at the current step, summed only once however many ask for it. Collective. */
tw_status tw_scene_energy(tw_scene *scene, double *energy);

#endif
