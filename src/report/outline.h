/* Where a cut crosses the walls and the borders between regions. */
#ifndef TW_REPORT_OUTLINE_H
#define TW_REPORT_OUTLINE_H

#include "output/spectral/sides.h"
#include "report/cut.h"

/* Segments, by their ends along the cut's two axes. The pool that made it owns the array. */
typedef struct {
  double (*segment)[2][2];
  int64_t count, capacity;
} tw_outline;

bool tw_is_outlined(const tw_scene *scene, int64_t side);
/* Every rank gets the whole outline. Collective. */
tw_status tw_trace_outline(tw_pool *pool, const tw_cut *cut, tw_outline *outline);

#endif
