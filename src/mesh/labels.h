/* Numbering the sets of groups that elements or faces are in, while a mesh is read. */
#ifndef TW_MESH_LABELS_H
#define TW_MESH_LABELS_H

#include "mesh/map.h"
#include "mesh/mesh.h"

/* A set is a smaller set and one more group, whose number is the greatest. */
typedef struct {
  int32_t rest, group, size;
} tw_group_set;

/* Label 0 is the empty set. Labels that all ranks make in the same order are the same on all. */
typedef struct {
  tw_pool *pool;
  const char *file; /* for messages */
  tw_group_set *set;
  int64_t count, capacity;
  int64_t shared_count; /* labels below it are the same on all ranks */
  tw_map label_of_set;
  tw_group *named; /* the groups that have names */
  int64_t named_count, named_capacity;
  tw_map name_of_group;
} tw_labels;

tw_status tw_labels_start(tw_pool *pool, const char *file, tw_labels *labels);
/* Keeps a copy of the name. An empty one is no name. */
tw_status tw_labels_name(tw_labels *labels, int32_t group, const char *name);

/* Changes *label to that of its set with one more group, or with all the groups of another label. */
tw_status tw_labels_add(tw_labels *labels, int32_t group, int32_t *label);
tw_status tw_labels_join(tw_labels *labels, int32_t other, int32_t *label);

/* Declares that all ranks have made the same labels so far. */
static inline void tw_labels_settle(tw_labels *labels) { labels->shared_count = labels->count; }
/* Gives the labels that ranks have made by themselves numbers that hold on all ranks, and updates `count` labels that
 * lie `stride` bytes apart. Collective. */
tw_status tw_labels_share(tw_labels *labels, void *first, int64_t count, size_t stride);

/* Makes the mesh's groups, in order of number. uses[l] counts this rank's elements or faces with label l, and is
 * replaced by that label's number in `groups`. Labels and groups that nothing uses are left out. Collective. */
tw_status tw_labels_publish(const tw_labels *labels, int64_t *uses, tw_pool *pool, tw_groups *groups);

/* Makes label l + k label_count stand for the same groups as label l, for each k below `times`. */
tw_status tw_repeat_labels(tw_pool *pool, int times, tw_groups *groups);

#endif
