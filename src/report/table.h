/* Reading one of the run's own CSV files, a row at a time. The thread's locale must be "C". */
#ifndef TW_REPORT_TABLE_H
#define TW_REPORT_TABLE_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
  FILE *stream;
  char *header, *row;
  size_t header_bytes, row_bytes;
  int columns;
} tw_table;

/* False if there is no such table. End with tw_table_close either way. */
bool tw_table_open(const char *folder, const char *name, tw_table *table);
void tw_table_close(tw_table *table);
bool tw_table_next(tw_table *table);
/* Goes back to before the first row. */
void tw_table_rewind(tw_table *table);

typedef struct {
  char text[48];
} tw_cell;

/* A cell of the header or the row. */
tw_cell tw_table_cell(const char *line, int column);
/* -1 if there is no such column. */
int tw_table_column(const tw_table *table, const char *name);
double tw_table_number(const tw_table *table, int column);

#endif
