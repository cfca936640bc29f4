/* The tables of multigrid's levels, made on the host. A coarser operator is P' A P, with an interpolation P that
 * follows the operator, as in Dendy's black box multigrid. That suits any size of grid, fixed cells anywhere, and
 * couplings that jump. */
#ifndef TW_RELAX_OPERATOR_H
#define TW_RELAX_OPERATOR_H

#include "base/pool.h"
#include "relax/launch.h"

typedef struct {
  int64_t rows, columns; /* with the border, which is fixed */
  tw_table table;
  tw_shift shift; /* of its cells on the finer level */
  bool uniform;   /* away from the border, so that its table is folded */
} tw_operator;

/* A finest level of zeros. Set TW_CENTRE, TW_EAST and TW_SOUTH for its free cells; a coupling to a fixed cell counts in
 * the centre alone. Then call tw_operator_finish. The pool owns the table. */
tw_status tw_operator_create(tw_pool *pool, int64_t rows, int64_t columns, tw_operator *finest);
void tw_operator_finish(tw_operator *level, int threads);

/* The finest level of the sweeps: four couplings of 1 about every inner cell. */
tw_status tw_operator_plain(tw_pool *pool, int64_t rows, int64_t columns, tw_operator *finest);

tw_status tw_operator_coarsen(tw_pool *pool, const tw_operator *fine, int threads, tw_operator *coarse);

size_t tw_table_bytes(const tw_table *table);

#endif
