/* Keeping a PML stable where a metal runs into it. */
#ifndef TW_PHYSICS_PLASMONS_H
#define TW_PHYSICS_PLASMONS_H

#include "physics/pml.h"

/* A quick look at the case, which may say so where tw_damp_plasmons finds none. */
bool tw_may_have_plasmons(const tw_case *problem, const tw_mesh *mesh);

/* Where a permittivity is a little below zero, its interfaces guide waves whose phase runs against their energy, and
 * every matched layer amplifies those. So in the layer such a medium gets enough loss at those frequencies to damp
 * them. What that changes in the band makes a plasmon reflect about *reflection. The pool owns the new variables.
 * Collective. */
tw_status tw_damp_plasmons(tw_pool *pool, const tw_case *problem, const tw_pml *pml, const tw_mesh *mesh,
                           tw_medium *media, double *reflection);

#endif
