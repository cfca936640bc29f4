#include "base/context.h"

#include "base/comm_link.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct tw_context {
  char error[TW_MESSAGE_BYTES];
  char **warnings;
  int warning_count;
  bool skips_repeats;
  int first_repeatable;
  tw_log_callback *log;
  tw_progress_callback *progress;
  void *log_user, *progress_user;
  tw_ranks *ranks;
};

const char *tw_version(void) { return TW_VERSION; }

tw_context *tw_context_create(void) { return calloc(1, sizeof(tw_context)); }

void tw_context_free(tw_context *context) {
  if (!context) return;
  if (context->ranks) context->ranks->link->leave(context);
  for (int i = 0; i < context->warning_count; i++) free(context->warnings[i]);
  free(context->warnings);
  free(context);
}

void tw_context_on_log(tw_context *context, tw_log_callback *callback, void *user) {
  context->log = callback;
  context->log_user = user;
}

void tw_context_on_progress(tw_context *context, tw_progress_callback *callback, void *user) {
  context->progress = callback;
  context->progress_user = user;
}

const char *tw_context_error(const tw_context *context) { return context->error; }

tw_ranks *tw_context_ranks(const tw_context *context) { return context->ranks; }

void tw_context_set_ranks(tw_context *context, tw_ranks *ranks) { context->ranks = ranks; }

void tw_set_error(tw_context *context, const char *format, ...) {
  char message[TW_MESSAGE_BYTES] = "";
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  const bool adds_to_last = *context->error && strstr(message, context->error) && strcmp(message, context->error);
  if (context->ranks && !(adds_to_last && context->ranks->shared_failure)) {
    context->ranks->shared_failure = TW_OK;
    context->ranks->failed_alone = true;
  }
  memcpy(context->error, message, sizeof message);
}

static void keep_warning(tw_context *context, const char *message) {
  char **warnings = realloc(context->warnings, (size_t)(context->warning_count + 1) * sizeof *warnings);
  if (!warnings) return;
  context->warnings = warnings;
  warnings[context->warning_count] = strdup(message);
  if (warnings[context->warning_count]) context->warning_count++;
}

void tw_skip_repeated_warnings(tw_context *context, bool skip, int first) {
  context->skips_repeats = skip;
  context->first_repeatable = first;
}

static bool is_repeat(const tw_context *context, const char *message) {
  for (int i = context->first_repeatable; context->skips_repeats && i < context->warning_count; i++)
    if (!strcmp(context->warnings[i], message)) return true;
  return false;
}

static void log_message(tw_context *context, tw_severity severity, const char *format, va_list arguments) {
  char message[TW_MESSAGE_BYTES];
  vsnprintf(message, sizeof message, format, arguments);
  if (is_repeat(context, message)) return;
  if (severity == TW_WARNING) keep_warning(context, message);
  if (context->log) context->log(context->log_user, severity, message);
}

void tw_note(tw_context *context, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  log_message(context, TW_NOTE, format, arguments);
  va_end(arguments);
}

void tw_warn(tw_context *context, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  log_message(context, TW_WARNING, format, arguments);
  va_end(arguments);
}

int tw_warning_count(const tw_context *context) { return context->warning_count; }

const char *tw_warning(const tw_context *context, int index) { return context->warnings[index]; }

bool tw_report_progress(tw_context *context, const tw_progress *progress) {
  return !context->progress || context->progress(context->progress_user, progress);
}

double tw_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
