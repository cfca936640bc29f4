/* The inside of a solver, shared by the files of this folder. */
#ifndef TW_SOLVER_STATE_H
#define TW_SOLVER_STATE_H

#include "backend/engine.h"
#include "physics/media.h"
#include "physics/walls.h"
#include "solver/halo.h"
#include "solver/mirror.h"
#include "solver/solver.h"

struct tw_solver {
  tw_pool pool;
  tw_context *context;
  const tw_case *problem;
  const tw_mesh *mesh;
  int port;
  tw_physics physics;
  tw_medium *media; /* of each region label */
  tw_wall *walls;   /* of each face label */
  tw_backend *backend;
  tw_engine engine;
  tw_plan plan;

  /* Kernels work in units in which light in vacuum has speed 1, and lengths and fields are not far from 1. */
  double length_scale, field_scale;

  /* An element's place is lanes * block + lane. Those next to other ranks come first. */
  int64_t *element_at, *place_of;
  int64_t blocks, border_blocks;

  /* A face between two elements has two slots, and its sides swap them after each pass. `parity` picks the next pass's
   * slots and mixers. */
  tw_launch arrays; /* has the arrays that all passes share */
  const uint32_t *slots[2];
  const tw_mixer *mixers[2];
  int64_t mixer_count;
  int parity;
  tw_halo halo;

  tw_mirror state; /* a draft until the run starts */
  tw_mirror energies, read_list, read_fields;
  double *energy_weights; /* of each place */
  int64_t *read_places;   /* of a batch's elements in read_fields */
  int64_t read_blocks;    /* in a batch, at most */
  int64_t step;
  double first_energy; /* if the step is beyond the stable one */
};

static inline const tw_medium *tw_medium_of(const tw_solver *solver, int64_t element) {
  return &solver->media[solver->mesh->region_label[element]];
}

/* From the case's unit of time to the kernels'. */
static inline double tw_scaled_time(const tw_solver *solver, double time) {
  const tw_units *units = &solver->problem->units;
  return time * (units->light_speed / units->length) / solver->length_scale;
}

static inline size_t tw_block_state_bytes(const tw_solver *solver) {
  const tw_layout *layout = &solver->engine.kernels.layout;
  return (size_t)solver->plan.stored_fields * solver->plan.coefficients * layout->lanes * layout->real_bytes;
}

/* A launch over some blocks, as the next pass would see them. */
static inline tw_launch tw_launch_over(const tw_solver *solver, int64_t first, int64_t count) {
  tw_launch launch = solver->arrays;
  launch.first = first;
  launch.count = count;
  launch.slots = solver->slots[solver->parity];
  return launch;
}

/* The steps of setting up, in their order. */

/* Sets the plan's stable step and limiting element, and the length scale. Collective. */
tw_status tw_find_stable_step(tw_solver *solver);
/* Plans equal steps from a step and its time to the end. */
tw_status tw_plan_steps(tw_solver *solver, int64_t step, double time);
/* Gives the elements their places. */
tw_status tw_arrange_elements(tw_solver *solver);
/* Makes the geometry, slots, mixers and mailboxes. Collective. */
tw_status tw_pack_elements(tw_solver *solver);
/* Sets the field scale, and the host's side of the state. Collective. */
tw_status tw_set_initial_fields(tw_solver *solver);
/* Fills the mailboxes, if the integrator's first pass needs them. Collective. */
tw_status tw_send_first_waves(tw_solver *solver);

#endif
