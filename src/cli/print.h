/* The library's reports in words, on standard output. */
#ifndef TW_CLI_PRINT_H
#define TW_CLI_PRINT_H

#include "invocation.h"

#include <jansson.h>

/* Starts the format of a line, whose first word says what it is about. */
#define LABEL "%-12s"

/* A key's value; 0 or "" if it is absent. */
double number(const json_t *object, const char *key);
const char *text(const json_t *object, const char *key);
/* "s", or "" for a count of 1. */
const char *plural(double count);

typedef void report_printer(const json_t *report);

/* Prints and frees the invocation's report: in words, or as it is for --json. */
tw_status print_report(invocation *call, report_printer *in_words);
tw_status flush_output(invocation *call);

report_printer print_mesh, print_plan, print_check, print_summary, print_benchmark;

#endif
