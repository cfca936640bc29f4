/* Tables in rows and columns. A header names the columns of the rows below it, and a file may have several. */
#include "case/measured/cells.h"
#include "case/units.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define REFUSE(in, line, text, ...)                                                                                    \
  TW_FAIL((in)->table->pool->context, TW_BAD_INPUT, "%s:%d: " text, (in)->table->path, line, __VA_ARGS__)

enum { AXIS = TW_CURVES, ROLES, NONE = -1 };

typedef struct {
  int line, count; /* no line: the table has shown no layout yet */
  int column[ROLES];
  const char *unit, *usual_unit; /* as the header states it, and as its names suggest */
  const char *unknown;           /* the name of a column that may be meant for n or k */
} layout;

typedef struct {
  tw_table *table;
  int line;
  layout layout;
  bool has_rows;             /* under this layout */
  int text_line, text_cells; /* the last line that was neither a row nor a header */
  const char *text;
  bool has_point, has_comma;
  int k_line; /* of a header that names k */
} row_reader;

static bool is_letter(char byte) { return isalnum((unsigned char)byte) || !isascii(byte); }

/* Moves to the next word, and gives its length. */
static size_t find_word(const char **at) {
  while (**at && !is_letter(**at)) ++*at;
  size_t length = 0;
  while (is_letter((*at)[length])) length++;
  return length;
}

static int role_of(const char *cell) {
  static const char *const names[ROLES][10] = {
      [TW_N] = {"n", "refractive"},
      [TW_K] = {"k", "kappa", "\u03ba", "extinction"},
      [AXIS] = {"wavelength", "wavelengths", "wl", "lambda", "\u03bb", "energy", "photon", "frequency", "freq"}};
  const size_t length = find_word(&cell);
  for (int role = 0; role < ROLES; role++)
    for (const char *const *name = names[role]; *name; name++)
      if (strlen(*name) == length && strncasecmp(cell, *name, length) == 0) return role;
  return NONE;
}

/* The unit that a cell ends with, as in "Wavelength (nm)", or NULL. A digit means a scale or a power, as in "1/cm". */
static const char *unit_of(const char *cell) {
  if (strpbrk(cell, "0123456789")) return NULL;
  char word[16] = "";
  for (size_t length; (length = find_word(&cell)); cell += length) {
    const size_t kept = length < sizeof word ? length : 0;
    memcpy(word, cell, kept);
    word[kept] = '\0';
  }
  if (word[0] == '\xb5') word[0] = 'u'; /* micro, in the code pages of Windows */
  return tw_spectral_unit(word);
}

/* Returns false if the cells are no header. */
static bool read_header(row_reader *in, const tw_cells *cells) {
  layout found = {.line = in->line, .column = {NONE, NONE, NONE}};
  const char *repeated = NULL;
  for (int i = 0; i < cells->filled; i++) {
    const char *cell = cells->text[i], *unit = unit_of(cell);
    int role = role_of(cell);
    if (strcmp(cell, "#") == 0) continue;
    if (role == NONE && unit && found.count > 0 && found.column[AXIS] == found.count - 1 && !found.unit) {
      found.unit = unit; /* cut off its name, as in "Wavelength, nm" */
      continue;
    }
    if (role == NONE && unit) role = AXIS;
    const int column = found.count++;
    if (role == NONE && *cell) found.unknown = cell;
    if (role == NONE || (role == AXIS && found.column[AXIS] != NONE)) continue;
    if (found.column[role] != NONE) repeated = cell;
    found.column[role] = column;
    if (role == AXIS) found.unit = unit;
    if (strcmp(cell, "wl") == 0) found.usual_unit = "um"; /* as refractiveindex.info exports it */
  }
  const int curves = (found.column[TW_N] != NONE) + (found.column[TW_K] != NONE);
  if (found.column[AXIS] == NONE || curves == 0) return false;
  if (repeated || curves == TW_CURVES) found.unknown = repeated;
  in->layout = found;
  in->has_rows = false;
  return true;
}

static bool is_all_numbers(const tw_cells *cells) {
  double value;
  for (int i = 0; i < cells->filled; i++)
    if (!tw_cell_number(cells->text[i], &value)) return false;
  return cells->filled > 1;
}

static tw_status assume_layout(row_reader *in, const tw_cells *cells) {
  if (cells->filled > 3 || in->text_cells == cells->filled)
    return REFUSE(in, in->line, "no header says which of these %d columns are the wavelength, n and k; put %s above",
                  cells->filled, "a row such as \"wavelength (nm), n, k\"");
  in->layout = (layout){.line = in->line, .count = cells->filled, .column = {1, cells->filled == 3 ? 2 : NONE, 0}};
  return TW_OK;
}

