#include "report/table.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool tw_table_open(const char *folder, const char *name, tw_table *table) {
  char path[PATH_MAX];
  *table = (tw_table){.columns = 1};
  if (snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX) table->stream = fopen(path, "re");
  if (!table->stream || getline(&table->header, &table->header_bytes, table->stream) < 0) return false;
  for (const char *at = table->header; *at; at++) table->columns += *at == ',';
  return true;
}

void tw_table_close(tw_table *table) {
  if (table->stream) fclose(table->stream);
  free(table->header);
  free(table->row);
}

bool tw_table_next(tw_table *table) { return getline(&table->row, &table->row_bytes, table->stream) > 0; }

void tw_table_rewind(tw_table *table) {
  rewind(table->stream);
  tw_table_next(table);
}

static const char *start_of(const char *line, int column) {
  for (; column > 0 && *line; line++) column -= *line == ',';
  return line;
}

tw_cell tw_table_cell(const char *line, int column) {
  const char *start = start_of(line, column);
  tw_cell cell;
  snprintf(cell.text, sizeof cell.text, "%.*s", (int)strcspn(start, ",\n"), start);
  return cell;
}

int tw_table_column(const tw_table *table, const char *name) {
  for (int column = 0; column < table->columns; column++)
    if (strcmp(tw_table_cell(table->header, column).text, name) == 0) return column;
  return -1;
}

double tw_table_number(const tw_table *table, int column) { return strtod(start_of(table->row, column), NULL); }
