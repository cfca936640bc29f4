/* The key table as a JSON Schema of draft 7, for editors. */
#ifndef TW_CASE_SCHEMA_H
#define TW_CASE_SCHEMA_H

#include "base/context.h"

#include <jansson.h>

/* The caller owns it. Returns NULL when memory is exhausted. */
json_t *tw_build_schema(tw_context *context);

#endif
