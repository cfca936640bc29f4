#include "simulation/report.h"

#include "base/comm.h"
#include "case/schema.h"

#include <stdlib.h>

tw_status tw_report_finish(tw_context *context, json_t *object, char **report) {
  *report = json_dumps(object, JSON_INDENT(2));
  json_decref(object);
  const tw_status status =
      tw_agree(context, *report ? TW_OK : TW_FAIL(context, TW_NO_MEMORY, "out of memory while making a report"));
  if (status == TW_OK) return TW_OK;
  free(*report);
  *report = NULL;
  return status;
}

void tw_report_free(char *report) { free(report); }

tw_status tw_case_schema(tw_context *context, char **report) {
  return tw_report_finish(context, tw_build_schema(context), report);
}
