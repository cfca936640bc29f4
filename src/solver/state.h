/* The inside of a solver, shared by the files of this folder. */
#ifndef TW_SOLVER_STATE_H
#define TW_SOLVER_STATE_H

#include "backend/engine.h"
#include "base/sort.h"
#include "mesh/curved.h"
#include "solver/halo.h"
#include "solver/mirror.h"
#include "solver/solver.h"

/* The elements that have the same traits. Blocks next to other ranks come first, by falling level, and then the others
 * by rising level, so those that are due at a tick lie together. */
typedef struct {
  tw_launch arrays; /* its own */
  int lanes;
  int64_t elements, first_place, blocks, border_blocks;
  int64_t first_due[TW_MAX_LEVELS], end_due[TW_MAX_LEVELS]; /* the blocks up to each level */
  tw_mirror state;                                          /* a draft until the run starts */
} tw_cohort;

/* The cohort of a good conductor's elements, which have no place and no fields. */
enum { TW_INERT = UINT16_MAX };

/* A set of points with the weights of the mesh's nodes there. */
typedef struct {
  tw_points points;
  tw_node_shapes *shapes;
} tw_mapped_points;

/* The signals of some passes to come. */
typedef struct {
  tw_mirror values;
  int64_t first_pass, passes, capacity;
} tw_script;

struct tw_solver {
  tw_pool pool;
  tw_context *context;
  const tw_case *problem;
  const tw_mesh *mesh;
  tw_physics physics;
  tw_keyed *driven_sides; /* the drive's faces by side */
  bool *has_driven_side;  /* of each element */
  tw_backend *backend;
  tw_engine engine;
  tw_plan plan;
  double longest_dt; /* that the plan may have */

  /* Kernels work in units in which light in vacuum has speed 1, and lengths and fields are not far from 1. */
  double length_scale, field_scale;
  tw_mapped_points metric_points, nodes; /* the first only if the mesh is curved */

  int cohort_count;
  tw_cohort *cohorts;
  tw_keyed *launch_order; /* the cohorts by falling cost, as a GPU starts each a little after the last */
  uint16_t *cohort_of;
  uint8_t *level_of;
  double (*pml_rates)[3]; /* of each element, if there is a PML */
  /* An element's place is its cohort's first + lanes * block + lane. An empty place has the element -1. */
  int64_t places, *element_at, *place_of, *order;

  tw_launch arrays; /* has what all passes share */
  tw_halo halo;
  int64_t faces_due[TW_MAX_LEVELS]; /* in the face pass, up to each level */
  tw_mirror wall_memory;
  int64_t wall_words, remembering_count, wall_memory_step; /* the last is that of the host's side */
  tw_keyed *remembering;                                   /* the sides that have memory there, and where it starts */
  tw_script script;

  struct tw_reader *reader;
  struct tw_spectra *spectra; /* the first of a list */
  tw_mirror energies;
  double *energy_weights; /* of each place */
  int64_t step;
  double first_energy; /* if the step is beyond the stable one */
};

static inline const tw_medium *tw_medium_of(const tw_solver *solver, int64_t element) {
  return &solver->physics.media[solver->mesh->region_label[element]];
}

static inline tw_traits tw_traits_of(const tw_solver *solver, int64_t element) {
  const int cohort = solver->cohort_of[element];
  return cohort == TW_INERT ? (tw_traits){0} : solver->cohorts[cohort].arrays.traits;
}

static inline const tw_layout *tw_layout_of(const tw_solver *solver) { return &solver->engine.kernels[0].layout; }

/* From the case's unit of time to the kernels'. */
static inline double tw_scaled_time(const tw_solver *solver, double time) {
  return tw_light_time(&solver->problem->units, time) / solver->length_scale;
}

static inline int64_t tw_ticks_per_step(const tw_solver *solver) { return (int64_t)1 << (solver->plan.levels - 1); }
static inline double tw_tick_time(const tw_solver *solver, int64_t step) {
  return ldexp(tw_step_length(&solver->plan, step), 1 - solver->plan.levels);
}

/* The highest level that begins a step at this tick of the whole step. */
static inline int tw_due_level(const tw_solver *solver, int64_t tick) {
  return __builtin_ctzll((uint64_t)(tick | tw_ticks_per_step(solver)));
}

static inline size_t tw_row_bytes(const tw_solver *solver, const tw_cohort *cohort) {
  return (size_t)cohort->lanes * tw_layout_of(solver)->real_bytes;
}

/* Where an element's first number lies in an array whose blocks have so many rows. The next is `lanes` further. */
static inline int64_t tw_first_index(const tw_cohort *cohort, int64_t place, int rows) {
  const int64_t own = place - cohort->first_place;
  return own / cohort->lanes * cohort->lanes * rows + own % cohort->lanes;
}

/* A launch over some of a cohort's blocks, as the next pass would see them. */
tw_launch tw_launch_over(const tw_solver *solver, const tw_cohort *cohort, int64_t first, int64_t count);

/* Fails unless there is room for the bytes that the plan names. */
tw_status tw_require_planned_memory(tw_solver *solver);

/* Lets tw_solver_restore write into a state that has been stepped. */
tw_status tw_reopen_state(tw_solver *solver);

/* The steps of setting up, in their order. */

/* Finds the elements' traits. */
tw_status tw_form_cohorts(tw_solver *solver);
/* What a pass over an element costs, where ADER on a plain one costs 1. */
double tw_pass_cost(tw_traits traits, tw_integrator integrator);
/* Picks the integrator, the step, the length scale and each element's own level. Collective. */
tw_status tw_choose_steps(tw_solver *solver);
/* Lowers levels until neighbours suit each other, and counts them. Collective. */
tw_status tw_settle_levels(tw_solver *solver);
/* Plans the steps from a step and its time to the end. */
tw_status tw_plan_steps(tw_solver *solver, int64_t step, double time);
/* Gives the elements their places. */
tw_status tw_arrange_elements(tw_solver *solver);
/* Sets the field scale, and the host's side of the state. Collective. */
tw_status tw_set_initial_fields(tw_solver *solver);
/* Makes the geometry. */
tw_status tw_pack_elements(tw_solver *solver);
/* Makes the slots, the mailboxes and the face pass's list. Collective. */
tw_status tw_connect_elements(tw_solver *solver);
/* Fills the mailboxes, if the integrator's first pass needs them. Collective. */
tw_status tw_send_first_waves(tw_solver *solver);

#endif
