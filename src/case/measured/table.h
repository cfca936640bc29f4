/* A material's refractive index n + ik, from a file. */
#ifndef TW_CASE_MEASURED_TABLE_H
#define TW_CASE_MEASURED_TABLE_H

#include "case/node.h"

enum { TW_TABLE_MAX_BYTES = 8 << 20, TW_TABLE_MAX_COLUMNS = 64 };

typedef struct {
  double frequency, value; /* the first in Hz */
} tw_curve_point;

typedef struct {
  int64_t count, capacity;
  tw_curve_point *point;
} tw_curve;

typedef enum { TW_N, TW_K, TW_CURVES } tw_curve_kind;

typedef struct {
  tw_pool *pool; /* owns the curves */
  const char *path;
  const char *unit;          /* of the first column, if the case states it */
  tw_curve curve[TW_CURVES]; /* that of k may be empty */
} tw_table;

/* Fills the curves, each with strictly rising frequencies. The thread's locale must be "C". */
tw_status tw_read_table(tw_table *table);

/* A cubic through the points that does not overshoot them. An empty curve gives 0. */
double tw_curve_at(const tw_curve *curve, double frequency);

/* For the readers of each format. They take text from tw_tidy_text, and change it. */
tw_status tw_table_add(tw_table *table, tw_curve_kind kind, double frequency, double value);
tw_status tw_read_rows(tw_table *table, char *text, int first_line);
tw_status tw_read_database_page(tw_table *table, const char *text);

#endif
