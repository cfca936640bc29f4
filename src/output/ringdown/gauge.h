/* How much the upwind flux damps a mode that is not smooth, as at a sharp edge of metal.
 *
 * The curl of a polynomial lacks the highest degree, so only the jumps at an element's faces move that part of its
 * fields. The part thus measures the jumps, and with them the loss. The gauge follows it in the elements where it is
 * greatest when the ringing starts, and takes those to stand for all. */
#ifndef TW_OUTPUT_RINGDOWN_GAUGE_H
#define TW_OUTPUT_RINGDOWN_GAUGE_H

#include "output/archive.h"
#include "output/sampler.h"

enum { TW_GAUGED_ELEMENTS = 12 };

/* Starts as all zeros. The pool that sets it owns the arrays. */
typedef struct {
  tw_sampler sampler; /* gives a mix of each field's parts of highest degree */
  struct {
    double points[TW_GAUGED_ELEMENTS][3];
    double scale; /* 0 until it is set, or if there is nothing to follow */
  } choice;
} tw_gauge;

/* Chooses the elements. `squares` is the sum of tw_squared_field now, over points that stand for the whole field.
 * Collective. */
tw_status tw_gauge_set(tw_pool *pool, tw_scene *scene, double squares, tw_gauge *gauge);
/* Sets fields[TW_GAUGED_ELEMENTS][6], unless the scale is 0. Collective. */
tw_status tw_gauge_read(const tw_gauge *gauge, double *fields);
tw_status tw_gauge_keep(tw_pool *pool, const tw_scene *scene, tw_gauge *gauge, tw_archive *archive);

/* Estimates 1 / (2 Q) for a mode whose size in the gauge is `ratio` times that at those points. */
static inline double tw_gauged_damping(const tw_gauge *gauge, double frequency, double ratio) {
  return gauge->choice.scale * frequency * ratio * ratio;
}

#endif
