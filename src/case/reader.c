#include "case/reader.h"

#include "base/names.h"
#include "case/dimension.h"
#include "case/syntax.h"
#include "case/values.h"

#include <ctype.h>
#include <string.h>

static tw_status read_key(const tw_reader *reader, const tw_key *key, const tw_node *node, void *record);

static tw_status note_place(const tw_reader *reader, const tw_key *key, const tw_node *node, void *record) {
  if (!key->place || key->type == TW_KEY_POINTS) return TW_OK;
  tw_place *place = tw_member_of(record, key->place);
  *place = tw_place_of(&reader->problem->pool, node->origin);
  return *place ? TW_OK : TW_NO_MEMORY;
}

static tw_status refuse_unknown(const tw_reader *reader, const tw_key *key, int variant, const tw_node *name) {
  int rows = 0, count = 0;
  while (key->keys[rows].name) rows++;
  const char **known;
  TW_NEW(reader->scratch, known, rows);
  for (int i = 0; i < rows; i++)
    if (tw_key_applies(&key->keys[i], variant)) known[count++] = key->keys[i].name;
  const bool typed = variant != TW_ANY_VARIANT;
  return TW_REFUSE(reader->scratch, name->origin, "%s%s%s has no key \"%s\"%s", key->name, typed ? " of type " : "",
                   typed ? key->keys->words[variant] : "", tw_excerpt_of(name->text).text,
                   tw_suggest(reader->scratch, name->text, "Its keys", known, count));
}

/* Between braces, what follows the comma of "2,25" or "atan2(y, x)" reads as a key with no value. */
static bool is_cut_by_comma(tw_entry entry) {
  const char *text = entry.key->text;
  return entry.value->kind == TW_NODE_EMPTY && (isdigit((unsigned char)text[0]) || strpbrk(text, "()"));
}

static tw_status check_name(const tw_reader *reader, const tw_key *key, int variant, tw_entry entry) {
  const tw_node *name = entry.key;
  const tw_key *row = tw_key_find(key, name->text);
  if (row && tw_key_applies(row, variant)) return TW_OK;
  if (tw_lacks_space(name)) return tw_refuse_lacking_space(reader->scratch, name);
  if (is_cut_by_comma(entry))
    return TW_REFUSE(reader->scratch, name->origin,
                     "a comma cuts \"%s\" off the value before it; write a decimal point, and quote expressions",
                     tw_excerpt_of(name->text).text);
  return refuse_unknown(reader, key, variant, name);
}

static tw_status read_entry(const tw_reader *reader, const tw_key *row, const tw_node *map, int at, void *record) {
  const tw_entry entry = map->entries[at];
  const int again = tw_key_entry(row, map, at + 1);
  if (again < map->count) return tw_refuse_repeat(reader->scratch, entry.key, map->entries[again].key);
  if (row->dimension) TW_TRY(tw_note_dimension(reader->problem, entry.key, row->name, row->dimension));
  TW_TRY(note_place(reader, row, entry.value, record));
  return read_key(reader, row, entry.value, record);
}

static tw_status read_row(const tw_reader *reader, const tw_key *key, const tw_key *row, const tw_node *map,
                          void *record) {
  const int at = tw_key_entry(row, map, 0);
  if (at < map->count) return read_entry(reader, row, map, at, record);
  if (row->required) return tw_refuse_missing(reader, key, row, map);
  if (!row->fallback) return TW_OK;
  return read_key(reader, row, &(tw_node){.kind = TW_NODE_SCALAR, .text = row->fallback, .origin = map->origin},
                  record);
}

/* All names are checked before the values, because a misspelt key is the cause of a missing one. */
static tw_status read_map(const tw_reader *reader, const tw_key *key, const tw_node *map, void *record) {
  const tw_key *row = key->keys;
  int variant = TW_ANY_VARIANT;
  if (row->type == TW_KEY_VARIANT && tw_key_entry(row, map, 0) < map->count) {
    TW_TRY(read_row(reader, key, row, map, record));
    variant = *(int *)tw_member_of(record, row++->value);
  }
  for (int i = 0; i < map->count; i++) TW_TRY(check_name(reader, key, variant, map->entries[i]));
  for (; row->name; row++) {
    const bool is_optional = row->required && !tw_key_is_required(row, variant);
    if (is_optional && tw_key_entry(row, map, 0) == map->count) continue;
    if (tw_key_applies(row, variant)) TW_TRY(read_row(reader, key, row, map, record));
  }
  return TW_OK;
}

static tw_status name_group(const tw_reader *reader, const tw_key *item, tw_entry entry, void *record) {
  if (entry.value->kind == TW_NODE_EMPTY && tw_lacks_space(entry.key))
    return tw_refuse_lacking_space(reader->scratch, entry.key);
  const char **group = tw_member_of(record, item->group);
  *group = tw_pool_printf(&reader->problem->pool, "%s", entry.key->text);
  return *group ? TW_OK : TW_NO_MEMORY;
}

static tw_status read_items(const tw_reader *reader, const tw_key *key, const tw_node *node, void *record) {
  if (node->count > key->most)
    return TW_REFUSE(reader->scratch, node->origin, "there are %d %s; give at most %d", node->count, key->name,
                     key->most);
  char *items = tw_pool_alloc(&reader->problem->pool, node->count, key->item_size);
  if (!items) return TW_NO_MEMORY;
  memcpy(tw_member_of(record, key->value), &items, sizeof items);
  *(int *)tw_member_of(record, key->count) = node->count;
  for (int i = 0; i < node->count; i++) {
    const tw_entry entry = node->entries[i];
    void *item = items + (size_t)i * key->item_size;
    if (entry.key) TW_TRY(name_group(reader, key->item, entry, item));
    if (entry.value->kind == TW_NODE_EMPTY) return tw_refuse_value(reader, key->item, entry.value);
    TW_TRY(note_place(reader, key->item, entry.key ? entry.key : entry.value, item));
    TW_TRY(read_key(reader, key->item, entry.value, item));
  }
  return TW_OK;
}

/* A section that may be left out may also be empty, as when its lines are commented out. */
static bool has_shape(const tw_key *key, const tw_node *node) {
  if (node->kind == TW_NODE_EMPTY) return !key->required;
  return node->kind == (key->type == TW_KEY_LIST ? TW_NODE_LIST : TW_NODE_MAP);
}

static tw_status read_key(const tw_reader *reader, const tw_key *key, const tw_node *node, void *record) {
  const bool is_section = key->type == TW_KEY_MAP || key->item || (key->keys && node->kind == TW_NODE_MAP);
  if (!is_section) return tw_read_value(reader, key, node, record);
  if (!has_shape(key, node)) return tw_refuse_value(reader, key, node);
  record = tw_record_of_keys(key, record);
  TW_TRY(key->item ? read_items(reader, key, node, record) : read_map(reader, key, node, record));
  return key->rule ? key->rule(reader->scratch, node, reader->problem, record) : TW_OK;
}

tw_status tw_read_case(tw_pool *scratch, const tw_node *root, tw_case *problem) {
  problem->units = tw_natural_units;
  problem->time.local = true;
  return read_key(&(tw_reader){problem, scratch}, &tw_case_key, root, problem);
}
