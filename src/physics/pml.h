/* The perfectly matched layer: a box-shaped shell in which each axis is stretched by 1 + sigma / (shift - i omega), in
 * the light units of filter.h. */
#ifndef TW_PHYSICS_PML_H
#define TW_PHYSICS_PML_H

#include "case/case.h"
#include "mesh/mesh.h"
#include "physics/media.h"

/* What the layer is meant to stay below. */
#define TW_PML_REFLECTION 1e-3

/* A side is [0][axis] at the low end, or [1][axis] at the high one. One without a layer has equal faces and no sigma.
 */
typedef struct {
  bool *holds; /* for each region label; NULL if there is no PML */
  double inner[2][3], outer[2][3];
  double gap[2][3];      /* the depth at which a side starts to absorb: 0 unless a dipole is near */
  double sigma[2][2][3]; /* in the front and the back half of each side */
  double shift;
  double frequency; /* in the middle of those that it is made for */
} tw_pml;

/* Finds the shell's sides in the mesh, and chooses the rates. The pool owns pml->holds. Collective. */
tw_status tw_bind_pml(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, const tw_medium *media, tw_pml *pml);

static inline bool tw_in_pml(const tw_pml *pml, const tw_mesh *mesh, int64_t element) {
  return pml->holds && pml->holds[mesh->region_label[element]];
}

/* Along each axis, in an element of the layer. */
void tw_pml_rates(const tw_pml *pml, const tw_mesh *mesh, int64_t element, double sigma[3]);

/* In the layer, a wall's impedance is multiplied by the stretch along E over the stretch across it. A face has one
 * filter, so in 3D that is the one for E along its most stretched axis, as in a plasmon or a TEM wave. */
typedef struct {
  double along, across; /* the two sigmas; they are equal if the impedance stays as it is */
  int axis;
  double share; /* for E across the axis, the real multiple of that filter which is nearest to its own, and passive */
} tw_wall_stretch;

/* Of a face of an element of the layer, which has these tw_pml_rates. */
tw_wall_stretch tw_stretch_of_wall(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int face,
                                   const double sigma[3], bool dual);

/* Whether a face is part of the wall behind the layer, which absorbs unless the case gives it another kind. The wall of
 * a guide or a ground plane that runs into the layer is not. */
bool tw_is_behind_pml(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int face);

#endif
