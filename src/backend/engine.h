/* The passes of one dimension, order and precision, ready to run on a back end. */
#ifndef TW_BACKEND_ENGINE_H
#define TW_BACKEND_ENGINE_H

#include "backend/backend.h"
#include "backend/kernels.h"
#include "backend/team.h"

typedef struct {
  tw_backend *backend;
  tw_kernels kernels[2]; /* for plain and general elements; their layouts differ in the lanes alone */
  const void *tables;
  tw_team team;
} tw_engine;

/* The back end owns what this allocates. The reference computes in double precision, whatever is asked. */
tw_status tw_engine_init(tw_backend *backend, int dimension, int order, int real_bytes, bool with_general,
                         tw_engine *engine);

/* A GPU may not have finished on return. This supplies launch.tables and launch.work_in_scratch. */
tw_status tw_engine_launch(tw_engine *engine, tw_pass_kind kind, tw_launch *launch);

/* Consecutive launches of which none touches what another writes, so that a GPU may run them at once. Start with zeros.
 */
typedef struct {
  bool begun;
} tw_launch_group;

tw_status tw_engine_launch_in(tw_engine *engine, tw_launch_group *group, tw_pass_kind kind, tw_launch *launch);

/* Sets item `index` of an array of floats or doubles, or gets it. */
static inline void tw_put_real(void *array, int real_bytes, int64_t index, double value) {
  if (real_bytes == 4)
    ((float *)array)[index] = (float)value;
  else
    ((double *)array)[index] = value;
}

static inline double tw_get_real(const void *array, int real_bytes, int64_t index) {
  return real_bytes == 4 ? ((const float *)array)[index] : ((const double *)array)[index];
}

#endif
