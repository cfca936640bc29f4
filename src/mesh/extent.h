/* Bounding boxes. */
#ifndef TW_MESH_EXTENT_H
#define TW_MESH_EXTENT_H

#include "base/comm.h"

#include <math.h>
#include <stdbool.h>

typedef struct {
  double min[3], max[3];
} tw_extent;

/* Unlike fmin and fmax, these compile to one instruction. A NaN in `b` is passed over. */
static inline double tw_lesser(double a, double b) { return b < a ? b : a; }
static inline double tw_greater(double a, double b) { return b > a ? b : a; }

static inline tw_extent tw_empty_extent(void) {
  return (tw_extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void tw_extend(tw_extent *extent, const double point[3]) {
  for (int c = 0; c < 3; c++) {
    extent->min[c] = tw_lesser(extent->min[c], point[c]);
    extent->max[c] = tw_greater(extent->max[c], point[c]);
  }
}

/* Widens each rank's bounds to hold those of all. Collective. */
static inline tw_status tw_unite_bounds(tw_context *context, double min[3], double max[3]) {
  TW_TRY(tw_min_reals(context, min, 3));
  return tw_max_reals(context, max, 3);
}

static inline bool tw_extents_meet(const tw_extent *a, const tw_extent *b) {
  bool meet = true;
  for (int c = 0; c < 3; c++) meet &= (a->min[c] <= b->max[c]) & (b->min[c] <= a->max[c]);
  return meet;
}

#endif
