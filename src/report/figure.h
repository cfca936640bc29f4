/* The picture of the field, with its axes, outlines and colour bar. */
#ifndef TW_REPORT_FIGURE_H
#define TW_REPORT_FIGURE_H

#include "report/outline.h"

/* The cut must be assembled. */
tw_status tw_figure_write(tw_pool *pool, tw_file *file, const tw_cut *cut, const tw_outline *outline);

#endif
