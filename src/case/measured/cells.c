#include "case/measured/cells.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char letter) { return isdigit((unsigned char)letter); }

/* Commas are decimal where anything else parts the numbers. */
static char find_separator(const char *line) {
  bool quoted = false, tab = false, comma = false, spaced_numbers = false;
  for (const char *at = line; *at; at++) {
    quoted ^= *at == '"';
    if (quoted) continue;
    if (*at == ';') return ';';
    tab |= *at == '\t' && (at == line || at[-1] != ',');
    comma |= *at == ',';
    spaced_numbers |= is_digit(at[0]) && at[1] == ' ' && is_digit(at[1 + strspn(at + 1, " ")]);
  }
  if (tab) return '\t';
  return comma && !spaced_numbers ? ',' : ' ';
}

static const char *strip(char *start, char *end) {
  while (end > start && strchr(" \t\"", end[-1])) end--;
  *end = '\0';
  return start + strspn(start, " \t\"");
}

static void blank_no_break_spaces(char *line) {
  for (char *at = line; *at; at++)
    if (at[0] == '\xc2' && at[1] == '\xa0') at[0] = at[1] = ' ';
}

bool tw_split_cells(char *line, tw_cells *cells) {
  blank_no_break_spaces(line);
  const char separator = find_separator(line);
  cells->count = cells->filled = 0;
  for (bool more = true; more;) {
    char *end = line += strspn(line, " ");
    for (bool quoted = false; *end && (quoted || *end != separator); end++) quoted ^= *end == '"';
    more = *end;
    const char *text = strip(line, end);
    line = end + 1;
    if (cells->count == TW_TABLE_MAX_COLUMNS && *text) return false;
    if (cells->count < TW_TABLE_MAX_COLUMNS) cells->text[cells->count++] = text;
    if (*text) cells->filled = cells->count;
  }
  return true;
}

bool tw_cell_number(const char *cell, double *value) {
  char plain[64], *end;
  const size_t length = strspn(cell, "+-.,0123456789eE");
  if (!length || cell[length] || length >= sizeof plain) return false;
  memcpy(plain, cell, length + 1);
  char *comma = strchr(plain, ',');
  if (comma) *comma = '.';
  *value = strtod(plain, &end);
  return !*end && isfinite(*value);
}
