/* A picture of the field on a plane through the mesh: |E|, or in 2D the component out of the plane. The end of a
 * decayed run is empty, so it shows the last of some moments at which the mesh held half its greatest energy. */
#ifndef TW_REPORT_CUT_H
#define TW_REPORT_CUT_H

#include "base/sort.h"
#include "mesh/locate.h"
#include "output/archive.h"
#include "output/scene.h"

/* Set the first two members. The pool owns the arrays. All functions are collective. */
typedef struct {
  tw_pool *pool;
  tw_scene *scene;
  int axis[3];                   /* to the right, upward, and across the plane */
  double low[2], high[2], level; /* along those */
  int size[2];
  float *pixel; /* [row from the top][column]; NaN where there is no field. Each rank sets its own. */
  struct {
    double time, peak_energy;
  } moment;

  tw_location *location; /* of each pixel */
  tw_keyed *own;         /* this rank's pixels, by element */
  int64_t own_count, element_count, *element;
  float *held;   /* those elements' coefficients at the moment; pixels cost more, and wait until they are needed */
  bool is_stale; /* the pixels are of an earlier moment */
} tw_cut;

/* Chooses the plane, and finds its pixels in the mesh. */
tw_status tw_cut_prepare(tw_cut *cut);
/* The first step after the given one at which to call tw_cut_look; also call it at the first and the last. */
int64_t tw_cut_due_step(const tw_cut *cut, int64_t step);
tw_status tw_cut_look(tw_cut *cut);
/* Gives every rank the whole picture. */
tw_status tw_cut_assemble(tw_cut *cut);
tw_status tw_cut_keep(tw_cut *cut, tw_archive *archive);

#endif
