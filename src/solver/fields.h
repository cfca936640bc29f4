/* One element's fields, between the user's form and the kernels'. */
#ifndef TW_SOLVER_FIELDS_H
#define TW_SOLVER_FIELDS_H

#include "solver/state.h"

/* In the kernels' unit of length. */
void tw_scaled_edges(const tw_solver *solver, int64_t element, double edges[3][3]);
/* Replaces the edges by orthogonal axes, and sets the entries of L below its diagonal of ones: edges = L axes. */
void tw_orthogonalise(double edges[3][3], double lower[3][3]);

/* `cartesian` is [6][coefficients] in the case's units, and `stored` is a saved state, as solver.h describes it. */
void tw_to_stored(const tw_solver *solver, int64_t element, const double *cartesian, double *stored);
void tw_to_cartesian(const tw_solver *solver, int64_t element, const double *stored, double *cartesian);

/* Whether a Cartesian component takes part in the problem. */
bool tw_has_field(const tw_solver *solver, int field);

/* Between a saved state and a place in an array of blocks. */
void tw_put_stored(const tw_solver *solver, void *blocks, int64_t place, const double *stored);
void tw_get_stored(const tw_solver *solver, const void *blocks, int64_t place, double *stored);

#endif
