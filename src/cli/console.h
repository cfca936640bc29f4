/* Standard error: messages, and a run's progress. On a terminal the progress is a bar that redraws itself; elsewhere it
 * is plain lines, ever further apart. */
#ifndef TW_CLI_CONSOLE_H
#define TW_CLI_CONSOLE_H

#include "tetwave.h"

#include <stdio.h>

typedef struct {
  bool silent, terminal, bar_shown;
  double next_line; /* the seconds into the run from which a plain line is due */
} console;

typedef struct {
  char text[32];
} phrase;

/* Shows the context's notes and warnings. The console must outlive their source. On all ranks but 0 it is silent, and
 * so is standard output; returns false if that fails. */
bool console_attach(console *screen, tw_context *context);
/* Prints a line in place of the bar. */
void console_say(console *screen, const char *prefix, const char *message);
void console_show_progress(console *screen, const tw_progress *progress);

/* "0.42 s", "3 min 20 s", "5 h 02 min" */
phrase duration(double seconds);

#endif
