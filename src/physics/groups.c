#include "physics/groups.h"

#include "base/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  tw_pool *pool;
  const tw_groups *groups;
  const tw_assignment_kind *kind;
  tw_assignment *assignments;
  int count;
  enum { UNUSED, BY_NUMBER, BY_NAME } * use; /* of each assignment */
  const tw_assignment **of_group;
} matching;

static int compare_groups(const void *a, const void *b) {
  return strcmp(((const tw_assignment *)a)->group, ((const tw_assignment *)b)->group);
}

static const tw_assignment *find(const matching *m, const char *group) {
  return bsearch(&(tw_assignment){.group = group}, m->assignments, (size_t)m->count, sizeof *m->assignments,
                 compare_groups);
}

static tw_status merge(const matching *m, const tw_assignment *next, const tw_assignment **chosen) {
  if (!next) return TW_OK;
  if (*chosen && next->value != (*chosen)->value && !(m->kind->equal && m->kind->equal(next->value, (*chosen)->value)))
    return TW_FAIL(
        m->pool->context, TW_BAD_INPUT,
        "%s: the %s \"%s\" overlaps \"%s\" (%s), and their %s differ; give them the same, or only one of them",
        next->place, m->kind->group, next->group, (*chosen)->group, (*chosen)->place, m->kind->values);
  *chosen = next;
  return TW_OK;
}

static tw_status match_groups(matching *m) {
  for (int g = 0; g < m->groups->group_count; g++)
    if ((m->of_group[g] = find(m, m->groups->group[g].name))) m->use[m->of_group[g] - m->assignments] = BY_NAME;
  for (int g = 0; g < m->groups->group_count; g++) {
    char number[24];
    snprintf(number, sizeof number, "%" PRId64, m->groups->group[g].number);
    const tw_assignment *found = find(m, number);
    if (!found || m->use[found - m->assignments] == BY_NAME) continue;
    m->use[found - m->assignments] = BY_NUMBER;
    TW_TRY(merge(m, found, &m->of_group[g]));
  }
  return TW_OK;
}

static tw_status refuse_unknown(const matching *m, const tw_assignment *unknown) {
  const int count = m->groups->group_count;
  const char **names;
  TW_NEW(m->pool, names, count);
  for (int g = 0; g < count; g++) names[g] = m->groups->group[g].name;
  return TW_FAIL(m->pool->context, TW_BAD_INPUT, "%s: the mesh has no %s \"%s\"%s", unknown->place, m->kind->group,
                 unknown->group,
                 count ? tw_suggest(m->pool, unknown->group, m->kind->heading, names, count) : ", nor any other");
}

static tw_status check_periodic_sides(const matching *m, const tw_group *group, const tw_assignment *given) {
  if (!given || !group->joined) return TW_OK;
  if (group->joined >= group->count)
    return TW_FAIL(m->pool->context, TW_BAD_INPUT,
                   "%s: \"%s\" lies on periodic sides, which are joined to each other; leave it out here, or that axis "
                   "out of `periodic`",
                   given->place, given->group);
  tw_warn(m->pool->context,
          "%s: %" PRId64 " of the %" PRId64 " faces of \"%s\" lie on periodic sides, and are left out", given->place,
          group->joined, group->count, given->group);
  return TW_OK;
}

tw_status tw_assign_groups(tw_pool *pool, const tw_groups *groups, const tw_assignment_kind *kind,
                           tw_assignment *assignments, int count, const void ***value_of_label) {
  matching m = {.pool = pool, .groups = groups, .kind = kind, .assignments = assignments, .count = count};
  qsort(assignments, (size_t)count, sizeof *assignments, compare_groups);
  TW_NEW(pool, m.use, count);
  if (!(m.of_group = tw_pool_alloc(pool, groups->group_count, sizeof(void *)))) return TW_NO_MEMORY;
  TW_TRY(match_groups(&m));
  for (int i = 0; i < count; i++)
    if (m.use[i] == UNUSED) return refuse_unknown(&m, &assignments[i]);
  for (int g = 0; g < groups->group_count; g++) TW_TRY(check_periodic_sides(&m, &groups->group[g], m.of_group[g]));
  TW_NEW(pool, *value_of_label, groups->label_count);
  for (int label = 0; label < groups->label_count; label++) {
    const tw_assignment *chosen = NULL;
    for (int i = groups->label_start[label]; i < groups->label_start[label + 1]; i++)
      TW_TRY(merge(&m, m.of_group[groups->member[i]], &chosen));
    (*value_of_label)[label] = chosen ? chosen->value : NULL;
  }
  return TW_OK;
}
