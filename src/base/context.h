/* Errors, warnings and notes. */
#ifndef TW_BASE_CONTEXT_H
#define TW_BASE_CONTEXT_H

#include "tetwave.h"

#define TW_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

enum { TW_MESSAGE_BYTES = 4096 };

/* Returns from the calling function if the call failed. */
#define TW_TRY(call)                                                                                                   \
  do {                                                                                                                 \
    const tw_status try_status = (call);                                                                               \
    if (try_status != TW_OK) return try_status;                                                                        \
  } while (0)

/* Records the message and gives the status: `return TW_FAIL(context, TW_BAD_INPUT, "%s:%d: ...", path, line);`
 * It is a macro so that static analysis sees the status. */
#define TW_FAIL(context, status, ...) (tw_set_error(context, __VA_ARGS__), (status))

/* The arguments may include tw_context_error(context), to put a place before a callee's message. */
void tw_set_error(tw_context *context, const char *format, ...) TW_PRINTF(2);
void tw_note(tw_context *context, const char *format, ...) TW_PRINTF(2);
/* Logs a warning, and keeps it for the summary. */
void tw_warn(tw_context *context, const char *format, ...) TW_PRINTF(2);
/* While `skip` is set, a warning is dropped if it repeats one from the index `first` on. */
void tw_skip_repeated_warnings(tw_context *context, bool skip, int first);
int tw_warning_count(const tw_context *context);
const char *tw_warning(const tw_context *context, int index);

/* Tells the progress callback, and returns false if it asks to stop. */
bool tw_report_progress(tw_context *context, const tw_progress *progress);

/* Wall time in seconds, from an arbitrary origin. */
double tw_seconds(void);

#endif
