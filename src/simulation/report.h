/* Handing JSON reports to the caller. */
#ifndef TW_SIMULATION_REPORT_H
#define TW_SIMULATION_REPORT_H

#include "base/context.h"
#include "base/json.h"

/* Takes over the object, and fails if it is NULL. Collective. The caller owns *report. */
tw_status tw_report_finish(tw_context *context, json_t *object, char **report);

#endif
