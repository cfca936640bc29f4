#include "mesh/match.h"

#include "mesh/route.h"

#include <string.h>

/* Claims are several times larger than the mesh, so they go in rounds. Runs of vertex numbers share a round, which
 * keeps what locality the numbering has. */
enum { ROUNDS = 32, RUN_BITS = 9, PREFETCH_DISTANCE = 16 };

static int round_of(const tw_claim *claim) { return (int)((tw_key_master(claim->key[0]) >> RUN_BITS) % ROUNDS); }

typedef struct {
  tw_claim *first;
} entry;

typedef struct {
  const tw_claimant *claimant;
  uint8_t *round;   /* of each item */
  tw_claim *claims; /* this rank's in the current round */
  int64_t *item;    /* that each one is for */
  tw_pool *pool;
  tw_keyed *order; /* of the claims that have arrived */
  entry *table;
  int64_t order_capacity, table_capacity;
} matcher;

/* The slot with the first claim that matches, or the free one where it belongs. */
static tw_claim **find_slot(entry *table, uint64_t mask, const tw_claim *claim) {
  const uint64_t mixed = ((uint64_t)claim->key[1] * 0x9e3779b1u + claim->key[2]) * 0x85ebca6bu + claim->key[3];
  for (uint64_t probe = tw_hash(mixed);; probe++) {
    tw_claim **slot = &table[probe & mask].first;
    if (!*slot || !memcmp((*slot)->key, claim->key, sizeof claim->key)) return slot;
  }
}

/* The first claim of a set keeps the tally. Sides come before the claims that have none. */
static tw_status tally(tw_labels *labels, tw_claim *first, tw_claim *claim) {
  if (claim->facing && first->sides < 3) {
    const int64_t side = first->side;
    first->side = claim->side;
    claim->side = side;
    first->sides++;
    first->facing = (int8_t)(first->facing + claim->facing);
  }
  return claim->label ? tw_labels_join(labels, claim->label, &first->label) : TW_OK;
}

/* Answers the claims at one least vertex. There are a few dozen, or any number at the hub of a fan. */
static tw_status answer_run(matcher *self, tw_claim *claims, tw_keyed *run, int64_t count) {
  int64_t slots = 4;
  while (slots < 4 * count) slots *= 2;
  TW_RESERVE(self->pool, self->table, self->table_capacity, slots);
  memset(self->table, 0, (size_t)slots * sizeof *self->table);
  for (int64_t i = 0; i < count; i++) {
    tw_claim *claim = &claims[run[i].value], **slot = find_slot(self->table, slots - 1, claim);
    claim->first = !*slot;
    claim->sides = (int8_t)(claim->facing != 0);
    if (claim->first)
      *slot = claim;
    else
      TW_TRY(tally(self->claimant->labels, *slot, claim));
    run[i].key = *slot - claims;
  }
  for (int64_t i = 0; i < count; i++) {
    tw_claim *claim = &claims[run[i].value];
    const tw_claim *first = &claims[run[i].key];
    claim->label = first->label;
    claim->facing = first->facing;
    claim->sides = first->sides;
    if (first->sides < 2) claim->side = TW_NO_NEIGHBOUR;
  }
  return TW_OK;
}

static tw_status answer(matcher *self, tw_claim *claims, int64_t count) {
  TW_RESERVE(self->pool, self->order, self->order_capacity, count + 1);
  int64_t with_side = 0, without = 0;
  for (int64_t i = 0; i < count; i++) without += claims[i].facing != 0;
  for (int64_t i = 0; i < count; i++)
    self->order[claims[i].facing ? with_side++ : without++] = (tw_keyed){claims[i].key[0], i};
  TW_TRY(tw_sort(self->pool->context, self->order, count));
  for (int64_t start = 0, end = 0; start < count; start = end) {
    for (; end < count && self->order[end].key == self->order[start].key; end++)
      __builtin_prefetch(&claims[self->order[end].value]);
    TW_TRY(answer_run(self, claims, self->order + start, end - start));
  }
  tw_labels *labels = self->claimant->labels;
  return labels ? tw_labels_share(labels, &claims->label, count, sizeof *claims) : TW_OK;
}

static tw_status play_round(matcher *self, int round, int64_t count, tw_pool *pool) {
  const tw_claimant *claimant = self->claimant;
  for (int64_t i = 0, item = 0; i < count; i++, item++) {
    if (self->round[item] != round)
      item = (uint8_t *)memchr(self->round + item, round, (size_t)(claimant->count - item)) - self->round;
    self->item[i] = item;
  }
  for (int64_t i = 0; i < count; i++) {
    if (i + PREFETCH_DISTANCE < count) claimant->prefetch(claimant->user, self->item[i + PREFETCH_DISTANCE]);
    claimant->make(claimant->user, self->item[i], &self->claims[i]);
  }
  tw_route route;
  TW_TRY(tw_route_out(pool, TW_TO_OWNER, self->claims, count, sizeof *self->claims, &route));
  TW_TRY(answer(self, route.arrived.items, route.arrived.count));
  TW_TRY(tw_route_back(&route));
  for (int64_t i = 0; i < count; i++) TW_TRY(claimant->take(claimant->user, self->item[i], &self->claims[i]));
  return TW_OK;
}

static tw_status match(tw_pool *pool, const tw_claimant *claimant) {
  matcher self = {.claimant = claimant, .pool = pool};
  int64_t count[ROUNDS] = {0}, most = 0;
  TW_NEW(pool, self.round, claimant->count);
  for (int64_t item = 0; item < claimant->count; item++) {
    tw_claim claim;
    claimant->make(claimant->user, item, &claim);
    count[self.round[item] = (uint8_t)round_of(&claim)]++;
  }
  for (int round = 0; round < ROUNDS; round++) most = count[round] > most ? count[round] : most;
  TW_NEW(pool, self.claims, most);
  TW_NEW(pool, self.item, most);
  int64_t total[ROUNDS];
  memcpy(total, count, sizeof total);
  tw_status status = tw_sum(pool->context, total, ROUNDS);
  for (int round = 0; round < ROUNDS && status == TW_OK; round++) {
    if (!total[round]) continue;
    tw_pool scratch = {.context = pool->context};
    status = play_round(&self, round, count[round], &scratch);
    tw_pool_free(&scratch);
  }
  return status;
}

tw_status tw_match(tw_context *context, const tw_claimant *claimant) {
  tw_pool pool = {.context = context};
  const tw_status status = match(&pool, claimant);
  tw_pool_free(&pool);
  return status;
}
