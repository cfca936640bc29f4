/* Finding the mesh's groups that a case names. */
#ifndef TW_PHYSICS_GROUPS_H
#define TW_PHYSICS_GROUPS_H

#include "case/case.h"
#include "mesh/mesh.h"

/* What a case gives to a group. */
typedef struct {
  const char *group; /* a name; or a number, if no group has it as its name */
  tw_place place;
  const void *value;
} tw_assignment;

typedef struct {
  const char *group, *heading, *values;                /* "region", "Its regions", "materials" */
  bool (*equal)(const void *value, const void *other); /* NULL if no two are */
} tw_assignment_kind;

/* Gives each label the value of its groups, or NULL. Fails on an unknown group, and on overlapping groups whose values
 * differ. Reorders the assignments. The pool owns *value_of_label. */
tw_status tw_assign_groups(tw_pool *pool, const tw_groups *groups, const tw_assignment_kind *kind,
                           tw_assignment *assignments, int count, const void ***value_of_label);

#endif
