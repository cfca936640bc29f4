/* The Laplacian on a guide's cross-section, by continuous finite elements of high order. Its eigenfunctions are the
 * potentials of the TE modes if they are held at 0 on the magnetic rims, and of the TM modes if on the electric ones.
 */
#ifndef TW_PHYSICS_MEMBRANE_H
#define TW_PHYSICS_MEMBRANE_H

#include "physics/section.h"

enum { TW_MEMBRANE_MODES = 3 };

/* The binding's scratch pool owns the arrays. */
typedef struct {
  const tw_section *section;
  const tw_face_rule *rule;
  int dimension, degree, per_face;
  int count, bandwidth;
  int *unknown;             /* [face][coefficient] */
  double (*basis)[3];       /* [point][coefficient]: the value, and the derivatives along a and b */
  double *mass, *stiffness; /* [face][coefficient][coefficient] */
} tw_membrane;

tw_status tw_make_membrane(const tw_port_site *site, const tw_section *section, tw_membrane *membrane);

typedef struct {
  int rims;        /* the separate pieces of those that are held */
  double *charged; /* with two or more: the harmonic function that is 1 on the smallest, and 0 on the others */
  int count;
  double wave_number[TW_MEMBRANE_MODES]; /* the least ones above 0 */
  double *potential[TW_MEMBRANE_MODES];  /* each has a unit integral of its square */
} tw_membrane_modes;

/* The pool owns the functions. */
tw_status tw_find_membrane_modes(tw_pool *pool, const tw_membrane *membrane, tw_rim held, tw_membrane_modes *modes);
void tw_membrane_gradient(const tw_membrane *membrane, const double *potential, int64_t face, int point,
                          double gradient[3]);

#endif
