/* The perfectly matched layer: a box-shaped shell in which each axis is stretched by 1 + sigma / (shift - i omega), in
 * the light units of filter.h. */
#ifndef TW_PHYSICS_PML_H
#define TW_PHYSICS_PML_H

#include "case/case.h"
#include "mesh/mesh.h"

/* A side is [0][axis] at the low end, or [1][axis] at the high one. One without a layer has equal faces and no sigma.
 */
typedef struct {
  bool *holds; /* for each region label; NULL if there is no PML */
  double inner[2][3], outer[2][3], sigma[2][3];
  double shift;
} tw_pml;

static inline bool tw_in_pml(const tw_pml *pml, const tw_mesh *mesh, int64_t element) {
  return pml->holds && pml->holds[mesh->region_label[element]];
}

#endif
