#include "mesh/labels.h"

#include "base/comm.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_GROUPS_IN_SET = 64, MAX_LABELS = 1 << 20 };

tw_status tw_labels_start(tw_pool *pool, const char *file, tw_labels *labels) {
  *labels = (tw_labels){.pool = pool, .file = file, .count = 1, .capacity = 1, .shared_count = 1};
  labels->label_of_set.pool = labels->name_of_group.pool = pool;
  TW_NEW(pool, labels->set, 1);
  return TW_OK;
}

tw_status tw_labels_name(tw_labels *labels, int32_t group, const char *name) {
  if (!*name) return TW_OK;
  const int64_t earlier = tw_map_get(&labels->name_of_group, group);
  if (earlier >= 0 && !strcmp(labels->named[earlier].name, name)) return TW_OK;
  if (earlier >= 0)
    return TW_FAIL(labels->pool->context, TW_BAD_INPUT,
                   "%s: the groups \"%s\" and \"%s\" both have the number %d; give each a number of its own",
                   labels->file, labels->named[earlier].name, name, group);
  const char *copy = tw_pool_printf(labels->pool, "%s", name);
  if (!copy) return TW_NO_MEMORY;
  TW_RESERVE(labels->pool, labels->named, labels->named_capacity, labels->named_count + 1);
  labels->named[labels->named_count] = (tw_group){.name = copy, .number = group};
  return tw_map_set(&labels->name_of_group, group, labels->named_count++);
}

/* Adds a group whose number exceeds all in the set. */
static tw_status append(tw_labels *labels, int32_t group, int32_t *label) {
  const tw_group_set set = {*label, group, labels->set[*label].size + 1};
  const int64_t key = (int64_t)set.rest << 32 | group;
  *label = (int32_t)tw_map_get(&labels->label_of_set, key);
  if (*label >= 0) return TW_OK;
  if (set.size > MAX_GROUPS_IN_SET || labels->count == MAX_LABELS)
    return TW_FAIL(
        labels->pool->context, TW_BAD_INPUT,
        "%s: more than %d groups overlap, or there are more than %d combinations of groups; use fewer groups",
        labels->file, MAX_GROUPS_IN_SET, MAX_LABELS);
  TW_RESERVE(labels->pool, labels->set, labels->capacity, labels->count + 1);
  *label = (int32_t)labels->count++;
  labels->set[*label] = set;
  return tw_map_set(&labels->label_of_set, key, *label);
}

tw_status tw_labels_add(tw_labels *labels, int32_t group, int32_t *label) {
  const tw_group_set set = labels->set[*label];
  if (!*label || group > set.group) return append(labels, group, label);
  if (group == set.group) return TW_OK;
  *label = set.rest;
  TW_TRY(tw_labels_add(labels, group, label));
  return append(labels, set.group, label);
}

tw_status tw_labels_join(tw_labels *labels, int32_t other, int32_t *label) {
  if (!*label) *label = other;
  if (!other || other == *label) return TW_OK;
  TW_TRY(tw_labels_join(labels, labels->set[other].rest, label));
  return tw_labels_add(labels, labels->set[other].group, label);
}

static tw_status forget_unshared(tw_labels *labels) {
  tw_map_clear(&labels->label_of_set);
  for (labels->count = 1; labels->count < labels->shared_count;) {
    tw_group_set set = labels->set[labels->count];
    TW_TRY(append(labels, set.group, &set.rest));
  }
  return TW_OK;
}

/* Makes one rank's sets again. Each one's `rest` is replaced by its own new label. */
static tw_status remake(tw_labels *labels, tw_group_set *sets, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    if (sets[i].rest >= labels->shared_count) sets[i].rest = sets[sets[i].rest - labels->shared_count].rest;
    TW_TRY(append(labels, sets[i].group, &sets[i].rest));
  }
  return TW_OK;
}

tw_status tw_labels_share(tw_labels *labels, void *first, int64_t count, size_t stride) {
  const tw_context *context = labels->pool->context;
  const int64_t shared = labels->shared_count;
  tw_parcel fresh;
  TW_TRY(tw_all_gather(labels->pool, labels->set + shared, labels->count - shared, sizeof *labels->set, &fresh));
  if (!fresh.count) return TW_OK;

  TW_TRY(forget_unshared(labels));
  tw_group_set *sets = fresh.items, *own = sets;
  for (int rank = 0; rank < tw_rank_count(context); sets += fresh.share[rank++]) {
    if (rank == tw_rank(context)) own = sets;
    TW_TRY(remake(labels, sets, fresh.share[rank]));
  }
  for (int64_t i = 0; i < count; i++) {
    int32_t *label = (int32_t *)((char *)first + i * stride);
    if (*label >= shared) *label = own[*label - shared].rest;
  }
  tw_labels_settle(labels);
  return TW_OK;
}

