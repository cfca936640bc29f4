/* The reference element's operators as dense matrices, derived from their definitions and not from their factors. */
#ifndef TW_BASIS_OPERATORS_H
#define TW_BASIS_OPERATORS_H

#include "base/pool.h"

enum { TW_MAX_ON_FACE = 45 };

/* The matrices suit tw_apply_table. A triangle's derivative along z is zero. */
typedef struct {
  int dimension, order, count, on_face;
  double *mass, *derivative[3], *lift[4];
  int trace[4][TW_MAX_ON_FACE]; /* the coefficients that lie on each face */
  double tangent[4][2][3];      /* each face's edges from its first corner; a triangle's second is along z */
} tw_operators;

/* The pool owns the matrices. */
tw_status tw_operators_init(tw_pool *pool, int dimension, int order, tw_operators *operators);

#endif
