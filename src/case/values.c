#include "case/values.h"

#include "base/names.h"
#include "case/dimension.h"
#include "case/expression.h"
#include "case/rules.h"
#include "case/syntax.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_NAME_BYTES = 100 };

const char *const tw_flag_words[] = {"false", "true", "no", "yes", "off", "on", NULL};

static const char *list_words(tw_pool *scratch, const char *const *words) {
  const char *text = words[0];
  for (int i = 1; text && words[i]; i++)
    text = tw_pool_printf(scratch, "%s%s%s", text, words[i + 1] ? ", " : " or ", words[i]);
  return text;
}

const char *tw_describe_value(tw_pool *scratch, const tw_key *key) {
  switch (key->type) {
  case TW_KEY_INTEGER:
    return tw_pool_printf(scratch, "a whole number from %d to %d", key->least, key->most);
  case TW_KEY_COUNTS:
    return tw_pool_printf(scratch, "a whole number from %d to %d for each axis, as in [4, 4, 4]", key->least,
                          key->most);
  case TW_KEY_POSITIVE:
    return "a positive number";
  case TW_KEY_AMOUNT:
    return "a positive number, or 0";
  case TW_KEY_NUMBER:
    return "a number";
  case TW_KEY_NUMBERS:
    return tw_pool_printf(scratch, "a list of up to %d %s, or {from: .., to: .., points: ..}", TW_MAX_NUMBERS,
                          key->quantity == TW_FREQUENCY ? "positive frequencies" : "numbers");
  case TW_KEY_TENSOR:
    return "a number, three numbers for x, y and z, or three rows of three";
  case TW_KEY_FLAG:
    return "true or false";
  case TW_KEY_AXES:
    return "a list of axes, as in [x, y]";
  case TW_KEY_DIRECTION:
    return "three numbers, in 2D too, as in [1, 0, 0]";
  case TW_KEY_GROUP:
    return key->example ? key->example : "a name or number from the mesh";
  case TW_KEY_POINT:
    return "a point, as in [0, 0.5, 1]";
  case TW_KEY_POINTS:
    return "a list of points, as in [[0, 0, 0], [0, 0.5, 1]]";
  case TW_KEY_WORD:
  case TW_KEY_VARIANT:
    return key->example ? key->example : list_words(scratch, key->words);
  case TW_KEY_UNIT:
    return "a unit of length, such as mm";
  case TW_KEY_NAME:
    return tw_pool_printf(scratch, "a file name of letters and digits, with _ - + . and spaces, in at most %d bytes",
                          MAX_NAME_BYTES);
  case TW_KEY_PATH:
    return key->example;
  case TW_KEY_FORMULA:
    return "an expression in quotes, as in \"sin(pi*x)\"";
  default:
    return tw_pool_printf(scratch, "a %s, as in %s", key->type == TW_KEY_LIST ? "list" : "map", key->example);
  }
}

tw_status tw_refuse_value(const tw_reader *reader, const tw_key *key, const tw_node *node) {
  tw_pool *scratch = reader->scratch;
  if ((key->keys || key->item) && tw_lacks_space(node)) return tw_refuse_lacking_space(scratch, node);
  const char *wanted = tw_describe_value(scratch, key);
  if (!wanted) return TW_NO_MEMORY;
  if (node->kind == TW_NODE_MAP)
    return TW_REFUSE(scratch, node->origin, "%s cannot be a map; give %s", key->name, wanted);
  if (node->kind == TW_NODE_LIST)
    return TW_REFUSE(scratch, node->origin, "%s cannot be a list of %d; give %s", key->name, node->count, wanted);
  if (!node->text[0]) return TW_REFUSE(scratch, node->origin, "%s is empty; give %s", key->name, wanted);
  return TW_REFUSE(scratch, node->origin, "%s cannot be \"%s\"; give %s", key->name, tw_excerpt_of(node->text).text,
                   wanted);
}

tw_status tw_refuse_missing(const tw_reader *reader, const tw_key *key, const tw_key *row, const tw_node *map) {
  const char *wanted = tw_describe_value(reader->scratch, row);
  if (!wanted) return TW_NO_MEMORY;
  return TW_REFUSE(reader->scratch, map->origin, "%s lacks \"%s\" (%s); give %s", key->name, row->name,
                   row->description, wanted);
}