/* By their greatest groups, then the next greatest, and so on. */
static int compare_labels(const void *first, const void *second, void *sets) {
  const tw_group_set *set = sets;
  int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
  while (a && b && set[a].group == set[b].group) {
    a = set[a].rest;
    b = set[b].rest;
  }
  return !a || !b ? (a > 0) - (b > 0) : set[a].group < set[b].group ? -1 : 1;
}

/* Lists the empty set and the labels in use, in an order that does not depend on which rank met them first. */
static tw_status order_labels(const tw_labels *labels, const int64_t *uses, tw_groups *groups, int32_t **used) {
  TW_NEW(labels->pool, *used, labels->count);
  groups->label_count = 1;
  for (int32_t label = 1; label < labels->count; label++)
    if (uses[label]) (*used)[groups->label_count++] = label;
  qsort_r(*used, groups->label_count, sizeof **used, compare_labels, labels->set);
  return TW_OK;
}

/* Gives each member of a label as a group's number and a place in groups->member. */
static tw_status list_members(const tw_labels *labels, const int32_t *used, tw_pool *pool, tw_groups *groups,
                              tw_keyed **members) {
  TW_NEW(pool, groups->label_start, groups->label_count + 1);
  int *start = groups->label_start;
  for (int i = 0; i < groups->label_count; i++) start[i + 1] = start[i] + labels->set[used[i]].size;
  TW_NEW(labels->pool, *members, start[groups->label_count]);
  TW_NEW(pool, groups->member, start[groups->label_count]);
  for (int i = 0; i < groups->label_count; i++)
    for (int32_t part = used[i], place = start[i + 1] - 1; part; part = labels->set[part].rest, place--)
      (*members)[place] = (tw_keyed){labels->set[part].group, place};
  return TW_OK;
}

static tw_status list_groups(const tw_labels *labels, tw_keyed *members, tw_pool *pool, tw_groups *groups) {
  const int member_count = groups->label_start[groups->label_count];
  TW_TRY(tw_sort(pool->context, members, member_count));
  int64_t capacity = 0;
  for (int i = 0; i < member_count; i++) {
    const int64_t number = (int64_t)members[i].key;
    if (!i || members[i].key != members[i - 1].key) {
      const int64_t named = tw_map_get(&labels->name_of_group, number);
      const char *name =
          named < 0 ? tw_pool_printf(pool, "#%" PRId64, number) : tw_pool_printf(pool, "%s", labels->named[named].name);
      if (!name) return TW_NO_MEMORY;
      TW_RESERVE(pool, groups->group, capacity, groups->group_count + 1);
      groups->group[groups->group_count++] = (tw_group){.name = name, .number = number};
    }
    groups->member[members[i].value] = groups->group_count - 1;
  }
  return TW_OK;
}

tw_status tw_labels_publish(const tw_labels *labels, int64_t *uses, tw_pool *pool, tw_groups *groups) {
  int32_t *used;
  tw_keyed *members;
  TW_TRY(tw_sum(pool->context, uses, labels->count));
  TW_TRY(order_labels(labels, uses, groups, &used));
  TW_TRY(list_members(labels, used, pool, groups, &members));
  TW_TRY(list_groups(labels, members, pool, groups));
  for (int label = 0; label < groups->label_count; label++) {
    for (int i = groups->label_start[label]; i < groups->label_start[label + 1]; i++)
      groups->group[groups->member[i]].count += uses[used[label]];
    uses[used[label]] = label;
  }
  return TW_OK;
}

tw_status tw_repeat_labels(tw_pool *pool, int times, tw_groups *groups) {
  const tw_groups old = *groups;
  const int members = old.label_start[old.label_count];
  groups->label_count *= times;
  TW_NEW(pool, groups->label_start, groups->label_count + 1);
  TW_NEW(pool, groups->member, (int64_t)times * members);
  for (int label = 0; label <= groups->label_count; label++)
    groups->label_start[label] = label / old.label_count * members + old.label_start[label % old.label_count];
  for (int i = 0; i < times * members; i++) groups->member[i] = old.member[i % members];
  return TW_OK;
}
