/* A mesh from the caller's arrays. */
#include "mesh/assemble.h"
#include "mesh/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define NAME "mesh arrays"
#define REFUSE(slice, text, ...) TW_FAIL((slice)->pool.context, TW_BAD_INPUT, NAME ": " text, __VA_ARGS__)

/* The first of `count` indices that is not below `limit`, or NULL. */
static const int64_t *find_stray(const int64_t *indices, int64_t count, int64_t limit) {
  for (int64_t i = 0; i < count; i++)
    if (indices[i] < 0 || indices[i] >= limit) return indices + i;
  return NULL;
}

static tw_status add_vertices(tw_slice *slice, const tw_mesh_arrays *arrays) {
  const tw_range range = tw_slice_range(slice, arrays->vertex_count);
  for (int64_t vertex = 0; vertex < arrays->vertex_count; vertex++) {
    tw_numbered_node node = {.number = vertex};
    for (int axis = 0; axis < arrays->dimension; axis++) {
      node.position[axis] = arrays->vertices[vertex * arrays->dimension + axis];
      if (!(fabs(node.position[axis]) <= TW_MAX_COORDINATE))
        return REFUSE(slice, "vertex %" PRId64 " has %c = %g; give finite coordinates, within %g", vertex, 'x' + axis,
                      node.position[axis], TW_MAX_COORDINATE);
    }
    if (tw_in_range(range, vertex)) TW_TRY(tw_slice_add_node(slice, node));
  }
  return TW_OK;
}

/* Registers the group's name, and sets *name to what messages call it. */
static tw_status admit_group(tw_slice *slice, tw_labels *labels, const tw_group_array *group, const char **name) {
  const bool named = group->name && *group->name;
  char *text =
      named ? tw_pool_printf(&slice->pool, "%s", group->name) : tw_pool_printf(&slice->pool, "#%d", group->number);
  if (!text) return TW_NO_MEMORY;
  tw_make_printable(text, strlen(text));
  *name = text;
  if (group->number < 1 || group->count < 0)
    return REFUSE(slice, "the group \"%s\" has the number %d and %" PRId64 " members; number groups from 1", text,
                  group->number, group->count);
  return named ? tw_labels_name(labels, group->number, text) : TW_OK;
}

/* Every rank labels all elements, so that the labels agree. */
static tw_status label_elements(tw_slice *slice, const tw_mesh_arrays *arrays, int32_t *label) {
  tw_labels *labels = &slice->cells[arrays->dimension].labels;
  for (int i = 0; i < arrays->region_count; i++) {
    const tw_group_array *region = &arrays->regions[i];
    const char *name;
    TW_TRY(admit_group(slice, labels, region, &name));
    const int64_t *stray = find_stray(region->members, region->count, arrays->element_count);
    if (stray)
      return REFUSE(slice, "the region \"%s\" lists element %" PRId64 ", but they count from 0 to %" PRId64, name,
                    *stray, arrays->element_count - 1);
    for (int64_t k = 0; k < region->count; k++)
      TW_TRY(tw_labels_add(labels, region->number, &label[region->members[k]]));
  }
  return TW_OK;
}

static tw_status add_elements(tw_slice *slice, const tw_mesh_arrays *arrays) {
  const int nodes = arrays->nodes_per_element;
  tw_cell_layout layout;
  if (!tw_gmsh_layout(arrays->dimension, nodes, &layout))
    return REFUSE(slice, "the elements have %d nodes each; with %d coordinates give %s", nodes, arrays->dimension,
                  arrays->dimension == 2 ? "triangles of 3, 6, 10 or 15"
                                         : "tetrahedra of 4, 10, 20 or 35, or leave out z for triangles");
  const int64_t *stray = find_stray(arrays->elements, arrays->element_count * nodes, arrays->vertex_count);
  if (stray)
    return REFUSE(slice, "element %td uses vertex %" PRId64 ", but they count from 0 to %" PRId64,
                  (stray - arrays->elements) / nodes, *stray, arrays->vertex_count - 1);
  int32_t *label;
  TW_NEW(&slice->pool, label, arrays->element_count);
  TW_TRY(label_elements(slice, arrays, label));
  tw_slice_admit(slice, &layout);
  const tw_range range = tw_slice_range(slice, arrays->element_count);
  TW_TRY(tw_slice_reserve(slice, arrays->dimension, range.end - range.first));
  for (int64_t element = range.first; element < range.end; element++)
    TW_TRY(tw_slice_add_cell(slice, &layout, element, arrays->elements + element * nodes, label[element]));
  tw_pool_release(&slice->pool, label);
  return TW_OK;
}

static tw_status add_face_group(tw_slice *slice, const tw_mesh_arrays *arrays, const tw_group_array *group) {
  const int corners = arrays->dimension;
  tw_labels *labels = &slice->cells[corners - 1].labels;
  const char *name;
  TW_TRY(admit_group(slice, labels, group, &name));
  const int64_t *stray = find_stray(group->members, group->count * corners, arrays->vertex_count);
  if (stray)
    return REFUSE(slice, "face %td of \"%s\" uses vertex %" PRId64 ", but they count from 0 to %" PRId64,
                  (stray - group->members) / corners, name, *stray, arrays->vertex_count - 1);
  int32_t label = 0;
  TW_TRY(tw_labels_add(labels, group->number, &label));
  const tw_cell_layout layout = tw_describe_cell(corners - 1, "0 1 2");
  tw_slice_admit(slice, &layout);
  const tw_range range = tw_slice_range(slice, group->count);
  for (int64_t face = range.first; face < range.end; face++)
    TW_TRY(tw_slice_add_cell(slice, &layout, face, group->members + face * corners, label));
  return TW_OK;
}

static tw_status fill(tw_context *context, const tw_mesh_arrays *arrays, tw_slice *slice) {
  TW_TRY(tw_slice_start(context, NAME, tw_rank(context), tw_rank_count(context), slice));
  if (arrays->dimension != 2 && arrays->dimension != 3)
    return REFUSE(slice, "the vertices have %d coordinates each; give 2 or 3", arrays->dimension);
  if (arrays->vertex_count < 1 || arrays->element_count < 1)
    return REFUSE(slice, "there are %" PRId64 " vertices and %" PRId64 " elements; give at least one element",
                  arrays->vertex_count, arrays->element_count);
  TW_TRY(add_vertices(slice, arrays));
  TW_TRY(add_elements(slice, arrays));
  for (int i = 0; i < arrays->face_group_count; i++) TW_TRY(add_face_group(slice, arrays, &arrays->face_groups[i]));
  return TW_OK;
}

tw_status tw_mesh_create_cell(tw_context *context, const tw_mesh_arrays *arrays, const bool periodic[3],
                              tw_mesh **mesh) {
  tw_slice slice;
  const tw_status status = fill(context, arrays, &slice);
  return tw_assemble_cell(&slice, status, periodic, mesh);
}

tw_status tw_mesh_create(tw_context *context, const tw_mesh_arrays *arrays, tw_mesh **mesh) {
  return tw_mesh_create_cell(context, arrays, (const bool[3]){0}, mesh);
}