static bool has_text(const tw_node *node) { return node->kind == TW_NODE_SCALAR && node->text[0]; }

static tw_status read_number(const tw_reader *reader, const tw_key *key, const tw_node *node, tw_quantity quantity,
                             double *number) {
  if (!has_text(node)) return tw_refuse_value(reader, key, node);
  return tw_read_quantity(reader->scratch, node, key->name, quantity, &reader->problem->units, number);
}

static tw_status read_integer(const tw_reader *reader, const tw_key *key, const tw_node *node, int *integer) {
  double number = 0;
  TW_TRY(read_number(reader, key, node, TW_PURE_NUMBER, &number));
  if (number < key->least || number > key->most || number != floor(number)) return tw_refuse_value(reader, key, node);
  *integer = (int)number;
  return TW_OK;
}

/* A frequency is positive wherever it stands. */
static tw_status read_real(const tw_reader *reader, const tw_key *key, const tw_node *node, double *number) {
  TW_TRY(read_number(reader, key, node, key->quantity, number));
  const bool has_sign = key->type == TW_KEY_NUMBER || (key->type == TW_KEY_NUMBERS && key->quantity != TW_FREQUENCY);
  const bool fits = has_sign || *number > 0 || (*number == 0 && key->type == TW_KEY_AMOUNT);
  return fits ? TW_OK : tw_refuse_value(reader, key, node);
}

/* A single value may stand for a list. */
static int item_count(const tw_node *node) { return node->kind == TW_NODE_LIST ? node->count : 1; }
static const tw_node *item(const tw_node *node, int i) {
  return node->kind == TW_NODE_LIST ? node->entries[i].value : node;
}

static tw_status read_numbers(const tw_reader *reader, const tw_key *key, const tw_node *node,
                              tw_case_numbers *numbers) {
  numbers->count = item_count(node);
  if (numbers->count == 0 || numbers->count > TW_MAX_NUMBERS) return tw_refuse_value(reader, key, node);
  TW_NEW(&reader->problem->pool, numbers->value, numbers->count);
  for (int i = 0; i < numbers->count; i++) TW_TRY(read_real(reader, key, item(node, i), &numbers->value[i]));
  return TW_OK;
}

static bool is_triple(const tw_node *node) { return node->kind == TW_NODE_LIST && node->count == 3; }

/* As in "2.25+0.1j". */
static bool looks_complex(const tw_node *node) {
  const char *after = node->text + strspn(node->text, " +-*.0123456789eE");
  return after > node->text && (after[0] == 'i' || after[0] == 'j');
}

static tw_status read_tensor(const tw_reader *reader, const tw_key *key, const tw_node *node, double tensor[3][3]) {
  if (looks_complex(node))
    return TW_REFUSE(reader->scratch, node->origin,
                     "%s is complex; give its real part, and the loss as \"conductivity\" or as poles of epsilon",
                     key->name);
  if (node->kind == TW_NODE_LIST && !is_triple(node)) return tw_refuse_value(reader, key, node);
  const bool full = item(node, 0)->kind == TW_NODE_LIST;
  for (int i = 0; i < 3; i++) {
    const tw_node *row = item(node, i);
    if (full != (row->kind == TW_NODE_LIST) || (full && !is_triple(row))) return tw_refuse_value(reader, key, row);
    for (int j = 0; j < 3; j++)
      if (full || i == j) TW_TRY(read_number(reader, key, item(row, j), TW_PURE_NUMBER, &tensor[i][j]));
  }
  return tw_check_tensor(reader->scratch, node, key->name, tensor);
}

static tw_status read_flag(const tw_reader *reader, const tw_key *key, const tw_node *node, bool *flag) {
  for (int i = 0; tw_flag_words[i]; i++) {
    *flag = i % 2;
    if (strcasecmp(node->text, tw_flag_words[i]) == 0) return TW_OK;
  }
  return tw_refuse_value(reader, key, node);
}

