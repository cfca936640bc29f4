#include "invocation.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

tw_status invocation_open(invocation *call, int words) {
  *call = (invocation){.context = tw_context_create(), .settings = calloc((size_t)words + 1, sizeof(char *))};
  if (!call->context || !call->settings) return FAIL(call, TW_NO_MEMORY, "out of memory");
  TRY(tw_context_join_ranks(call->context));
  return console_attach(&call->screen, call->context) ? TW_OK : FAIL(call, TW_IO, "cannot open /dev/null");
}

void invocation_close(invocation *call) {
  tw_report_free(call->report);
  tw_simulation_free(call->simulation);
  tw_case_free(call->problem);
  tw_mesh_free(call->mesh);
  tw_context_free(call->context);
  free(call->settings);
}

const char *invocation_error(const invocation *call) {
  return call->fault[0] ? call->fault : tw_context_error(call->context);
}

/* The length of the path's extension if it is one of the three, or 0. */
static int extension_among(const char *path, const char *const extensions[3]) {
  const char *dot = strrchr(path, '.');
  for (int i = 0; dot && i < 3; i++)
    if (strcasecmp(dot, extensions[i]) == 0) return (int)strlen(dot);
  return 0;
}

int case_extension_length(const char *path) {
  return extension_among(path, (const char *[]){".yaml", ".yml", ".json"});
}

tw_status load_simulation(invocation *call) {
  if (extension_among(call->path, (const char *[]){".msh", ".neu", ".geo"}))
    return FAIL(call, TW_BAD_INPUT, "%s is a mesh, not a case; give a .yaml file that names it under \"mesh\"",
                call->path);
  TRY(tw_case_read(call->context, call->path, call->settings, call->setting_count, &call->problem));
  return tw_simulation_create(call->context, call->problem, &call->options, &call->simulation);
}
