/* One call of the program: what was asked for, and what was made for it. */
#ifndef TW_CLI_INVOCATION_H
#define TW_CLI_INVOCATION_H

#include "console.h"
#include "tetwave.h"

/* Returns from the calling function if the call failed. */
#define TRY(call)                                                                                                      \
  do {                                                                                                                 \
    const tw_status outcome = (call);                                                                                  \
    if (outcome != TW_OK) return outcome;                                                                              \
  } while (0)

/* Records a failure that is not the library's, and gives the status. */
#define FAIL(call, status, ...) (snprintf((call)->fault, sizeof(call)->fault, __VA_ARGS__), (status))

/* The strings point into the program's arguments. All else is owned, so an error path is a plain return. */
typedef struct {
  const char *path, *folder, *output_file, *sweeps, *tolerance;
  const char **settings; /* of --set or -d */
  int setting_count;
  tw_options options;
  tw_workload workload;
  bool resume, no_pictures, json, help;

  tw_context *context;
  tw_mesh *mesh;
  tw_case *problem;
  tw_simulation *simulation;
  char *report;
  console screen;
  char fault[1024];
} invocation;

/* `words` is the number of the program's arguments. Close the invocation whether this succeeds or not. */
tw_status invocation_open(invocation *call, int words);
void invocation_close(invocation *call);
const char *invocation_error(const invocation *call);

/* The length of a case file's extension with its dot, or 0 for any other path. */
int case_extension_length(const char *path);
/* Reads the case, applies the settings, and creates the simulation. */
tw_status load_simulation(invocation *call);

#endif
