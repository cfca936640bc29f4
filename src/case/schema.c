/* The key table as a JSON Schema of draft 7, for editors: each key's shape, and no rule across keys.
 * A failure gives NULL, which passes up through json_pack. */
#include "base/json.h"
#include "case/document.h"
#include "case/values.h"

#define DECIMAL "([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?"

static json_t *schema_of(tw_pool *pool, const tw_key *key);

/* Extends a pattern's alternatives by a word in either letter case, which patterns have no flag for. */
static const char *or_word(tw_pool *pool, const char *pattern, const char *word) {
  for (const char *at = word; pattern && *at; at++) {
    const char *bar = at == word && *pattern ? "|" : "";
    const int lower = *at | ' ';
    pattern = lower >= 'a' && lower <= 'z' ? tw_pool_printf(pool, "%s%s[%c%c]", pattern, bar, lower, lower ^ ' ')
                                           : tw_pool_printf(pool, "%s%s%c", pattern, bar, *at);
  }
  return pattern;
}

static const char *or_words(tw_pool *pool, const char *pattern, const char *const *words) {
  while (words && *words) pattern = or_word(pool, pattern, *words++);
  return words ? pattern : NULL;
}

static json_t *matching(const char *before, const char *alternatives) {
  return alternatives ? json_pack("{ss ss++++}", "type", "string", "pattern", "^", before, "(", alternatives, ")$")
                      : NULL;
}

static json_t *either(json_t *one, json_t *other) { return json_pack("{s[oo]}", "anyOf", one, other); }

static json_t *list_of(json_t *item, int least, int most) {
  return json_pack("{ss so si si}", "type", "array", "items", item, "minItems", least, "maxItems", most);
}

/* Editors offer the `enum`. */
static json_t *choice(tw_pool *pool, const char *const *offered, const char *const *accepted) {
  json_t *words = offered ? json_array() : NULL;
  while (words && *offered) words = tw_json_append(words, json_string(*offered++));
  return either(json_pack("{so}", "enum", words), matching("", or_words(pool, "", accepted)));
}

/* A number may be a string: it may have a unit, and YAML 1.1 reads 1e9 as text. */
static json_t *number(tw_pool *pool, tw_key_type type, tw_quantity quantity) {
  const bool is_signed = type != TW_KEY_POSITIVE && type != TW_KEY_AMOUNT;
  const char *units = or_words(pool, "", tw_unit_names(pool, quantity, true));
  if (quantity == TW_FREQUENCY) units = or_words(pool, units, tw_unit_names(pool, TW_LENGTH, true));
  if (units && quantity != TW_WALL_TIME) units = tw_pool_printf(pool, "%s%s", units, *units ? "|" : "");
  json_t *schema = matching(is_signed ? "[-+]?" DECIMAL "\\s*" : "\\+?" DECIMAL "\\s*", units);
  if (quantity == TW_WALL_TIME) return schema;
  schema = tw_json_merge(schema, json_pack("{s[ss]}", "type", "number", "string"));
  if (is_signed) return schema;
  return tw_json_merge(schema, json_pack("{si}", type == TW_KEY_POSITIVE ? "exclusiveMinimum" : "minimum", 0));
}

static json_t *integer(const tw_key *key) {
  return json_pack("{ss si si}", "type", "integer", "minimum", key->least, "maximum", key->most);
}

static json_t *one_or_list(json_t *item, int least, int most) {
  return either(item, list_of(json_incref(item), least, most));
}

static json_t *point(tw_pool *pool) { return list_of(number(pool, TW_KEY_NUMBER, TW_LENGTH), 2, 3); }
static json_t *triple(tw_pool *pool) { return list_of(number(pool, TW_KEY_NUMBER, TW_PURE_NUMBER), 3, 3); }

