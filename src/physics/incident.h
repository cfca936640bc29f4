/* The plane wave that lights a structure, in the light units of filter.h. It speaks of the real fields, in a dual
 * problem too.
 *
 * Elements hold the total field, except that those of the PML hold the scattered one. Without a PML, the wave enters
 * through the absorbing walls. A guided wave enters only at the end that it comes from, so the PML at its other end
 * holds the total field. */
#ifndef TW_PHYSICS_INCIDENT_H
#define TW_PHYSICS_INCIDENT_H

#include <complex.h>
#include <stdbool.h>

/* E is polarization * pulse(t - the drive's delay - direction . x / speed), in the case's unit of E. */
typedef struct {
  double direction[3], polarization[3], magnetic[3]; /* the last is the first times the second */
  /* In a periodic cell, or a guide whose walls suit it, a wave is guided. It then runs along this axis, from where the
   * PML or the mesh ends to where one does again, and may leave through another medium. */
  bool guided;
  int axis;
  double entry, exit;
} tw_plane_wave;

typedef struct {
  tw_plane_wave *wave;     /* NULL if the case has none */
  int host;                /* a region label of the medium in which the wave enters; it is lossless and isotropic */
  double speed, impedance; /* of that medium */
} tw_incident;

/* The phasors of E and H at a point, for an E of 1 at the origin. */
void tw_incident_phasors(const tw_incident *incident, double frequency, const double point[3],
                         double complex fields[6]);

#endif
