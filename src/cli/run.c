/* tetwave run */
#include "command.h"
#include "print.h"

#include <limits.h>
#include <signal.h>
#include <string.h>

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
  (void)number;
  interrupted = 1;
}

/* The first Ctrl-C stops the run at its next report, and a second kills it. A signal that the caller ignores, as a
 * shell does for a job in the background, stays ignored. */
static void stop_on_signal(int number, int flags) {
  struct sigaction earlier;
  sigaction(number, NULL, &earlier);
  if (earlier.sa_handler == SIG_IGN) return;
  sigaction(number, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART | flags}, NULL);
}

static bool follow_progress(void *user, const tw_progress *progress) {
  console_show_progress(user, progress);
  return !interrupted;
}

static tw_status run(invocation *call) {
  TRY(load_simulation(call));
  TRY(tw_simulation_describe(call->simulation, &call->report));
  TRY(print_report(call, print_plan));

  char beside_case[PATH_MAX + sizeof ".out"];
  snprintf(beside_case, sizeof beside_case, "%.*s.out", (int)strlen(call->path) - case_extension_length(call->path),
           call->path);
  const char *folder = call->folder ? call->folder : beside_case;
  stop_on_signal(SIGINT, (int)SA_RESETHAND);
  stop_on_signal(SIGTERM, 0);
  stop_on_signal(SIGUSR1, 0); /* mpirun passes this one on, and waits */
  tw_context_on_progress(call->context, follow_progress, &call->screen);
  TRY((call->resume ? tw_simulation_resume : tw_simulation_run)(call->simulation, folder));

  TRY(tw_simulation_summarize(call->simulation, &call->report));
  TRY(print_report(call, print_summary));
  printf(LABEL "%s\n", "results", folder);
  return TW_OK;
}

const command run_command = {
    .name = "run",
    .operand = "CASE.yaml",
    .purpose = "solve a case and write its results",
    .details = "Solves the case, and writes its outputs and summary.json in place of an earlier\n"
               "run's. Progress goes to standard error. Ctrl-C writes a checkpoint and stops.",
    .options = {OUTPUT_OPTION, SET_OPTION, BACKEND_OPTION, THREADS_OPTION, RESUME_OPTION, HELP_OPTION},
    .uses_ranks = true,
    .execute = run,
};
