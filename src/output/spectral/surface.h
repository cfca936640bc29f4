/* The tangential phasors on a surface, at quadrature points, in the units of monitor.h.
 *
 * They are those of the upwind flux: what the waves that leave a face's two sides make together, or one side's wave and
 * its wall. That is far more accurate than either side's own trace. Where a source makes the fields jump, they are
 * those of the side that was listed. */
#ifndef TW_OUTPUT_SPECTRAL_SURFACE_H
#define TW_OUTPUT_SPECTRAL_SURFACE_H

#include "basis/points.h"
#include "mesh/route.h"
#include "output/spectral/monitor.h"
#include "output/spectral/sides.h"

/* a and b are the true tangents, as in physics/drive.h. The point's share of the surface, as a vector along the
 * surface's normal, is weight a x b. */
typedef struct {
  double position[3], a[3], b[3], weight;
} tw_surface_point;

typedef struct {
  double complex ea, eb, ha, hb; /* E . a, and so on */
} tw_tangential;

typedef struct {
  int64_t neighbour; /* the other side's row among the traces, or -1 if its fields do not reach this one */
  const tw_driven_face *driven;
  int handedness; /* of tw_side_frame */
  double a[3], b[3];
} tw_surface_face;

/* This rank's part. The output's pool owns everything. */
typedef struct {
  const tw_scene *scene;
  tw_sides sides;
  tw_points rule; /* on one face, in the barycentric coordinates of its corners, with its basis */
  int64_t count;  /* of the points: rule.count for each side in turn */
  tw_surface_point *points;
  tw_tangential *fields; /* what tw_surface_read has found at each point */
  double frequency;      /* of those, in light units */

  tw_monitor *monitor; /* the sides, then their neighbours on this rank, then those that other ranks ask for */
  tw_surface_face *faces;
  tw_route route;
  double complex *traces;
} tw_surface;

/* Adds a monitor to the output. No side may be in a good conductor. Collective. */
tw_status tw_surface_create(tw_output *output, tw_sides sides, tw_surface *surface);
/* Sets the fields at the output's frequency of that index. Collective. */
tw_status tw_surface_read(tw_surface *surface, int frequency);
/* Takes the plane waves off the fields, which leaves the scattered ones. */
void tw_surface_subtract_incident(tw_surface *surface);
/* The mean power along the normal, through the whole surface, in the case's unit; per length, in 2D. Collective. */
tw_status tw_surface_power(const tw_surface *surface, double *power);
/* tw_surface_read, then tw_surface_power. */
tw_status tw_surface_flux(tw_surface *surface, int frequency, double *power);

static inline double complex tw_along(const double complex field[3], const double way[3]) {
  return field[0] * way[0] + field[1] * way[1] + field[2] * way[2];
}

#endif
