/* The fields as a VTK unstructured grid: one Lagrange cell per element, with points of its own, since the fields jump
 * between elements. */
#ifndef TW_OUTPUT_VTU_H
#define TW_OUTPUT_VTU_H

#include "output/scene.h"
#include "output/schedule.h"

/* The solver must be at the instant's step. Collective. */
tw_status tw_vtu_write(const tw_scene *scene, const tw_instant *instant, const char *folder, const char *name);

#endif
