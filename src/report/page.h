/* report.html: one page, which needs no other file and runs no script. */
#ifndef TW_REPORT_PAGE_H
#define TW_REPORT_PAGE_H

#include "report/cut.h"

#include <jansson.h>

#define TW_PAGE_NAME "report.html"

/* Shows the summary, the picture, and the tables that the outputs have written into the folder. Collective. */
tw_status tw_page_write(tw_cut *cut, json_t *summary, const char *folder);

#endif
