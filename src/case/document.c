#include "case/document.h"

#include "case/index.h"
#include "case/syntax.h"

#include <string.h>
#include <strings.h>

typedef struct {
  int64_t values, bytes;
} extent;

typedef struct {
  const tw_node *node; /* NULL until it is closed */
  extent size;
} anchor;

typedef struct {
  tw_pool *pool;
  const tw_source *source;
  yaml_parser_t parser;
  yaml_event_t event; /* the current one */
  const tw_node *last_scalar;
  tw_index *anchors;
  extent size; /* of all that was read, with aliases expanded */
} loader;

/* A list or a map that is being filled. */
typedef struct {
  tw_node *node;
  int64_t capacity;
  tw_index *keys;
} collection;

static tw_status load_node(loader *in, int depth, const tw_node **node);

static tw_origin here(const loader *in) { return tw_origin_at(in->source, in->event.start_mark); }

static tw_status out_of_memory(const loader *in) {
  return TW_FAIL(in->pool->context, TW_NO_MEMORY, "%s: out of memory", in->source->start.source);
}

static tw_status next_event(loader *in) {
  yaml_event_delete(&in->event);
  if (yaml_parser_parse(&in->parser, &in->event)) return TW_OK;
  if (!in->parser.problem) return out_of_memory(in);
  return tw_refuse_syntax(in->pool, in->source, &in->parser, in->last_scalar);
}

static tw_status grow(loader *in, extent size) {
  in->size.values += size.values;
  in->size.bytes += size.bytes;
  if (in->size.values <= TW_CASE_MAX_VALUES && in->size.bytes <= TW_CASE_MAX_BYTES) return TW_OK;
  return TW_REFUSE(in->pool, here(in), "with its aliases expanded, the case passes %d values or %d MiB; shorten it",
                   TW_CASE_MAX_VALUES, TW_CASE_MAX_BYTES >> 20);
}

static tw_status load_scalar(loader *in, const tw_node **node) {
  const char *text = (const char *)in->event.data.scalar.value;
  const size_t length = in->event.data.scalar.length;
  if (strlen(text) != length) return TW_REFUSE(in->pool, here(in), "the text holds a null character; remove it");
  const bool null = in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                    (length == 0 || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0);
  *node = in->last_scalar = tw_node_create(in->pool, null ? TW_NODE_EMPTY : TW_NODE_SCALAR, text, here(in));
  return *node ? grow(in, (extent){.bytes = (int64_t)length}) : TW_NO_MEMORY;
}

static tw_status append(tw_pool *pool, collection *into, tw_entry entry) {
  TW_RESERVE(pool, into->node->entries, into->capacity, into->node->count + 1);
  into->node->entries[into->node->count++] = entry;
  return TW_OK;
}

/* Appends the entry unless the map has its key, which is then *earlier. */
static tw_status insert(tw_pool *pool, collection *map, tw_entry entry, const tw_node **earlier) {
  const void **slot = tw_index_slot(pool, &map->keys, entry.key->text);
  if (!slot) return TW_NO_MEMORY;
  *earlier = *slot;
  if (*earlier) return TW_OK;
  *slot = entry.key;
  return append(pool, map, entry);
}

/* A map's own keys win over merged ones, and those of an earlier map over a later one's. */
static tw_status merge(tw_pool *pool, collection *map, const tw_node *from) {
  if (from->kind != TW_NODE_MAP && from->kind != TW_NODE_LIST)
    return TW_REFUSE(pool, from->origin, "\"<<\" cannot merge this value; give it a map, as in \"<<: *glass\"");
  const tw_node *earlier;
  for (int i = 0; i < from->count; i++)
    TW_TRY(from->kind == TW_NODE_LIST ? merge(pool, map, from->entries[i].value)
                                      : insert(pool, map, from->entries[i], &earlier));
  return TW_OK;
}

static tw_status resolve_merge_key(tw_pool *pool, collection *map) {
  const int at = tw_node_find(map->node, "<<");
  if (at == map->node->count) return TW_OK;
  tw_entry *entries = map->node->entries;
  const tw_node *from = entries[at].value;
  memmove(entries + at, entries + at + 1, (size_t)(--map->node->count - at) * sizeof *entries);
  return merge(pool, map, from);
}

static tw_status load_pair(loader *in, int depth, collection *map) {
  tw_entry entry;
  TW_TRY(load_node(in, depth, &entry.key));
  if (!entry.key->text[0])
    return TW_REFUSE(in->pool, entry.key->origin, "this key is not a name; write \"key: value\"");
  TW_TRY(next_event(in));
  TW_TRY(load_node(in, depth, &entry.value));
  const tw_node *earlier;
  TW_TRY(insert(in->pool, map, entry, &earlier));
  return earlier ? tw_refuse_repeat(in->pool, earlier, entry.key) : TW_OK;
}

static tw_status load_item(loader *in, int depth, collection *list) {
  tw_entry entry = {0};
  TW_TRY(load_node(in, depth, &entry.value));
  return append(in->pool, list, entry);
}

