/* Pictures of a mode's potential and field. */
#ifndef TW_LINE_DRAW_H
#define TW_LINE_DRAW_H

#include "line/potential.h"

/* Writes potential.png and field.png, with "_odd" or "_even" before the dot for a coupler's mode. */
tw_status tw_line_draw(tw_pool *pool, const tw_section *section, const tw_line_mode *mode, const char *folder);

#endif
