/* The walls that run through the open space around a structure: ground planes and planes of symmetry. */
#ifndef TW_OUTPUT_SPECTRAL_MIRRORS_H
#define TW_OUTPUT_SPECTRAL_MIRRORS_H

#include "output/kind.h"
#include "output/spectral/sides.h"

/* A flat wall across an axis that reaches to infinity. */
typedef struct {
  int axis, outward; /* 1 if the wall lies above the fields along that axis, and -1 if below */
  double at;
  int image;     /* the sign of the mirrored E: -1 for an electric wall, and 1 for a magnetic one */
  bool symmetry; /* it stands for the structure's other half, and not for a ground plane */
} tw_mirror_wall;

typedef struct {
  int count;
  tw_mirror_wall mirror[3];
  double slack; /* how far from a mirror its points may lie */
} tw_mirror_walls;

/* The mirror in which all the points lie, or NULL. */
const tw_mirror_wall *tw_mirror_holding(const tw_mirror_walls *mirrors, const double (*points)[3], int count);

/* Finds those that close the outer sides. Refuses other walls in the PML, and mirrors that do not suit the output's
 * `symmetry` or the plane wave. Collective. */
tw_status tw_find_mirrors(const tw_output *output, const tw_sides *outer, tw_mirror_walls *mirrors);
/* Tells the user how the output takes each. */
void tw_explain_mirrors(const tw_output *output, const tw_mirror_walls *mirrors);

#endif
