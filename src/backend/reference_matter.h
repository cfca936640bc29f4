/* The reference's view of one element, and what its shape and material do to fields and curls. */
#ifndef TW_BACKEND_REFERENCE_MATTER_H
#define TW_BACKEND_REFERENCE_MATTER_H

#include "basis/bernstein.h"
#include "basis/operators.h"
#include "basis/points.h"
#include "kernel/launch.h"

typedef struct {
  tw_operators operators;
  tw_points points;   /* of a curved element's metric */
  double *projection; /* from them */
} tw_reference_tables;

/* All six components, in 2D too. */
typedef struct {
  double of[6][TW_MAX_COEFFICIENTS];
} tw_dense_fields;

/* A state is launch->rows.state numbers, in the order of a block's rows. */
typedef struct {
  const tw_reference_tables *tables;
  const tw_launch *launch;
  const double *geometry;
} tw_dense_element;

/* Sets out[coefficient][field] to what a fields pass gives. A curved element takes its metric's deviation from the
 * mean at the state `deviating`.
 */
void tw_dense_resolve(const tw_dense_element *e, const double *state, const double *deviating, double *out);
/* Of what that gives. */
tw_dense_fields tw_dense_covariant(const tw_dense_element *e, const double *resolved);
/* The rates at a state whose contravariant curls are given. `signals` are the currents', or NULL. */
void tw_dense_rates(const tw_dense_element *e, const double *state, const tw_dense_fields *curls, const double *signals,
                    double *rates);
double tw_dense_energy(const tw_dense_element *e, const double *state);

#endif
