/* Where the picture of the field is taken. */
#ifndef TW_REPORT_PLANE_H
#define TW_REPORT_PLANE_H

#include "report/cut.h"

/* Sets the cut's axes, frame, level and size. Checkpoints store its pixels, so these rules are part of their format.
 * Collective. */
tw_status tw_choose_plane(tw_cut *cut);

#endif
