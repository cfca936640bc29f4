#include "base/json.h"

#include "base/comm.h"

#include <stdlib.h>
#include <string.h>

json_t *tw_json_text(const char *text) {
  json_t *string = json_string(text);
  if (string) return string;
  char *ascii = strdup(text);
  for (char *at = ascii; at && *at; at++)
    if (*at & 0x80) *at = '?';
  string = json_string(ascii);
  free(ascii);
  return string;
}

json_t *tw_json_merge(json_t *object, json_t *more) {
  if (json_object_update_new(object, more) == 0) return object;
  json_decref(object);
  return NULL;
}

json_t *tw_json_append(json_t *array, json_t *item) {
  if (json_array_append_new(array, item) == 0) return array;
  json_decref(array);
  return NULL;
}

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
