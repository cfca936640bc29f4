/* The fields as a VTK unstructured grid: one Lagrange cell per element, with points of its own, since the fields jump
 * between elements. */
#ifndef TW_OUTPUT_VTU_H
#define TW_OUTPUT_VTU_H

#include "output/schedule.h"
#include "output/sweep.h"

/* The solver must be at the instant's step. With `phasors`, which gives the real parts of the six fields and then the
 * imaginary ones, the instant's time is their frequency. Collective. */
tw_status tw_vtu_write(const tw_scene *scene, const tw_instant *instant, const tw_field_source *phasors,
                       const char *folder, const char *name);

#endif