static json_t *scalar(tw_pool *pool, const tw_key *key) {
  static const char *const axes[] = {"x", "y", "z", NULL};
  switch (key->type) {
  case TW_KEY_INTEGER:
    return integer(key);
  case TW_KEY_COUNTS:
    return list_of(integer(key), 2, 3);
  case TW_KEY_POSITIVE:
  case TW_KEY_AMOUNT:
  case TW_KEY_NUMBER:
    return number(pool, key->type, key->quantity);
  case TW_KEY_NUMBERS:
    return one_or_list(number(pool, key->quantity == TW_FREQUENCY ? TW_KEY_POSITIVE : TW_KEY_NUMBER, key->quantity), 1,
                       TW_MAX_NUMBERS);
  case TW_KEY_TENSOR:
    return either(one_or_list(number(pool, TW_KEY_POSITIVE, TW_PURE_NUMBER), 3, 3), list_of(triple(pool), 3, 3));
  case TW_KEY_FLAG:
    return either(json_pack("{ss}", "type", "boolean"), matching("", or_words(pool, "", tw_flag_words)));
  case TW_KEY_AXES:
    return one_or_list(choice(pool, axes, axes), 0, 3);
  case TW_KEY_DIRECTION:
    return triple(pool);
  case TW_KEY_POINT:
    return point(pool);
  case TW_KEY_POINTS:
    return one_or_list(point(pool), 1, TW_CASE_MAX_VALUES);
  case TW_KEY_WORD:
  case TW_KEY_VARIANT:
    return choice(pool, key->words, key->words);
  case TW_KEY_UNIT:
    return choice(pool, tw_unit_names(pool, TW_LENGTH, false), tw_unit_names(pool, TW_LENGTH, true));
  default:
    return json_pack("{s[ss] si}", "type", "string", "number", "minLength", 1);
  }
}

static json_t *map_of_variant(tw_pool *pool, const tw_key *key, int variant) {
  json_t *properties = json_object(), *required = json_array();
  for (const tw_key *row = key->keys; row->name; row++) {
    if (!tw_key_applies(row, variant)) continue;
    properties = tw_json_merge(properties, json_pack("{so}", row->name, schema_of(pool, row)));
    if (row->spelling) properties = tw_json_merge(properties, json_pack("{so}", row->spelling, schema_of(pool, row)));
    if (tw_key_is_required(row, variant)) required = tw_json_append(required, json_string(row->name));
  }
  return json_pack("{ss so so sb}", "type", "object", "properties", properties, "required", required,
                   "additionalProperties", false);
}

static json_t *map(tw_pool *pool, const tw_key *key) {
  const tw_key *type = key->keys;
  if (type->type != TW_KEY_VARIANT) return map_of_variant(pool, key, TW_ANY_VARIANT);
  json_t *variants = json_array();
  for (int i = 0; type->words[i]; i++)
    variants = tw_json_append(variants, json_pack("{s{s{so} s[s]} so}", "if", "properties", type->name,
                                                  matching("", or_word(pool, "", type->words[i])), "required",
                                                  type->name, "then", map_of_variant(pool, key, i)));
  return json_pack("{ss s{so} s[s] so}", "type", "object", "properties", type->name, schema_of(pool, type), "required",
                   type->name, "allOf", variants);
}

/* A section may be empty, as when its lines are commented out, unless it needs a key. */
static json_t *section(tw_pool *pool, const tw_key *key) {
  if (key->type == TW_KEY_LIST)
    return json_pack("{s[ss] so si}", "type", "array", "null", "items", schema_of(pool, key->item), "maxItems",
                     key->most);
  if (key->type == TW_KEY_GROUPS)
    return json_pack("{s[ss] so}", "type", "object", "null", "additionalProperties", schema_of(pool, key->item));
  json_t *schema = map(pool, key);
  if (key->required || key->place || json_array_size(json_object_get(schema, "required"))) return schema;
  return tw_json_merge(schema, json_pack("{s[ss]}", "type", "object", "null"));
}

static json_t *schema_of(tw_pool *pool, const tw_key *key) {
  const bool is_section = key->type == TW_KEY_MAP || key->item;
  json_t *shape = is_section ? section(pool, key) : scalar(pool, key);
  if (!is_section && key->keys) shape = either(shape, map(pool, key));
  json_t *schema = json_pack("{ss++}", "description", key->description, ": ", tw_describe_value(pool, key));
  if (key->fallback) {
    json_t *value = json_loads(key->fallback, JSON_DECODE_ANY, NULL);
    schema = tw_json_merge(schema, json_pack("{so}", "default", value ? value : json_string(key->fallback)));
  }
  return tw_json_merge(schema, shape);
}

tw_status tw_case_schema(tw_context *context, char **report) {
  tw_pool pool = {.context = context};
  json_t *head = json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#", "title", "A tetwave case");
  json_t *schema = tw_json_merge(head, schema_of(&pool, &tw_case_key));
  tw_pool_free(&pool);
  return tw_report_finish(context, schema, report);
}
