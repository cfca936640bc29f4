/* The key table: what a case may hold, and where in tw_case each value goes. */
#ifndef TW_CASE_KEYS_H
#define TW_CASE_KEYS_H

#include "case/units.h"

/* Each comment gives the C type of the value. */
typedef enum {
  TW_KEY_INTEGER,   /* int, from `least` to `most` */
  TW_KEY_COUNTS,    /* int64_t[3], likewise */
  TW_KEY_POSITIVE,  /* double, a `quantity` */
  TW_KEY_AMOUNT,    /* the same, and may be zero */
  TW_KEY_NUMBER,    /* the same, of either sign */
  TW_KEY_NUMBERS,   /* tw_case_numbers, each a `quantity`; as a map, it is a range */
  TW_KEY_TENSOR,    /* double[3][3], symmetric and positive definite */
  TW_KEY_FLAG,      /* bool */
  TW_KEY_AXES,      /* bool[3], from a list of x, y and z */
  TW_KEY_DIRECTION, /* double[3], scaled to length 1 */
  TW_KEY_POINT,     /* double[3], from two or three coordinates */
  TW_KEY_POINTS,    /* double (*)[3], with an int64_t count and a tw_place * */
  TW_KEY_WORD,      /* an enum, the index in `words` */
  TW_KEY_VARIANT,   /* the same; it is its map's first row, and decides which other rows apply */
  TW_KEY_UNIT,      /* tw_units */
  TW_KEY_NAME,      /* const char *, safe as a file name */
  TW_KEY_GROUP,     /* const char *, the name or number of a group of the mesh, or what `example` says */
  TW_KEY_PATH,      /* const char *, as seen from the working directory */
  TW_KEY_FORMULA,   /* const char * */
  TW_KEY_MAP,       /* a struct, with a member for each of `keys` */
  TW_KEY_LIST,      /* a pointer to structs of `item_size`, each read as `item`, with an int count up to `most` */
  TW_KEY_GROUPS     /* the same, from a map whose keys name groups of the mesh */
} tw_key_type;

enum { TW_MAX_NUMBERS = 100000 }; /* in a band or a list of numbers */

/* A check across the keys of a map or the items of a list, run once they are read. */
typedef tw_status tw_rule(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record);

/* A member of the record being filled. Zero stands for none. */
typedef size_t tw_member;
#define TW_MEMBER(type, member) (offsetof(type, member) + 1)
static inline void *tw_member_of(void *record, tw_member member) { return (char *)record + member - 1; }

typedef struct tw_key tw_key;
struct tw_key {
  const char *name; /* NULL ends a table */
  tw_key_type type;
  const char *description;
  const char *spelling; /* another name for the same key */
  const char *fallback; /* the default, as a case would write it */
  const char *example;  /* for a value whose type does not say how to write it */
  bool required;
  unsigned optional_in; /* the variants that do without a required key, a bit each */
  bool may_change;      /* when a run is resumed */
  unsigned variants;    /* the variants that take this key, a bit each; 0: all */
  int dimension;        /* the only one that takes this key; 0: both */

  int least, most;
  tw_quantity quantity;
  const char *const *words; /* ends with NULL */
  const tw_key *keys;       /* of a map. A scalar that has them may be written as that map instead. */
  const tw_key *item;
  size_t item_size;
  tw_rule *rule;

  /* A map without `value` keeps its keys in the same record. `group` is a member of the item. */
  tw_member value, count, place, group;
};

enum { TW_ANY_VARIANT = -1 };

static inline bool tw_key_applies(const tw_key *row, int variant) {
  return !row->variants || variant == TW_ANY_VARIANT || (row->variants >> variant & 1);
}

static inline bool tw_key_is_required(const tw_key *row, int variant) {
  return row->required && (variant == TW_ANY_VARIANT || !(row->optional_in >> variant & 1));
}

/* The record that the keys of a map fill. */
static inline void *tw_record_of_keys(const tw_key *key, void *record) {
  return (key->type == TW_KEY_MAP || key->type == TW_KEY_NUMBERS) && key->value ? tw_member_of(record, key->value)
                                                                                : record;
}

/* The whole case. Keys are read in the table's order. */
extern const tw_key tw_case_key;

/* The row of this name among key->keys, or NULL. Letter case does not matter in a key, as it does in a group's name. */
const tw_key *tw_key_find(const tw_key *key, const char *name);

/* The index of a map's first entry from `start` on that gives this row, or the map's count. */
int tw_key_entry(const tw_key *row, const tw_node *map, int start);

/* The value that a map gives to the key of this name, or NULL. */
const tw_node *tw_value_named(const tw_node *map, const char *name);

#endif
