/* tetwave relax */
#include "command.h"
#include "print.h"

#include <stdlib.h>

static tw_status read_goal(invocation *call, tw_relaxation *goal) {
  if (!call->sweeps == !call->tolerance)
    return FAIL(call, TW_BAD_INPUT, "give either --sweeps S or --tolerance T%s", call->sweeps ? ", not both" : "");
  char *end;
  if (call->sweeps) {
    goal->sweeps = strtoll(call->sweeps, &end, 10);
    if (!*end && goal->sweeps >= 0 && goal->sweeps < INT64_MAX) return TW_OK;
    return FAIL(call, TW_BAD_INPUT, "--sweeps cannot be \"%s\"; give a whole number, 0 or more", call->sweeps);
  }
  goal->tolerance = strtod(call->tolerance, &end);
  if (!*end && goal->tolerance > 0 && goal->tolerance < 1) return TW_OK;
  return FAIL(call, TW_BAD_INPUT, "--tolerance cannot be \"%s\"; give a number between 0 and 1, such as 1e-10",
              call->tolerance);
}

static void print_relaxation(const json_t *report) {
  const double threads = number(report, "threads"), ranks = number(report, "ranks");
  const double seconds = number(report, "seconds");
  printf(LABEL "%.0f x %.0f, %s\n", "grid", number(report, "rows"), number(report, "columns"),
         text(report, "precision"));
  printf(LABEL "%s (%s), %.0f rank%s, %.0f thread%s\n", "back end", text(report, "backend"), text(report, "device"),
         ranks, plural(ranks), threads, plural(threads));
  if (json_object_get(report, "cycles"))
    printf(LABEL "%.0f in %.3g s; the residual is %.2g of its start\n", "cycles", number(report, "cycles"), seconds,
           number(report, "reduction"));
  else
    printf(LABEL "%.0f in %.3g s, at %.4g billion cell updates a second\n", "sweeps", number(report, "sweeps"), seconds,
           1e-9 * number(report, "updates_per_second"));
  printf(LABEL "%s\n", "wall time", duration(number(report, "total_seconds")).text);
}

static bool follow_sweeps(void *user, const tw_progress *progress) {
  console_show_progress(user, progress);
  return true;
}

static tw_status relax(invocation *call) {
  tw_relaxation goal = {0};
  TRY(read_goal(call, &goal));
  if (!call->output_file) return FAIL(call, TW_BAD_INPUT, "the output is missing; add --output OUT.npy");
  tw_context_on_progress(call->context, follow_sweeps, &call->screen);
  TRY(tw_relax_file(call->context, call->path, call->output_file, &goal, &call->options, &call->report));
  return print_report(call, print_relaxation);
}

const command relax_command = {
    .name = "relax",
    .operand = "IN.npy",
    .purpose = "sweep a grid, or solve it by multigrid",
    .details = "A sweep sets each inner cell of a float32 or float64 grid to\n"
               "0.2 * (west + centre + east + north + south), and keeps the border. Give a number of\n"
               "sweeps, or a tolerance to which multigrid finds their limit.",
    .options = {OUTPUT_FILE_OPTION, SWEEPS_OPTION, TOLERANCE_OPTION, BACKEND_OPTION, THREADS_OPTION, JSON_OPTION,
                HELP_OPTION},
    .uses_ranks = true,
    .execute = relax,
};