static tw_status read_axes(const tw_reader *reader, const tw_key *key, const tw_node *node, bool axes[3]) {
  for (int i = 0; i < item_count(node); i++) {
    const tw_node *name = item(node, i);
    const int axis = tolower((unsigned char)name->text[0]) - 'x';
    if (axis < 0 || axis > 2 || name->text[1]) return tw_refuse_value(reader, key, name);
    if (axes[axis])
      return TW_REFUSE(reader->scratch, name->origin, "%s lists %s twice; keep one", key->name, name->text);
    axes[axis] = true;
    if (axis == 2) TW_TRY(tw_note_dimension(reader->problem, name, "a period along z", 3));
  }
  return TW_OK;
}

/* Three numbers suit 2D as well, where a field may point out of the plane. */
static tw_status read_direction(const tw_reader *reader, const tw_key *key, const tw_node *node, double direction[3]) {
  if (!is_triple(node)) return tw_refuse_value(reader, key, node);
  for (int i = 0; i < 3; i++) TW_TRY(read_number(reader, key, item(node, i), TW_PURE_NUMBER, &direction[i]));
  const double length = hypot(hypot(direction[0], direction[1]), direction[2]);
  if (!isnormal(length))
    return TW_REFUSE(reader->scratch, node->origin, "%s has the length %g; give one of ordinary size, as in [0, 0, 1]",
                     key->name, length);
  for (int i = 0; i < 3; i++) direction[i] /= length;
  return TW_OK;
}

static tw_status check_axes(const tw_reader *reader, const tw_key *key, const tw_node *node) {
  if (node->kind != TW_NODE_LIST || node->count < 2) return tw_refuse_value(reader, key, node);
  if (node->count > 3)
    return TW_REFUSE(reader->scratch, node->origin,
                     "%s has %d numbers where x, y and z belong; give one for each, with no decimal commas", key->name,
                     node->count);
  return tw_note_dimension(reader->problem, node, node->count == 2 ? "a pair of numbers" : "a triple of numbers",
                           node->count);
}

static tw_status read_counts(const tw_reader *reader, const tw_key *key, const tw_node *node, int64_t counts[3]) {
  TW_TRY(check_axes(reader, key, node));
  for (int axis = 0; axis < node->count; axis++) {
    int count = 0;
    TW_TRY(read_integer(reader, key, node->entries[axis].value, &count));
    counts[axis] = count;
  }
  return TW_OK;
}

static tw_status read_point(const tw_reader *reader, const tw_key *key, const tw_node *node, double point[3]) {
  TW_TRY(check_axes(reader, key, node));
  for (int axis = 0; axis < node->count; axis++)
    TW_TRY(read_number(reader, key, node->entries[axis].value, TW_LENGTH, &point[axis]));
  return TW_OK;
}

/* A single point may stand for the list. */
static tw_status read_points(const tw_reader *reader, const tw_key *key, const tw_node *node, void *record) {
  if (node->kind != TW_NODE_LIST || node->count == 0) return tw_refuse_value(reader, key, node);
  const bool single = node->entries[0].value->kind != TW_NODE_LIST;
  const int count = single ? 1 : node->count;
  tw_pool *pool = &reader->problem->pool;
  double(**points)[3] = tw_member_of(record, key->value);
  tw_place **places = tw_member_of(record, key->place);
  TW_NEW(pool, *points, count);
  TW_NEW(pool, *places, count);
  *(int64_t *)tw_member_of(record, key->count) = count;
  for (int i = 0; i < count; i++) {
    const tw_node *point = single ? node : node->entries[i].value;
    TW_TRY(read_point(reader, key, point, (*points)[i]));
    (*places)[i] = tw_place_of(pool, point->origin);
    if (!(*places)[i]) return TW_NO_MEMORY;
  }
  return TW_OK;
}