/* Checks the layout once a row shows that it is not a title. */
static tw_status start_rows(row_reader *in) {
  layout *columns = &in->layout;
  const char *stated = in->table->unit;
  if (columns->unknown)
    return REFUSE(in, columns->line, "the column \"%s\" is unclear; name one column n and one k, or remove it",
                  tw_excerpt_of(columns->unknown).text);
  if (stated && columns->unit && strcmp(stated, columns->unit) != 0)
    return REFUSE(in, columns->line, "the table is in %s, but the material's \"unit\" is %s; remove that key",
                  columns->unit, stated);
  if (!columns->unit) columns->unit = stated ? stated : columns->usual_unit;
  if (!columns->unit)
    return REFUSE(in, columns->line, "the wavelengths have no unit; %s",
                  "put it in the header, as in \"wavelength (nm), n, k\", or in the material, as in \"unit: nm\"");
  if (columns->column[TW_K] != NONE) in->k_line = columns->line;
  in->has_rows = true;
  in->text_line = 0;
  return TW_OK;
}

static tw_status read_number(row_reader *in, const char *cell, double *value) {
  if (!tw_cell_number(cell, value))
    return REFUSE(in, in->line, "\"%s\" is not a number; write one like 0.25 or 1e-3", tw_excerpt_of(cell).text);
  in->has_point |= strchr(cell, '.') != NULL;
  in->has_comma |= strchr(cell, ',') != NULL;
  if (!in->has_point || !in->has_comma) return TW_OK;
  return REFUSE(in, in->line, "with \"%s\", numbers have both points and commas; remove any thousands separators",
                cell);
}

static tw_status read_row(row_reader *in, const tw_cells *cells) {
  const layout *columns = &in->layout;
  if (!in->has_rows) TW_TRY(start_rows(in));
  if (in->text_line)
    return REFUSE(in, in->text_line, "\"%s\" is not a number, but lies among the rows; mend it, or start it with #",
                  tw_excerpt_of(in->text).text);
  if (cells->filled > columns->count || cells->count < columns->count)
    return REFUSE(in, in->line,
                  "this row has %d cells, where line %d has %d; give each row the same, and with decimal commas put "
                  "semicolons between them",
                  cells->filled, columns->line, columns->count);
  const char *place = cells->text[columns->column[AXIS]];
  double value;
  TW_TRY(read_number(in, place, &value));
  const double frequency = tw_spectral_frequency(value, columns->unit);
  if (!(frequency > 0) || !isnormal(frequency))
    return REFUSE(in, in->line, "%s %s is no wavelength or frequency; give a positive one", place, columns->unit);
  for (int kind = 0; kind < TW_CURVES; kind++) {
    if (columns->column[kind] == NONE || !*cells->text[columns->column[kind]]) continue;
    TW_TRY(read_number(in, cells->text[columns->column[kind]], &value));
    TW_TRY(tw_table_add(in->table, kind, frequency, value));
  }
  return TW_OK;
}

/* One number in its place makes a row, so that a fault in the rest is not passed over as a title. */
static bool is_row(const layout *columns, const tw_cells *cells) {
  double value;
  for (int role = 0; columns->line && role < ROLES; role++) {
    const int column = columns->column[role];
    const bool in_place = column != NONE && (role == AXIS ? column < cells->count : cells->count == columns->count);
    if (in_place && tw_cell_number(cells->text[column], &value)) return true;
  }
  return columns->line && is_all_numbers(cells);
}

static tw_status read_line(row_reader *in, char *line) {
  const bool is_comment = line[strspn(line, " \t\"")] == '#';
  tw_cells cells;
  if (!tw_split_cells(line, &cells))
    return is_comment ? TW_OK
                      : REFUSE(in, in->line, "this line has over %d cells; keep the wavelength, n and k",
                               TW_TABLE_MAX_COLUMNS);
  if (!cells.filled) return TW_OK;
  if (!in->layout.line && is_all_numbers(&cells)) TW_TRY(assume_layout(in, &cells));
  const int axis = in->layout.column[AXIS];
  const char *first = cells.text[axis < cells.count ? axis : 0];
  if (!is_comment && is_row(&in->layout, &cells)) return read_row(in, &cells);
  if ((is_comment && in->has_rows) || read_header(in, &cells) || is_comment) return TW_OK;
  if (in->layout.line && !in->layout.unit) in->layout.unit = unit_of(first); /* a row of units */
  in->text_line = in->line, in->text_cells = cells.filled, in->text = first;
  return TW_OK;
}

tw_status tw_read_rows(tw_table *table, char *text, int first_line) {
  row_reader in = {.table = table, .line = first_line};
  for (; text; in.line++) TW_TRY(read_line(&in, strsep(&text, "\n")));
  if (!in.k_line || table->curve[TW_K].count) return TW_OK;
  return REFUSE(&in, in.k_line, "the column k has no values; %s", "fill it, or remove it if there is no loss");
}
