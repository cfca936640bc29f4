/* Building JSON. Each function takes over the values that it is given. A failure gives NULL, which passes through these
 * functions and json_pack, so that only the last result needs checking. */
#ifndef TW_BASE_JSON_H
#define TW_BASE_JSON_H

#include "base/context.h"

#include <jansson.h>

/* Any text, such as a path: where it is not UTF-8, question marks stand for the bytes beyond ASCII. */
json_t *tw_json_text(const char *text);
/* The object with the keys of `more` added or replaced. */
json_t *tw_json_merge(json_t *object, json_t *more);
json_t *tw_json_append(json_t *array, json_t *item);

/* Takes over the object, and fails if it is NULL. Collective. The caller owns *report. */
tw_status tw_report_finish(tw_context *context, json_t *object, char **report);

#endif