static tw_status load_collection(loader *in, int depth, const tw_node **node) {
  if (depth == TW_CASE_MAX_DEPTH)
    return TW_REFUSE(in->pool, here(in), "lists and maps nest more than %d deep; check the brackets", depth);
  const bool is_map = in->event.type == YAML_MAPPING_START_EVENT;
  collection filling = {.node = tw_node_create(in->pool, is_map ? TW_NODE_MAP : TW_NODE_LIST, "", here(in))};
  if (!filling.node) return TW_NO_MEMORY;
  *node = filling.node;
  TW_TRY(next_event(in));
  while (in->event.type != (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
    TW_TRY(is_map ? load_pair(in, depth + 1, &filling) : load_item(in, depth + 1, &filling));
    TW_TRY(next_event(in));
  }
  return is_map ? resolve_merge_key(in->pool, &filling) : TW_OK;
}

static const void **anchor_slot(loader *in, const yaml_char_t *name) {
  const char *kept = tw_pool_printf(in->pool, "%s", (const char *)name);
  return kept ? tw_index_slot(in->pool, &in->anchors, kept) : NULL;
}

static tw_status load_alias(loader *in, const tw_node **node) {
  const void **slot = anchor_slot(in, in->event.data.alias.anchor);
  if (!slot) return TW_NO_MEMORY;
  const anchor *target = *slot;
  const tw_excerpt name = tw_excerpt_of((const char *)in->event.data.alias.anchor);
  if (!target)
    return TW_REFUSE(in->pool, here(in), "the alias *%s has no anchor; put &%s on a value above", name.text, name.text);
  if (!target->node)
    return TW_REFUSE(in->pool, here(in), "the alias *%s lies inside its own anchor; write the value out", name.text);
  *node = target->node;
  return grow(in, target->size);
}

static tw_status load_value(loader *in, int depth, const yaml_char_t *tag, const tw_node **node) {
  static const char standard[] = "tag:yaml.org,2002:";
  if (tag && strncmp((const char *)tag, standard, strlen(standard)) != 0)
    return TW_REFUSE(in->pool, here(in), "the tag \"%s\" has no meaning in a case; remove it, or quote the value",
                     tw_excerpt_of((const char *)tag).text);
  TW_TRY(grow(in, (extent){.values = 1}));
  return in->event.type == YAML_SCALAR_EVENT ? load_scalar(in, node) : load_collection(in, depth, node);
}

static tw_status load_anchored(loader *in, int depth, const yaml_char_t *name, const yaml_char_t *tag,
                               const tw_node **node) {
  if (!name) return load_value(in, depth, tag, node);
  const void **slot = anchor_slot(in, name);
  if (!slot) return TW_NO_MEMORY;
  anchor *target;
  TW_NEW(in->pool, target, 1);
  *slot = target;
  const extent before = in->size;
  TW_TRY(load_value(in, depth, tag, node));
  *target = (anchor){*node, {in->size.values - before.values, in->size.bytes - before.bytes}};
  return TW_OK;
}

/* Reads the node that starts at the current event, and stops on its last event. */
static tw_status load_node(loader *in, int depth, const tw_node **node) {
  const yaml_event_t *event = &in->event;
  switch (event->type) {
  case YAML_ALIAS_EVENT:
    return load_alias(in, node);
  case YAML_SCALAR_EVENT:
    return load_anchored(in, depth, event->data.scalar.anchor, event->data.scalar.tag, node);
  case YAML_SEQUENCE_START_EVENT:
    return load_anchored(in, depth, event->data.sequence_start.anchor, event->data.sequence_start.tag, node);
  case YAML_MAPPING_START_EVENT:
    return load_anchored(in, depth, event->data.mapping_start.anchor, event->data.mapping_start.tag, node);
  default:
    return TW_REFUSE(in->pool, here(in), "a value is missing; check the brackets here");
  }
}

/* Empty documents, as after a closing "---", do not count. */
static tw_status load_document(loader *in, const tw_node **root) {
  const tw_origin start = here(in);
  const tw_node *node;
  TW_TRY(next_event(in));
  TW_TRY(load_node(in, 0, &node));
  if ((*root)->kind == TW_NODE_EMPTY)
    *root = node;
  else if (node->kind != TW_NODE_EMPTY)
    return TW_REFUSE(in->pool, start, "a second document starts here; keep one case in a file");
  return TW_OK;
}

static tw_status load_stream(loader *in, const tw_node **root) {
  *root = tw_node_create(in->pool, TW_NODE_EMPTY, "", in->source->start);
  if (!*root) return TW_NO_MEMORY;
  while (in->event.type != YAML_STREAM_END_EVENT) {
    TW_TRY(next_event(in));
    if (in->event.type == YAML_DOCUMENT_START_EVENT) TW_TRY(load_document(in, root));
  }
  return TW_OK;
}

tw_status tw_document_parse(tw_pool *pool, const tw_source *source, const tw_node **root) {
  if (source->length > TW_CASE_MAX_BYTES)
    return TW_REFUSE(pool, source->start, "the case is larger than %d MiB; check that this is the case file",
                     TW_CASE_MAX_BYTES >> 20);
  loader in = {.pool = pool, .source = source};
  if (!yaml_parser_initialize(&in.parser)) return out_of_memory(&in);
  yaml_parser_set_input_string(&in.parser, (const unsigned char *)source->bytes, source->length);
  const tw_status status = load_stream(&in, root);
  yaml_event_delete(&in.event);
  yaml_parser_delete(&in.parser);
  return status;
}
