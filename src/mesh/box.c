#include "mesh/assemble.h"

#include "base/comm.h"
#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { PEAK_BYTES_PER_ELEMENT = 130 };

/* Each element walks from its cell's least corner to the greatest, along the axes in one of their orders. All cells are
 * cut alike, so faces match between cells and between opposite sides. Triangles take the first two walks. */
static const int walks[6][3] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

typedef struct {
  int dimension, walk_count;
  const double *min, *max;
  const int64_t *cells;
  int32_t region_label, side_label[3][2];
  tw_cell_layout element, face;
} box;

static tw_status check_box(const tw_slice *slice, const box *self) {
  tw_context *context = slice->pool.context;
  double elements = self->walk_count;
  for (int axis = 0; axis < self->dimension; axis++) {
    const double min = self->min[axis], max = self->max[axis];
    if (!(-TW_MAX_COORDINATE <= min && min < max && max <= TW_MAX_COORDINATE))
      return TW_FAIL(context, TW_BAD_INPUT, "box: %c runs from %g to %g; make min less than max, and both within %g",
                     'x' + axis, min, max, TW_MAX_COORDINATE);
    if (self->cells[axis] < 1)
      return TW_FAIL(context, TW_BAD_INPUT, "box: there are %" PRId64 " cells along %c; give at least 1",
                     self->cells[axis], 'x' + axis);
    elements *= (double)self->cells[axis];
  }
  char what[64];
  snprintf(what, sizeof what, "a box of %.3g %s", elements, self->dimension == 3 ? "tetrahedra" : "triangles");
  const double on_node = elements * tw_node_rank_count(context) / slice->count;
  return tw_agree(context, tw_memory_require(context, PEAK_BYTES_PER_ELEMENT * on_node, what));
}

static tw_status make_group(tw_labels *labels, int32_t number, const char *name, int32_t *label) {
  TW_TRY(tw_labels_name(labels, number, name));
  return tw_labels_add(labels, number, label);
}

static tw_status make_groups(tw_slice *slice, box *self) {
  static const char *const sides[6] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
  tw_labels *faces = &slice->cells[self->dimension - 1].labels;
  for (int side = 0; side < 6 && side < 2 * self->dimension; side++)
    TW_TRY(make_group(faces, side + 1, sides[side], &self->side_label[side / 2][side % 2]));
  return make_group(&slice->cells[self->dimension].labels, 1, "box", &self->region_label);
}

static tw_status make_nodes(tw_slice *slice, const box *self) {
  const int64_t *cells = self->cells;
  const tw_range range = tw_slice_range(slice, (cells[0] + 1) * (cells[1] + 1) * (cells[2] + 1));
  for (int64_t index = range.first; index < range.end; index++) {
    tw_numbered_node node = {.number = index + 1};
    int64_t rest = index;
    for (int axis = 0; axis < self->dimension; rest /= cells[axis++] + 1) {
      const int64_t step = rest % (cells[axis] + 1);
      const double offset = (self->max[axis] - self->min[axis]) * (double)step / (double)cells[axis];
      node.position[axis] = step == cells[axis] ? self->max[axis] : self->min[axis] + offset;
    }
    TW_TRY(tw_slice_add_node(slice, node));
  }
  return TW_OK;
}

/* All corners of a walk but the last lie on the lower side of its last axis, and all but the first on the upper side of
 * its first. */
static tw_status make_cell(tw_slice *slice, const box *self, int64_t cell) {
  const int64_t *cells = self->cells, stride[3] = {1, cells[0] + 1, (cells[0] + 1) * (cells[1] + 1)};
  const int64_t at[3] = {cell % cells[0], cell / cells[0] % cells[1], cell / cells[0] / cells[1]};
  for (int k = 0; k < self->walk_count; k++) {
    const int64_t number = self->walk_count * cell + k + 1;
    const int first = walks[k][0], last = walks[k][self->dimension - 1];
    int64_t corner[4] = {1 + at[0] + at[1] * stride[1] + at[2] * stride[2]};
    for (int i = 0; i < 3; i++) corner[i + 1] = corner[i] + stride[walks[k][i]];
    TW_TRY(tw_slice_add_cell(slice, &self->element, number, corner, self->region_label));
    if (at[last] == 0) TW_TRY(tw_slice_add_cell(slice, &self->face, number, corner, self->side_label[last][0]));
    if (at[first] == cells[first] - 1)
      TW_TRY(tw_slice_add_cell(slice, &self->face, number, corner + 1, self->side_label[first][1]));
  }
  return TW_OK;
}

static tw_status fill(tw_slice *slice, box *self) {
  TW_TRY(check_box(slice, self));
  slice->sound = true;
  self->element = tw_describe_cell(self->dimension, "0 1 2 3");
  self->face = tw_describe_cell(self->dimension - 1, "0 1 2");
  tw_slice_admit(slice, &self->element);
  tw_slice_admit(slice, &self->face);
  TW_TRY(make_groups(slice, self));
  TW_TRY(make_nodes(slice, self));
  const int64_t *cells = self->cells;
  const tw_range range = tw_slice_range(slice, cells[0] * cells[1] * (cells[2] ? cells[2] : 1));
  TW_TRY(tw_slice_reserve(slice, self->dimension, self->walk_count * (range.end - range.first)));
  for (int64_t cell = range.first; cell < range.end; cell++) TW_TRY(make_cell(slice, self, cell));
  return TW_OK;
}

tw_status tw_mesh_box(tw_context *context, const double min[3], const double max[3], const int64_t cells[3],
                      tw_mesh **mesh) {
  box self = {.dimension = cells[2] ? 3 : 2, .walk_count = cells[2] ? 6 : 2, .min = min, .max = max, .cells = cells};
  tw_slice slice;
  tw_status status = tw_slice_start(context, "box", tw_rank(context), tw_rank_count(context), &slice);
  if (status == TW_OK) status = fill(&slice, &self);
  return tw_assemble(&slice, status, mesh);
}
