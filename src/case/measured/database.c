/* A page of the refractiveindex.info database. Its DATA is a list of tables and formulas, in micrometres. */
#include "case/document.h"
#include "case/keys.h"
#include "case/measured/cells.h"

#include <math.h>
#include <string.h>

enum { FORMULAS = 9, COEFFICIENTS = 17, FORMULA_POINTS = 4096 };

/* One of the terms that take two coefficients. */
static double term(int formula, double factor, double b, double w) {
  if (factor == 0) return 0;
  if (formula <= 2) return factor * w * w / (w * w - (formula == 1 ? b * b : b));
  return formula == 6 ? factor / (b - 1 / (w * w)) : factor * pow(w, b);
}

/* n at the wavelength w. The database counts its coefficients from 1. */
static double evaluate(int formula, const double c[COEFFICIENTS], double w) {
  const double square = w * w;
  double sum = c[0];
  if (formula == 7) {
    const double pole = 1 / (square - 0.028);
    return sum + pole * (c[1] + pole * c[2]) + square * (c[3] + square * (c[4] + square * c[5]));
  }
  if (formula == 8) {
    sum += term(2, c[1], c[2], w) + c[3] * square;
    return sqrt((1 + 2 * sum) / (1 - sum));
  }
  if (formula == 9) return sqrt(sum + c[1] / (square - c[2]) + c[3] * (w - c[4]) / ((w - c[4]) * (w - c[4]) + c[5]));
  int at = 1;
  for (; formula == 4 && at < 9; at += 4)
    if (c[at] != 0) sum += c[at] * pow(w, c[at + 1]) / (square - pow(c[at + 2], c[at + 3]));
  for (; at < COEFFICIENTS; at += 2) sum += term(formula, c[at], c[at + 1], w);
  if (formula <= 2 || formula == 6) sum += 1;
  return formula <= 4 ? sqrt(sum) : sum;
}

static tw_status find_text(tw_pool *pool, const tw_node *item, const char *key, const tw_node **node) {
  *node = item->kind == TW_NODE_MAP ? tw_value_named(item, key) : NULL;
  if (*node && (*node)->kind == TW_NODE_SCALAR) return TW_OK;
  return TW_REFUSE(pool, item->origin, "this item of DATA lacks \"%s\" as text; download the page again", key);
}

static tw_status read_numbers(tw_pool *pool, const tw_node *item, const char *key, int most, double *numbers) {
  const tw_node *node;
  TW_TRY(find_text(pool, item, key, &node));
  char *line = tw_pool_printf(pool, "%s", node->text);
  if (!line) return TW_NO_MEMORY;
  tw_cells cells;
  bool sound = tw_split_cells(line, &cells) && cells.filled > 0 && cells.filled <= most;
  for (int i = 0; sound && i < cells.filled; i++) sound = tw_cell_number(cells.text[i], &numbers[i]);
  if (sound) return TW_OK;
  return TW_REFUSE(pool, node->origin, "%s cannot be \"%s\"; give up to %d numbers, with spaces between them", key,
                   tw_excerpt_of(node->text).text, most);
}

static tw_status tabulate(tw_table *table, const tw_node *item, int formula) {
  double range[2] = {0}, coefficients[COEFFICIENTS] = {0};
  TW_TRY(read_numbers(table->pool, item, tw_value_named(item, "range") ? "range" : "wavelength_range", 2, range));
  TW_TRY(read_numbers(table->pool, item, "coefficients", COEFFICIENTS, coefficients));
  for (int i = 0; i < FORMULA_POINTS; i++) {
    const double wavelength = range[0] * pow(range[1] / range[0], i / (FORMULA_POINTS - 1.0));
    const double frequency = tw_spectral_frequency(wavelength, "um");
    if (!(frequency > 0) || !isnormal(frequency))
      return TW_REFUSE(table->pool, item->origin, "the formula's range is %g to %g; give two positive wavelengths",
                       range[0], range[1]);
    TW_TRY(tw_table_add(table, TW_N, frequency, evaluate(formula, coefficients, wavelength)));
  }
  return TW_OK;
}

static tw_status read_block(tw_table *table, const tw_node *item, const char *columns) {
  const tw_node *data;
  TW_TRY(find_text(table->pool, item, "data", &data));
  char *text = tw_pool_printf(table->pool, "um %s\n%s", columns, data->text);
  return text ? tw_read_rows(table, text, data->origin.line) : TW_NO_MEMORY;
}

static tw_status read_item(tw_table *table, const tw_node *item) {
  static const char *const blocks[][2] = {{"tabulated nk", "n k"}, {"tabulated n", "n"}, {"tabulated k", "k"}};
  static const char formula[] = "formula ";
  const tw_node *type;
  TW_TRY(find_text(table->pool, item, "type", &type));
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
    if (strcmp(type->text, blocks[i][0]) == 0) return read_block(table, item, blocks[i][1]);
  const char *number = strncmp(type->text, formula, strlen(formula)) == 0 ? type->text + strlen(formula) : "";
  if (number[0] > '0' && number[0] <= '0' + FORMULAS && !number[1]) return tabulate(table, item, number[0] - '0');
  return TW_REFUSE(table->pool, type->origin,
                   "the type \"%s\" gives neither n nor k; take a page with tabulated nk, n or k, or formula 1 to %d",
                   tw_excerpt_of(type->text).text, FORMULAS);
}

tw_status tw_read_database_page(tw_table *table, const char *text) {
  const tw_node *root;
  TW_TRY(tw_document_parse(table->pool, &(tw_source){text, strlen(text), {table->path, 1, 1}}, &root));
  const tw_node *data = root->kind == TW_NODE_MAP ? tw_value_named(root, "DATA") : NULL;
  if (!data || data->kind != TW_NODE_LIST || data->count > TW_CURVES)
    return TW_REFUSE(
        table->pool, (data ? data : root)->origin,
        "this has no DATA, as a list of one or two items; give a material's page from refractiveindex.info");
  for (int i = 0; i < data->count; i++) TW_TRY(read_item(table, data->entries[i].value));
  return TW_OK;
}
