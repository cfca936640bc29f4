/* Reading the value of one key that has no keys or items of its own. */
#ifndef TW_CASE_VALUES_H
#define TW_CASE_VALUES_H

#include "case/keys.h"

typedef struct {
  tw_case *problem; /* its pool owns what is kept */
  tw_pool *scratch;
} tw_reader;

/* Checks the node against the row, and stores it in the record. */
tw_status tw_read_value(const tw_reader *reader, const tw_key *key, const tw_node *node, void *record);

/* These fail, and say what the key takes: in place of this node, or where the map of `key` lacks `row`. */
tw_status tw_refuse_value(const tw_reader *reader, const tw_key *key, const tw_node *node);
tw_status tw_refuse_missing(const tw_reader *reader, const tw_key *key, const tw_key *row, const tw_node *map);

/* What the key takes, in words. Returns NULL when memory is exhausted. */
const char *tw_describe_value(tw_pool *scratch, const tw_key *key);

/* False and true in turn. */
extern const char *const tw_flag_words[];

#endif
