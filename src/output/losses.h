/* Whether energy can leave a structure. */
#ifndef TW_OUTPUT_LOSSES_H
#define TW_OUTPUT_LOSSES_H

#include "output/scene.h"

/* Looks for a PML, a port, and a wall or medium that absorbs. Collective. */
tw_status tw_find_losses(const tw_scene *scene, bool *has_losses);

#endif
