/* The discretised problem, and its state on a back end. Everything that crosses this interface is in the case's units,
 * and names elements by their index in this rank's part of the mesh. */
#ifndef TW_SOLVER_SOLVER_H
#define TW_SOLVER_SOLVER_H

#include "physics/physics.h"

typedef struct tw_solver tw_solver;

enum { TW_MAX_LEVELS = 16 };

/* What the solver chose. */
typedef struct {
  const char *backend;      /* "cpu", "cuda" or "reference" */
  const char *device;       /* "AVX-512", "NVIDIA H100 80GB HBM3" */
  int threads;              /* for the host's work too */
  tw_integrator integrator; /* never auto */
  int passes_per_step, coefficients;
  int stored_fields;  /* 6, or 3 in 2D */
  int64_t dof, steps; /* of the whole mesh, and of the whole run */
  double dt, stable_dt;
  double last_dt; /* with a band, dt does not depend on the end time, and so the last step may be shorter */
  /* A step brings all elements to the same time. Within it, those of level l take steps of dt / 2^(levels - 1 - l). */
  int levels;
  int64_t level_elements[TW_MAX_LEVELS], element_updates; /* of the whole mesh; the updates are one step's */
  double update_cost;                                     /* roughly, on average, beside that of a plain element */
  double global_update_rate;                              /* the updates per time that `time.local: false` would take */
  double end;    /* the time after `steps`; a case without an end time has endless steps until tw_solver_end_at */
  double origin; /* the time is origin + step * dt; this is 0 unless a resumed run has changed its step */
  int64_t limiting_element;        /* sets the stable step; -1 on all ranks but the one that holds it */
  double host_bytes, device_bytes; /* of this rank */
} tw_plan;

/* The time at a step. That of the last is exactly the end time. */
static inline double tw_step_time(const tw_plan *plan, int64_t step) {
  return step < plan->steps ? plan->origin + (double)step * plan->dt
                            : plan->end + (double)(step - plan->steps) * plan->dt;
}

/* From a step to the next. */
static inline double tw_step_length(const tw_plan *plan, int64_t step) {
  return step + 1 == plan->steps ? plan->last_dt : plan->dt;
}

/* How many times fewer updates the levels take than one global step would. */
static inline double tw_update_ratio(const tw_plan *plan) {
  return plan->levels > 1 ? plan->global_update_rate * plan->dt / (double)plan->element_updates : 1;
}

/* Refuses a mesh of so many elements in all, before it is made, if its run cannot fit in memory. Collective. */
tw_status tw_solver_check_memory(tw_context *context, const tw_case *problem, int dimension, double elements);

/* Deals the mesh's elements out to the ranks, by what they cost. Collective. */
tw_status tw_solver_partition(tw_context *context, const tw_case *problem, tw_mesh *mesh);

/* Binds materials and walls to the mesh, and picks the back end and the step. Refuses a run that cannot fit in memory,
 * but does not allocate its state yet. `port` is the index of the driven one. The case and the mesh must outlive
 * *solver, which the caller owns. Collective.
 */
tw_status tw_solver_create(tw_context *context, const tw_case *problem, const tw_mesh *mesh, int port,
                           const tw_options *options, tw_solver **solver);
void tw_solver_free(tw_solver *solver);
const tw_plan *tw_solver_plan(const tw_solver *solver);
const tw_physics *tw_solver_physics(const tw_solver *solver);

/* Allocates the state, and sets the case's initial fields at step 0. The calls below need it. Collective. */
tw_status tw_solver_start(tw_solver *solver);

/* Takes steps and waits for them. Fails with TW_DIVERGED, naming time and place, if the fields stop being finite.
 * Collective. */
tw_status tw_solver_advance(tw_solver *solver, int64_t steps);
int64_t tw_solver_step(const tw_solver *solver);
/* Makes a step, the current one or a later one, the plan's last. */
void tw_solver_end_at(tw_solver *solver, int64_t step);

/* The integral of (eps E^2 + mu H^2) / 2, summed where the state is. It costs about as much as a step. Collective. */
tw_status tw_solver_energy(tw_solver *solver, double *energy);

/* The Cartesian fields of some elements as Bernstein coefficients[count][6][plan.coefficients], at `delay` after the
 * current step. The state is not disturbed. The cost follows the count, if the elements are few or are a stretch of
 * tw_solver_element_order.
 *
 * With one level, the delay may be from 0 to dt. With more, elements pass such a time in the middle of a step. So
 * announce it with tw_solver_expect, take the step, and read with the delay less dt, before the next step. */
tw_status tw_solver_read(tw_solver *solver, const int64_t *elements, int64_t count, double delay, double *coefficients);
/* NULL stands for all this rank's elements, and holds a copy of their fields until the step after the next. */
tw_status tw_solver_expect(tw_solver *solver, const int64_t *elements, int64_t count, double delay);
/* Replaces E and H by fields[element][node][6], at the nodes of tw_interpolation_points. The rest of the state stays.
 * A refusal changes nothing. Collective. */
tw_status tw_solver_replace_fields(tw_solver *solver, const double *fields);
/* All this rank's elements, in the order in which they are stored. */
const int64_t *tw_solver_element_order(const tw_solver *solver);

/* A saved state is state[element][plan.stored_fields][plan.coefficients]. A plain element's has the Bernstein
 * coefficients of E . e and then of Z H . e, with Z its wave impedance, and e its edges from the first corner, made
 * orthogonal in their order. Triangles have Ez, and Z H . e for two edges; with `polarization: hz`, Z0 H takes the
 * place of E, and -E / Z0 that of H. A general element's has its fluxes, and its extra numbers are the rest of its
 * state, as kernel/launch.h lays them out. After those come its walls' [variable][tangent][coefficient]. The numbers
 * are exact in the run's precision, and do not depend on the back end or the ranks. */
typedef struct {
  int64_t step;
  double time, dt;
  double length_scale, field_scale; /* the units of the edges and of the fields: powers of two */
} tw_moment;

tw_moment tw_solver_moment(const tw_solver *solver);
int64_t tw_solver_extra_size(const tw_solver *solver, int64_t element);
/* The state of some elements at the current step, and their extra numbers one after the other. It costs as much as
 * tw_solver_read. */
tw_status tw_solver_save(tw_solver *solver, const int64_t *elements, int64_t count, double *state, double *extra);

/* In place of tw_solver_start: tw_solver_resume, then tw_solver_restore for all elements in any order,
 * then tw_solver_restored. The first plans the steps from the moment up to the case's end time, which must not be
 * earlier. The first and the last are collective. */
tw_status tw_solver_resume(tw_solver *solver, const tw_moment *moment);
/* Without `extra`, those numbers stay zero. Threads may call it at once. */
void tw_solver_restore(tw_solver *solver, int64_t element, const double *state, const double *extra);
tw_status tw_solver_restored(tw_solver *solver);

#endif
