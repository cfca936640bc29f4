/* Finding the simplices that have the same corners, on any rank, by sort and exchange. */
#ifndef TW_MESH_MATCH_H
#define TW_MESH_MATCH_H

#include "mesh/labels.h"

/* An element or a face. Claims with equal keys match. */
typedef struct {
  int64_t key[4]; /* of the corners, in rising order, then zeros */
  int64_t side;   /* 4 * element + face, or TW_NO_NEIGHBOUR; comes back as that of another match that has one */
  int32_t label;  /* comes back as the union over the matches */
  int8_t facing;  /* +1 or -1 with a side, else 0; comes back as the sum over the matches */
  int8_t sides;   /* comes back as the number of matches with a side, up to 3 */
  bool first;     /* comes back true for the first match in the order of ranks and items */
} tw_claim;

typedef struct {
  void *user;
  int64_t count;                                    /* of this rank's items */
  void (*prefetch)(const void *user, int64_t item); /* what make will read */
  void (*make)(const void *user, int64_t item, tw_claim *claim);
  tw_status (*take)(void *user, int64_t item, const tw_claim *answer);
  tw_labels *labels; /* may be NULL if no claim has a label */
} tw_claimant;

/* Makes a claim for each item, and hands it back answered. Collective. */
tw_status tw_match(tw_context *context, const tw_claimant *claimant);

/* Sorts up to four keys. */
static inline void tw_sort_keys(int64_t *key, int count) {
  for (int end = count; end > 1; end--)
    for (int i = 1; i < end; i++) {
      const int64_t a = key[i - 1], b = key[i];
      key[i - 1] = a < b ? a : b;
      key[i] = a < b ? b : a;
    }
}

#endif
