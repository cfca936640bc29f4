#include "mesh/slice.h"

#include <string.h>

tw_status tw_slice_start(tw_context *context, const char *name, int index, int count, tw_slice *slice) {
  *slice = (tw_slice){.pool = {.context = context}, .name = name, .index = index, .count = count};
  for (int dimension = 0; dimension < 4; dimension++)
    TW_TRY(tw_labels_start(&slice->pool, name, &slice->cells[dimension].labels));
  return TW_OK;
}

static int64_t first_record(int64_t total, int index, int count) {
  return total / count * index + total % count * index / count;
}

tw_range tw_slice_range(const tw_slice *slice, int64_t total) {
  return (tw_range){first_record(total, slice->index, slice->count),
                    first_record(total, slice->index + 1, slice->count)};
}

int tw_slice_dimension(const tw_slice *slice) {
  int dimension = 3;
  while (dimension && !slice->cells[dimension].order) dimension--;
  return dimension;
}

tw_cell_layout tw_describe_cell(int dimension, const char *nodes) {
  tw_cell_layout layout = {.dimension = dimension, .order = (int)strcspn(nodes, " ")};
  layout.node_count = tw_coefficient_count(dimension, layout.order);
  for (int i = 0; i < layout.node_count; i++) {
    int weight[4] = {0};
    for (int k = 0; k < layout.order; k++) weight[nodes[i * (layout.order + 1) + k] - '0']++;
    layout.place[i] = tw_coefficient_index(dimension, weight);
  }
  return layout;
}

bool tw_slice_admit(tw_slice *slice, const tw_cell_layout *layout) {
  tw_cells *cells = &slice->cells[layout->dimension];
  if (cells->order) return cells->order == layout->order;
  cells->order = layout->order;
  cells->node_count = layout->node_count;
  return true;
}

tw_status tw_slice_reserve(tw_slice *slice, int dimension, int64_t count) {
  tw_cells *cells = &slice->cells[dimension];
  if (count <= cells->capacity) return TW_OK;
  int64_t node_capacity = cells->capacity * cells->node_count, label_capacity = cells->capacity;
  TW_RESERVE(&slice->pool, cells->node, node_capacity, count * cells->node_count);
  TW_RESERVE(&slice->pool, cells->label, label_capacity, count);
  TW_RESERVE(&slice->pool, cells->number, cells->capacity, count);
  return TW_OK;
}

tw_status tw_slice_add_cell(tw_slice *slice, const tw_cell_layout *layout, int64_t number, const int64_t *nodes,
                            int32_t label) {
  tw_cells *cells = &slice->cells[layout->dimension];
  TW_TRY(tw_slice_reserve(slice, layout->dimension, cells->count + 1));
  for (int i = 0; i < layout->node_count; i++)
    cells->node[cells->count * cells->node_count + layout->place[i]] = nodes[i];
  cells->number[cells->count] = number;
  cells->label[cells->count++] = label;
  return TW_OK;
}

tw_status tw_slice_add_node(tw_slice *slice, tw_numbered_node node) {
  TW_RESERVE(&slice->pool, slice->node, slice->node_capacity, slice->node_count + 1);
  slice->node[slice->node_count++] = node;
  return TW_OK;
}