static tw_status read_word(const tw_reader *reader, const tw_key *key, const tw_node *node, int *word) {
  if (!has_text(node) || tw_lacks_space(node)) return tw_refuse_value(reader, key, node);
  for (*word = 0; key->words[*word]; ++*word)
    if (strcasecmp(key->words[*word], node->text) == 0) return TW_OK;
  if (tw_key_find(key, node->text)) return tw_refuse_value(reader, key, node);
  return TW_REFUSE(reader->scratch, node->origin, "%s cannot be \"%s\"%s", key->name, tw_excerpt_of(node->text).text,
                   tw_suggest(reader->scratch, node->text, "The choices", key->words, *word));
}

/* Keeps the node's text, after the first `length` bytes of `prefix`. */
static tw_status keep(const tw_reader *reader, const char *prefix, int length, const tw_node *node, const char **text) {
  *text = tw_pool_printf(&reader->problem->pool, "%.*s%s", length, prefix, node->text);
  return *text ? TW_OK : TW_NO_MEMORY;
}

static tw_status read_name(const tw_reader *reader, const tw_key *key, const tw_node *node, const char **name) {
  for (int i = 0; node->text[i]; i++) {
    const unsigned char byte = node->text[i];
    const bool safe = isalnum(byte) || !isascii(byte) || strchr(i ? "_-+. " : "_", byte);
    if (!safe || i == MAX_NAME_BYTES) return tw_refuse_value(reader, key, node);
  }
  return keep(reader, "", 0, node, name);
}

/* A setting's path comes from a shell, so it starts at the working directory unless only the case's folder has it. */
static tw_status read_path(const tw_reader *reader, const tw_node *node, const char **path) {
  const char *case_path = reader->problem->path, *slash = strrchr(case_path, '/');
  TW_TRY(keep(reader, case_path, slash && node->text[0] != '/' ? (int)(slash + 1 - case_path) : 0, node, path));
  const bool from_setting = node->origin.line == 0;
  if (from_setting && (access(node->text, F_OK) == 0 || access(*path, F_OK) != 0))
    return keep(reader, "", 0, node, path);
  return TW_OK;
}

static tw_status read_formula(const tw_reader *reader, const tw_node *node, const char **text) {
  tw_expression trial;
  const tw_status status = tw_expression_compile(reader->scratch->context, node->text, &reader->problem->units, &trial);
  tw_expression_release(&trial);
  if (status != TW_OK) tw_place_error(reader->scratch, node->origin);
  return status == TW_OK ? keep(reader, "", 0, node, text) : status;
}

static tw_status read_text(const tw_reader *reader, const tw_key *key, const tw_node *node, void *value) {
  if (!has_text(node)) return tw_refuse_value(reader, key, node);
  switch (key->type) {
  case TW_KEY_UNIT:
    return tw_read_units(reader->scratch, node, value);
  case TW_KEY_NAME:
    return read_name(reader, key, node, value);
  case TW_KEY_GROUP:
    return keep(reader, "", 0, node, value);
  case TW_KEY_PATH:
    return read_path(reader, node, value);
  default:
    return read_formula(reader, node, value);
  }
}

tw_status tw_read_value(const tw_reader *reader, const tw_key *key, const tw_node *node, void *record) {
  void *value = tw_member_of(record, key->value);
  switch (key->type) {
  case TW_KEY_INTEGER:
    return read_integer(reader, key, node, value);
  case TW_KEY_COUNTS:
    return read_counts(reader, key, node, value);
  case TW_KEY_POSITIVE:
  case TW_KEY_AMOUNT:
  case TW_KEY_NUMBER:
    return read_real(reader, key, node, value);
  case TW_KEY_NUMBERS:
    return read_numbers(reader, key, node, value);
  case TW_KEY_TENSOR:
    return read_tensor(reader, key, node, value);
  case TW_KEY_FLAG:
    return read_flag(reader, key, node, value);
  case TW_KEY_AXES:
    return read_axes(reader, key, node, value);
  case TW_KEY_DIRECTION:
    return read_direction(reader, key, node, value);
  case TW_KEY_POINT:
    return read_point(reader, key, node, value);
  case TW_KEY_POINTS:
    return read_points(reader, key, node, record);
  case TW_KEY_WORD:
  case TW_KEY_VARIANT:
    return read_word(reader, key, node, value);
  default:
    return read_text(reader, key, node, value);
  }
}
