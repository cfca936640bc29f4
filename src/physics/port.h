/* Ports, in the light units of filter.h. Each is a wall that ends one mode, with that mode's E impressed on it while
 * the port is driven.
 *
 * The mode's shape e has a unit integral of e . e over the port. With n pointing into the fields, the port's voltage is
 * the integral of E . e, and its current that of H . (n x e). */
#ifndef TW_PHYSICS_PORT_H
#define TW_PHYSICS_PORT_H

#include "physics/media.h"

typedef enum { TW_TEM, TW_TE, TW_TM } tw_mode_family;

/* The pool that made it owns the arrays. */
typedef struct {
  int64_t count;
  int64_t *side; /* on this rank; a film has both of each face */
  /* For each side, as the tangential fields of drive.h: e, and n x e over the number of the face's sides. */
  double *shape;
  tw_mode_family family; /* a lumped port counts as TEM */
  double wave_number;    /* across the guide */
  double gap; /* from the middle of the band to the nearest cutoff outside it, at which waves linger; or infinite */
  const tw_medium *medium; /* in the guide; NULL for a lumped port */
  double squares;          /* a TEM port's impedance as a line, over that of its wave; else 1 */
  double area_unit;        /* that of the mesh, in the case's */
  double resistance;       /* of a lumped port, per square */
} tw_port;

/* Voltage over current in a wave that enters, for exp(-i frequency t). */
double complex tw_port_impedance(const tw_port *port, double frequency);
/* As an ordinary frequency, in the case's units. */
double tw_port_cutoff(const tw_port *port, const tw_units *units);

#endif
