/* tetwave schema */
#include "command.h"
#include "print.h"

static tw_status schema(invocation *call) {
  TRY(tw_case_schema(call->context, &call->report));
  puts(call->report);
  return TW_OK;
}

const command schema_command = {
    .name = "schema",
    .purpose = "print a JSON Schema of case files",
    .details = "Editors use it to complete and check cases. Save it as tetwave.schema.json, and start\n"
               "a case with the line:  # yaml-language-server: $schema=tetwave.schema.json",
    .options = {HELP_OPTION},
    .execute = schema,
};
