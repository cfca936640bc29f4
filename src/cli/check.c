/* tetwave check */
#include "command.h"
#include "print.h"

static tw_status check_mesh(invocation *call) {
  TRY(tw_mesh_read(call->context, call->path, &call->mesh));
  TRY(tw_mesh_describe(call->context, call->mesh, &call->report));
  return print_report(call, print_mesh);
}

static tw_status check_case(invocation *call) {
  TRY(load_simulation(call));
  TRY(tw_simulation_check(call->simulation, &call->report));
  return print_report(call, print_check);
}

static tw_status check(invocation *call) {
  return case_extension_length(call->path) || call->setting_count ? check_case(call) : check_mesh(call);
}

const command check_command = {
    .name = "check",
    .operand = "CASE.yaml|MESH",
    .purpose = "do everything but the stepping",
    .details = "Checks a mesh (.msh, .neu or .geo) and lists its groups. For a case it also gives\n"
               "the step, the element that limits it, the memory and the run time. Writes no file.",
    .options = {SET_OPTION, BACKEND_OPTION, THREADS_OPTION, JSON_OPTION, HELP_OPTION},
    .uses_ranks = true,
    .execute = check,
};
