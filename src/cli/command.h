/* What a command supplies. Each has one file here, and one row in the table in main.c. */
#ifndef TW_CLI_COMMAND_H
#define TW_CLI_COMMAND_H

#include "invocation.h"

typedef enum {
  OUTPUT_OPTION = 1,
  SET_OPTION,
  RESUME_OPTION,
  DIMENSION_OPTION,
  ORDER_OPTION,
  ELEMENTS_OPTION,
  PRECISION_OPTION,
  INTEGRATOR_OPTION,
  OUTPUT_FILE_OPTION,
  SWEEPS_OPTION,
  TOLERANCE_OPTION,
  DIELECTRIC_OPTION,
  PICTURES_OPTION,
  NO_PICTURES_OPTION,
  BACKEND_OPTION,
  THREADS_OPTION,
  JSON_OPTION,
  HELP_OPTION,
  OPTION_LIMIT
} option_id;

typedef struct {
  const char *name;
  const char *operand; /* as the help shows it; NULL if it takes none */
  const char *purpose, *details;
  option_id options[OPTION_LIMIT]; /* 0 ends the list */
  bool uses_ranks;
  bool operand_then_folder; /* either may be left out */
  tw_status (*execute)(invocation *call);
} command;

extern const command run_command, check_command, bench_command, relax_command, line_command, new_command,
    schema_command;

#endif
