#include "case/node.h"

#include <stdio.h>
#include <string.h>

tw_node *tw_node_create(tw_pool *pool, tw_node_kind kind, const char *text, tw_origin origin) {
  const size_t bytes = strlen(text) + 1;
  tw_node *node = tw_pool_alloc(pool, 1, sizeof *node + bytes);
  if (node) *node = (tw_node){.kind = kind, .text = memcpy(node + 1, text, bytes), .origin = origin};
  return node;
}

int tw_node_find(const tw_node *map, const char *key) {
  int at = 0;
  while (at < map->count && strcmp(map->entries[at].key->text, key) != 0) at++;
  return at;
}

tw_place tw_place_of(tw_pool *pool, tw_origin origin) {
  if (origin.line == 0) return tw_pool_printf(pool, "%s", origin.source);
  return tw_pool_printf(pool, "%s:%d:%d", origin.source, origin.line, origin.column);
}

static bool continues_character(char byte) { return ((unsigned char)byte & 0xc0) == 0x80; }

tw_excerpt tw_excerpt_of(const char *text) {
  tw_excerpt excerpt;
  int length = 0;
  while (length < (int)(sizeof excerpt.text - sizeof "...") && (unsigned char)text[length] >= ' ') length++;
  while (length > 0 && continues_character(text[length])) length--;
  snprintf(excerpt.text, sizeof excerpt.text, "%.*s%s", length, text, text[length] ? "..." : "");
  return excerpt;
}

void tw_place_error(tw_pool *pool, tw_origin origin) {
  const tw_place place = tw_place_of(pool, origin);
  if (place) tw_set_error(pool->context, "%s: %s", place, tw_context_error(pool->context));
}

tw_status tw_refuse_repeat(tw_pool *pool, const tw_node *first, const tw_node *again) {
  const tw_place place = tw_place_of(pool, first->origin);
  if (!place) return TW_NO_MEMORY;
  return TW_REFUSE(pool, again->origin, "\"%s\" is given twice, first at %s; keep one", tw_excerpt_of(again->text).text,
                   place);
}
