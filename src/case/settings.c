#include "case/settings.h"

#include "case/document.h"
#include "case/keys.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  tw_pool *pool;
  tw_origin origin;
  const tw_node *path[TW_CASE_MAX_DEPTH];
  int depth;
  const tw_node *value;
} change;

/* Reads one name of the path, and stops on the dot or equals sign after it. A name may be in double quotes. */
static tw_status parse_name(change *edit, const char **cursor) {
  const char *start = *cursor + strspn(*cursor, " ");
  const bool quoted = *start == '"';
  start += quoted;
  const char *end = start + strcspn(start, quoted ? "\"" : ".=");
  *cursor = end + (quoted && *end);
  while (!quoted && end > start && end[-1] == ' ') end--;
  if (end == start || (**cursor != '.' && **cursor != '=') || edit->depth == TW_CASE_MAX_DEPTH)
    return TW_REFUSE(edit->pool, edit->origin, "this is not a setting; write KEY=VALUE, as in time.end=2");
  const char *name = tw_pool_printf(edit->pool, "%.*s", (int)(end - start), start);
  const tw_node *node = name ? tw_node_create(edit->pool, TW_NODE_SCALAR, name, edit->origin) : NULL;
  edit->path[edit->depth++] = node;
  return node ? TW_OK : TW_NO_MEMORY;
}

static tw_status parse_setting(change *edit, const char *text) {
  do TW_TRY(parse_name(edit, &text));
  while (*text++ == '.');
  TW_TRY(tw_document_parse(edit->pool, &(tw_source){text, strlen(text), edit->origin}, &edit->value));
  if (edit->value->kind == TW_NODE_EMPTY && !edit->value->text[0])
    return TW_REFUSE(edit->pool, edit->origin, "the value is missing; give one after \"=\", or null to remove the key");
  return TW_OK;
}

/* Only the key table knows whether the 0 of a missing "outputs.0" or "materials.0" is an index or a name. */
static tw_node_kind kind_to_create(const tw_key *key) {
  return key && (key->type == TW_KEY_LIST || key->type == TW_KEY_POINTS) ? TW_NODE_LIST : TW_NODE_MAP;
}

/* A copy with room for one more entry. Other parts of the case may share the original through an alias. */
static tw_status copy_collection(const change *edit, const tw_key *key, const tw_node *old, tw_node **copy) {
  const bool exists = old && (old->kind == TW_NODE_LIST || old->kind == TW_NODE_MAP);
  *copy = tw_node_create(edit->pool, exists ? old->kind : kind_to_create(key), "", exists ? old->origin : edit->origin);
  if (!*copy) return TW_NO_MEMORY;
  (*copy)->count = exists ? old->count : 0;
  (*copy)->change = &edit->origin;
  TW_NEW(edit->pool, (*copy)->entries, (*copy)->count + 1);
  for (int i = 0; i < (*copy)->count; i++) (*copy)->entries[i] = old->entries[i];
  return TW_OK;
}

/* Gives the count for an entry that is not there yet. `row` is NULL unless the name is a key of the table. */
static tw_status find_entry(const change *edit, const tw_key *row, const tw_node *node, const char *name, int *at) {
  if (node->kind == TW_NODE_MAP) {
    *at = row ? tw_key_entry(row, node, 0) : tw_node_find(node, name);
    return TW_OK;
  }
  char *end;
  const long index = strtol(name, &end, 10);
  if (*end || index < 0 || index > node->count)
    return TW_REFUSE(edit->pool, edit->origin, "a list of %d has no item \"%s\"; count from 0, and use %d to add one",
                     node->count, tw_excerpt_of(name).text, node->count);
  *at = (int)index;
  return TW_OK;
}

static tw_status remove_entry(const change *edit, tw_node *node, int at) {
  if (at == node->count)
    return TW_REFUSE(edit->pool, edit->origin, "the case has no such key to remove; check it, or drop the setting");
  memmove(node->entries + at, node->entries + at + 1, (size_t)(--node->count - at) * sizeof *node->entries);
  return TW_OK;
}

/* Replaces *node, which may be NULL, by one that has the change. `key` is its row, or NULL if the table has none. */
static tw_status apply(const change *edit, int level, const tw_key *key, const tw_node **node) {
  if (level == edit->depth) {
    *node = edit->value;
    return TW_OK;
  }
  const tw_node *name = edit->path[level];
  const tw_key *row = key ? tw_key_find(key, name->text) : NULL;
  tw_node *copy;
  int at;
  TW_TRY(copy_collection(edit, key, *node, &copy));
  TW_TRY(find_entry(edit, row, copy, name->text, &at));
  *node = copy;
  if (level + 1 == edit->depth && edit->value->kind == TW_NODE_EMPTY) return remove_entry(edit, copy, at);
  if (at == copy->count) copy->entries[copy->count++].key = copy->kind == TW_NODE_MAP ? name : NULL;
  return apply(edit, level + 1, key && key->item ? key->item : row, &copy->entries[at].value);
}

tw_status tw_apply_setting(tw_pool *pool, const char *setting, const tw_node **root) {
  if ((*root)->kind != TW_NODE_MAP && (*root)->kind != TW_NODE_EMPTY) return TW_OK; /* the file's fault comes first */
  change *edit;
  TW_NEW(pool, edit, 1);
  *edit = (change){.pool = pool, .origin.source = tw_pool_printf(pool, "--set %s", tw_excerpt_of(setting).text)};
  if (!edit->origin.source) return TW_NO_MEMORY;
  TW_TRY(parse_setting(edit, setting));
  return apply(edit, 0, &tw_case_key, root);
}
