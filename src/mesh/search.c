#include "mesh/search.h"

#include "mesh/curved.h"

#include <float.h>

enum { LEAF_TARGETS = 4, DEEPEST_CUT = 128 };

typedef struct {
  tw_extent extent;
  int64_t target;
} entry;

/* Branches lie in depth-first order, and so do their entries. A leaf is a branch that skips only itself. */
typedef struct {
  tw_extent extent;
  int64_t first_entry, skip_to;
} branch;

typedef struct {
  tw_pool pool;
  entry *entries;
  branch *branches;
  int64_t entry_count, branch_count, capacity;
} tree;

/* Halves the longest side of the box around the entries' least corners, and returns where the upper half starts. */
static int64_t cut(entry *entries, int64_t first, int64_t end) {
  tw_extent corners = tw_empty_extent();
  for (int64_t i = first; i < end; i++) tw_extend(&corners, entries[i].extent.min);
  int axis = 0;
  for (int c = 1; c < 3; c++)
    if (corners.max[c] - corners.min[c] > corners.max[axis] - corners.min[axis]) axis = c;
  const double middle = corners.min[axis] / 2 + corners.max[axis] / 2;
  for (int64_t i = first; i < end; i++) {
    if (entries[i].extent.min[axis] >= middle) continue;
    const entry lower = entries[i];
    entries[i] = entries[first];
    entries[first++] = lower;
  }
  return first;
}

static tw_status grow(tree *self, int64_t first, int64_t end, int depth) {
  const int64_t at = self->branch_count++;
  TW_RESERVE(&self->pool, self->branches, self->capacity, self->branch_count + 1);
  tw_extent extent = tw_empty_extent();
  for (int64_t i = first; i < end; i++) {
    tw_extend(&extent, self->entries[i].extent.min);
    tw_extend(&extent, self->entries[i].extent.max);
  }
  if (end - first > LEAF_TARGETS) {
    int64_t middle = depth < DEEPEST_CUT ? cut(self->entries, first, end) : first;
    if (middle == first || middle == end) middle = (first + end) / 2;
    TW_TRY(grow(self, first, middle, depth + 1));
    TW_TRY(grow(self, middle, end, depth + 1));
  }
  self->branches[at] = (branch){extent, first, self->branch_count};
  return TW_OK;
}

static tw_status plant(tree *self, const tw_extent *targets, int64_t count) {
  TW_NEW(&self->pool, self->entries, count);
  for (int64_t i = 0; i < count; i++) {
    bool finite = true;
    for (int c = 0; c < 3; c++) finite &= isfinite(targets[i].min[c]) && isfinite(targets[i].max[c]);
    if (finite) self->entries[self->entry_count++] = (entry){targets[i], i};
  }
  TW_TRY(grow(self, 0, self->entry_count, 0));
  self->branches[self->branch_count].first_entry = self->entry_count;
  return TW_OK;
}

static tw_extent element_extent(const tw_mesh *mesh, int64_t element, double margin) {
  tw_extent extent = tw_empty_extent();
  for (int i = 0; i <= mesh->dimension; i++) tw_extend(&extent, mesh->position[mesh->corner[element][i]]);
  double slack = tw_element_bulge(mesh, element);
  for (int c = 0; c < 3; c++)
    slack += margin * (extent.max[c] - extent.min[c]) + 8 * DBL_EPSILON * (fabs(extent.min[c]) + fabs(extent.max[c]));
  for (int c = 0; c < 3; c++) {
    extent.min[c] -= slack;
    extent.max[c] += slack;
  }
  return extent;
}

static tw_status visit_near(const tree *self, const tw_mesh *mesh, int64_t element, double margin, tw_visitor *visit,
                            void *user) {
  const tw_extent extent = element_extent(mesh, element, margin);
  tw_frame frame;
  bool framed = false;
  for (int64_t at = 0; at < self->branch_count;) {
    const branch *here = &self->branches[at];
    if (!tw_extents_meet(&extent, &here->extent)) {
      at = here->skip_to;
      continue;
    }
    if (here->skip_to != ++at) continue;
    for (int64_t i = here->first_entry; i < here[1].first_entry; i++) {
      if (!tw_extents_meet(&extent, &self->entries[i].extent)) continue;
      if (!framed) tw_element_frame(mesh, element, &frame);
      framed = true;
      TW_TRY(visit(user, element, &frame, self->entries[i].target));
    }
  }
  return TW_OK;
}

tw_status tw_search(tw_context *context, const tw_mesh *mesh, double margin, const tw_extent *targets, int64_t count,
                    tw_visitor *visit, void *user) {
  if (!count) return TW_OK;
  tree self = {.pool = {.context = context}};
  tw_status status = plant(&self, targets, count);
  for (int64_t element = 0; element < mesh->element_count && status == TW_OK; element++)
    status = visit_near(&self, mesh, element, margin, visit, user);
  tw_pool_free(&self.pool);
  return status;
}
