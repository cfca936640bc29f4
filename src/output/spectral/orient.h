/* Giving the faces of a surface one normal. */
#ifndef TW_OUTPUT_SPECTRAL_ORIENT_H
#define TW_OUTPUT_SPECTRAL_ORIENT_H

#include "output/spectral/mirrors.h"

typedef struct {
  tw_sides sides; /* each face once, seen from where the normal points unless that is the PML or holds no fields */
  int64_t total;  /* of the faces, over all ranks */
  bool open;      /* a piece has a rim that is not in a mirror */
  bool undecided; /* an open piece lies inside the mesh, and `normal` does not cross it */
} tw_oriented;

/* `chosen` lists sides of the faces: both, where both hold fields outside the PML. The normal points out of each closed
 * piece. On an open one it follows `normal`, or if that is zero, points out of the mesh. Collective. */
tw_status tw_orient(tw_pool *pool, const tw_scene *scene, const tw_sides *chosen, const tw_mirror_walls *mirrors,
                    const double normal[3], tw_oriented *oriented);

/* The same for the group that an output names under `through`. Refuses one that is empty or lies in the PML. */
tw_status tw_orient_group(tw_pool *pool, tw_scene *scene, const tw_case_output *request, const tw_mirror_walls *mirrors,
                          tw_oriented *oriented);

#endif
