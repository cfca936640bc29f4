/* One line of a table, as a spreadsheet or a person writes it. */
#ifndef TW_CASE_MEASURED_CELLS_H
#define TW_CASE_MEASURED_CELLS_H

#include "case/measured/table.h"

typedef struct {
  int count, filled; /* the second is without the empty cells at the end */
  const char *text[TW_TABLE_MAX_COLUMNS];
} tw_cells;

/* Cuts the line at its semicolons, tabs, commas or spaces, and strips quotes. Returns false if it has too many cells.
 */
bool tw_split_cells(char *line, tw_cells *cells);

/* Reads a finite number with a decimal point or comma, and nothing after it. */
bool tw_cell_number(const char *cell, double *value);

#endif
