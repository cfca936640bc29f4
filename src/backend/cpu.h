/* What this rank's CPU offers. */
#ifndef TW_BACKEND_CPU_H
#define TW_BACKEND_CPU_H

#include "base/context.h"

/* The widest instruction set that was built and that the processor has, up to the one that $TETWAVE_ISA names. */
tw_status tw_cpu_target(tw_context *context, const char **target, const char **description);

/* `asked`; or for 0, this rank's share of the cores that it may use. Collective. */
tw_status tw_cpu_threads(tw_context *context, int asked, int *threads);

#endif
