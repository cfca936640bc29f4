/* What the sources and the driven port put into a run: shapes in space, each times a signal in time. All is in the
 * light units of filter.h, and speaks of the real fields, in a dual problem too. */
#ifndef TW_PHYSICS_DRIVE_H
#define TW_PHYSICS_DRIVE_H

#include "physics/pulse.h"

#include <stdint.h>

/* The pulse's derivative of this order, delayed. */
typedef struct {
  int derivative;
  double delay;
} tw_signal;

/* Tangential fields on a face are [4][coefficients on a face]: E . a, E . b, H . a and H . b in the face's own
 * Bernstein basis. a and b are the derivatives of position, on a curved face too, along the edges from the face's first
 * corner. A triangle's face has one edge, and its b is the unit vector along z. */
enum { TW_TANGENTIAL_FIELDS = 4 };

/* Fields that are impressed on one side of a face.
 *
 * Where there is a neighbour and no wall, they are added to the neighbour's fields as this side sees them. So an
 * incident wave is listed for the side with the total field, and negated for the side with the scattered one.
 * On an absorbing or resistive wall or a port, the wall's law holds for the fields less these. An inner film takes only
 * E, and needs it on both sides. */
typedef struct {
  int64_t side; /* 4 * element + face, on this rank; no side is listed twice */
  int first_signal, signal_count;
  double *fields; /* tangential, for each of those signals */
} tw_driven_face;

/* The pool that made it owns the arrays. Pulse, signals and counts of signals are the same on all ranks. */
typedef struct {
  tw_pulse pulse;
  double delay;         /* of the pulse in the dipoles, and in the plane waves at the origin; it may be negative */
  double end;           /* when all signals have ended */
  double typical_field; /* the size of E near the sources, within some powers of ten; 0 if nothing is driven */
  int signal_count;
  tw_signal *signals;
  /* Current densities, which the first `current_signals` signals multiply: epsilon dE/dt = curl H - current. In a
   * curved element they are det(A) inverse(A) times the real ones, with A as in mesh/curved.h. */
  int current_signals;
  int64_t current_count;
  int64_t *current_element; /* on this rank, each once */
  double *current;          /* [element][signal][x, y, z][coefficient] */
  int64_t face_count;
  tw_driven_face *faces;
} tw_drive;

#endif
