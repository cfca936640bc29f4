/* Finding a faulty expression before a run, at a cost that does not grow with the mesh. */
#ifndef TW_OUTPUT_SPOT_CHECK_H
#define TW_OUTPUT_SPOT_CHECK_H

#include "output/scene.h"

/* Refuses formulas that are not finite at this point of some thousand elements, spread over the mesh. Give a point that
 * the run will use, so that a harmless singularity passes. */
tw_status tw_spot_check(const tw_scene *scene, const tw_field_formulas *formulas, const double barycentric[4],
                        double time);

#endif
