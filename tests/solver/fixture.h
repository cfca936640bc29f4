/* What the solver's tests share: a solver on a box that is labelled and bent. */
#ifndef TW_TESTS_SOLVER_FIXTURE_H
#define TW_TESTS_SOLVER_FIXTURE_H

#include "chosen_backend.h"
#include "expect.h"
#include "solver/solver.h"

enum { MOST_EXTRA = 8000 }; /* numbers in an element's saved state */

/* Moves a vertex of the unit box. */
typedef void bend_function(double point[3]);

/* The mesh is the unit square or cube, with the regions `left` and `right` and the face groups `start`, `middle` and
 * `end` along x, `y` and `z`. */
typedef struct {
  int64_t cells[3]; /* cells[2] is 0 in 2D */
  bend_function *bend;
  bend_function *warp; /* then moves the nodes of cubic elements, which so become curved */
  bool speckled;       /* the regions are mixed at random, and are not the two halves */
  bool layered;        /* the last cells along x and y are the region `layer` */
  int order;
  tw_precision precision;
  tw_integrator integrator;
  tw_polarization polarization;
  const char *text; /* the case's other keys; `time` is one of them */
  tw_options options;
} recipe;

typedef struct {
  tw_context *context;
  tw_case *problem;
  tw_mesh *mesh;
  tw_solver *solver;
  const tw_plan *plan;
} trial;

/* cmocka's state is a context. */
int create_context(void **state);
int free_context(void **state);

/* Free the trial, whether this succeeds or not. */
tw_status try_recipe(tw_context *context, recipe how, trial *t);
/* These must succeed. The last two start the solver: from the case's fields, or from random ones that depend only on
 * the elements' origins, in the middle of any pulse. */
trial plan_trial(tw_context *context, recipe how);
trial start_trial(tw_context *context, recipe how);
trial start_at_random(tw_context *context, recipe how);
void free_trial(trial *t);

void advance(const trial *t, int64_t steps);
void finish(const trial *t);
double energy_of(const trial *t);
/* The Cartesian coefficients of this rank's elements, in the mesh's order. The caller frees them. With local steps, a
 * delay takes a step. */
double *fields_of(const trial *t, double delay);
/* The greatest difference between the coefficients of `part` and of the same elements of `whole`, over the greatest
 * coefficient. */
double relative_difference(const trial *part, const trial *whole, double delay);
/* The root of the mean of |E - exact|^2 + |Z0 (H - exact)|^2 at the end time, with the case's first output's `exact`.
 */
double error_of(const trial *t);

/* Moves the inner vertices by up to a twentieth of the side, except along x in the middle. */
void jitter(double point[3]);

/* Smooth, and keeps the unit box in place. */
void swirl(double point[3]);
/* Crowds the vertices toward the origin. */
void crowd(double point[3]);

/* A small case with each kind of element, face and source, and with several levels. Its ADER steps are the same in any
 * precision. */
recipe everything(int dimension, int order, tw_integrator integrator);

/* Meshes that try the stable step: of ordinary, regular, flat, needle and sliver elements, and graded and curved ones.
 */
typedef struct {
  const char *name;
  bend_function *bend[2]; /* in 2D and 3D */
  bend_function *warp;
} shape;
extern const shape shapes[];
extern const int shape_count;

/* The greatest ratio of the energy to the least one before it, at `looks` even intervals of the steps. */
double greatest_growth(const trial *t, int64_t steps, int looks);

#endif
