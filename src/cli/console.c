#include "console.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static const double least_line_gap = 2, most_line_gap = 60; /* seconds */

phrase duration(double seconds) {
  phrase words;
  const double whole = round(seconds), minutes = round(seconds / 60);
  if (whole < 60)
    snprintf(words.text, sizeof words.text, "%.*f s", seconds < 1 ? 2 : seconds < 10 ? 1 : 0, seconds);
  else if (whole < 3600)
    snprintf(words.text, sizeof words.text, "%.0f min %02.0f s", floor(whole / 60), fmod(whole, 60));
  else if (minutes < 48 * 60)
    snprintf(words.text, sizeof words.text, "%.0f h %02.0f min", floor(minutes / 60), fmod(minutes, 60));
  else
    snprintf(words.text, sizeof words.text, "%.3g days", seconds / 86400);
  return words;
}

void console_say(console *screen, const char *prefix, const char *message) {
  if (screen->silent) return;
  fprintf(stderr, "%s%s%s\n", screen->bar_shown ? CLEAR_LINE : "", prefix, message);
  screen->bar_shown = false;
}

static void log_message(void *user, tw_severity severity, const char *message) {
  console_say(user, severity == TW_WARNING ? "warning: " : "", message);
}

bool console_attach(console *screen, tw_context *context) {
  const char *kind = getenv("TERM");
  *screen = (console){.silent = tw_rank(context) != 0,
                      .terminal = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0)};
  tw_context_on_log(context, log_message, screen);
  return !screen->silent || freopen("/dev/null", "w", stdout);
}

static int terminal_columns(void) {
  struct winsize size;
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

/* A line that wraps cannot be redrawn, so it is cut to the terminal's width. */
static void draw_bar(console *screen, double fraction, const char *status) {
  enum { WIDTH = 24 };
  char bar[WIDTH + 1] = "", line[256];
  for (int i = 0; i < WIDTH; i++) bar[i] = i + 1 <= fraction * WIDTH ? '#' : '-';
  const int columns = terminal_columns();
  const bool has_room = (int)strlen(status) + WIDTH + 3 < columns;
  snprintf(line, sizeof line, "[%s] %s", bar, status);
  fprintf(stderr, CLEAR_LINE "%.*s", columns - 1, has_room ? line : status);
  screen->bar_shown = true;
}

void console_show_progress(console *screen, const tw_progress *progress) {
  if (screen->silent || progress->seconds == 0) return;
  const bool finished = progress->step == progress->steps;
  const double fraction = (double)progress->step / (double)progress->steps;
  char status[128];
  snprintf(status, sizeof status, "%3.0f%%  %s left  step %lld of %s%lld", floor(100 * fraction),
           duration(progress->seconds_left).text, (long long)progress->step, progress->estimated ? "about " : "",
           (long long)progress->steps);
  if (screen->terminal && !finished) {
    draw_bar(screen, fraction, status);
  } else if (finished || progress->seconds >= screen->next_line) {
    console_say(screen, "", status);
    screen->next_line = progress->seconds + fmin(fmax(progress->seconds, least_line_gap), most_line_gap);
  }
}
