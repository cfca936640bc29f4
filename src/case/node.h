/* The tree of a case file, and messages about its nodes. */
#ifndef TW_CASE_NODE_H
#define TW_CASE_NODE_H

#include "case/case.h"

typedef enum { TW_NODE_EMPTY, TW_NODE_SCALAR, TW_NODE_LIST, TW_NODE_MAP } tw_node_kind;

typedef struct {
  const char *source; /* the file's path, or the setting */
  int line, column;   /* from 1; 0 in a setting */
} tw_origin;

typedef struct tw_node tw_node;

typedef struct {
  const tw_node *key; /* a scalar; NULL in a list */
  const tw_node *value;
} tw_entry;

/* Aliases share nodes, so a finished node never changes. */
struct tw_node {
  tw_node_kind kind;
  int count;
  tw_entry *entries;
  const char *text; /* "" in a list or a map */
  tw_origin origin;
  const tw_origin *change; /* the last setting that changed something inside, or NULL */
};

/* Copies the text. Returns NULL when memory is exhausted. */
tw_node *tw_node_create(tw_pool *pool, tw_node_kind kind, const char *text, tw_origin origin);

/* The index of a map's entry, or the map's count. */
int tw_node_find(const tw_node *map, const char *key);

/* The pool owns the text. Returns NULL when memory is exhausted. */
tw_place tw_place_of(tw_pool *pool, tw_origin origin);

/* The start of a user's text, on one line and short enough for a message. */
typedef struct {
  char text[128];
} tw_excerpt;
tw_excerpt tw_excerpt_of(const char *text);

/* `return TW_REFUSE(pool, node->origin, "cause; remedy");` puts the place before the message. */
#define TW_REFUSE(pool, origin, ...)                                                                                   \
  (tw_set_error((pool)->context, __VA_ARGS__), tw_place_error(pool, origin), TW_BAD_INPUT)
void tw_place_error(tw_pool *pool, tw_origin origin);

/* Fails, because a map gives the key `first` again. */
tw_status tw_refuse_repeat(tw_pool *pool, const tw_node *first, const tw_node *again);

#endif
