/* tetwave bench */
#include "command.h"
#include "print.h"

static tw_status bench(invocation *call) {
  TRY(tw_benchmark(call->context, &call->workload, &call->options, &call->report));
  return print_report(call, print_benchmark);
}

const command bench_command = {
    .name = "bench",
    .purpose = "measure this machine's speed",
    .details = "Steps a box and gives the median speed of five batches, in billions of degrees of\n"
               "freedom (DOF) per second and pass. A pass is one ADER step or one Runge-Kutta stage.\n"
               "By default the box has 30 million DOF on the CPU and 80 million on a GPU.",
    .options = {DIMENSION_OPTION, ORDER_OPTION, ELEMENTS_OPTION, PRECISION_OPTION, INTEGRATOR_OPTION, BACKEND_OPTION,
                THREADS_OPTION, JSON_OPTION, HELP_OPTION},
    .uses_ranks = true,
    .execute = bench,
};
