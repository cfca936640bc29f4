/* One element's fields, between the user's form and the kernels'. */
#ifndef TW_SOLVER_FIELDS_H
#define TW_SOLVER_FIELDS_H

#include "basis/bernstein.h"
#include "solver/shape.h"

#include <math.h>
#include <stdlib.h>

enum { TW_MOST_VALUES = TW_FIELD_COUNT * TW_MAX_COEFFICIENTS }; /* of one element's fields */

/* A stored field is a component of E or H in the case's units, times a factor. */
typedef struct {
  bool magnetic;
  double factor;
} tw_origin;

tw_origin tw_origin_of_field(const tw_solver *solver, int64_t element, int stored_field);
/* Most fields are near 1 as they are. The others' squares might leave the range of single precision. */
static inline double tw_field_scale_for(double field) {
  return isnormal(field) && abs(ilogb(field)) > 20 ? ldexp(1, ilogb(field)) : 1;
}
/* Whether a Cartesian component takes part in the problem. */
bool tw_has_field(const tw_solver *solver, int field);
/* Epsilon or mu over its least eigenvalue. */
tw_matrix tw_relative_tensor(const tw_medium *medium, bool magnetic);

/* From the fields' values[6][node] at the solver's nodes, which it overwrites, to stored[field][coefficient]. */
void tw_to_stored(const tw_solver *solver, int64_t element, double *values, double *stored);
/* From `count` coefficients of each field of a fields pass to [6][count], as they are in the straight twin. */
void tw_to_twin(const tw_solver *solver, int64_t element, const double *stored, int count, double *cartesian);
/* From all of them to the true Cartesian fields. */
void tw_to_cartesian(const tw_solver *solver, int64_t element, const double *stored, double *cartesian);

/* Between values[fields][count] and an element's rows [count][fields], which start at `index` of an array. */
void tw_put_rows(const tw_solver *solver, int lanes, void *array, int64_t index, int fields, int count,
                 const double *values);
void tw_get_rows(const tw_solver *solver, int lanes, const void *array, int64_t index, int fields, int count,
                 double *values);

#endif
