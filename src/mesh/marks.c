#include "mesh/assemble.h"
#include "mesh/directory.h"

#include <inttypes.h>

typedef struct {
  int64_t number, rank, cell;
} address;

typedef struct {
  int64_t rank, cell;
  int32_t group, face;
} delivery;

static tw_status address_marks(tw_pool *pool, const tw_slice *slice, const tw_cells *elements, delivery *deliveries) {
  address *own, *wanted;
  TW_NEW(pool, own, elements->count);
  TW_NEW(pool, wanted, slice->mark_count);
  for (int64_t i = 0; i < elements->count; i++) own[i] = (address){elements->number[i], slice->index, i};
  for (int64_t i = 0; i < slice->mark_count; i++) wanted[i].number = slice->mark[i].element;
  tw_directory directory = {.pool = pool, .file = slice->name, .noun = "element", .size = sizeof *own};
  TW_TRY(tw_directory_fill(&directory, own, elements->count));
  TW_TRY(tw_directory_look_up(&directory, wanted, slice->mark_count));
  for (int64_t i = 0; i < slice->mark_count; i++) {
    const tw_mark *mark = &slice->mark[i];
    if (wanted[i].number == TW_UNDEFINED) {
      tw_set_error(pool->context,
                   "%s:%" PRId64 ": %s %d lists element %" PRId64 ", which is not defined; export the mesh again",
                   slice->name, mark->line, mark->face == TW_WHOLE_ELEMENT ? "group" : "boundary set", mark->group,
                   mark->element);
      return tw_agree_on_first(pool->context, TW_BAD_INPUT, mark->line);
    }
    deliveries[i] = (delivery){wanted[i].rank, wanted[i].cell, mark->group, mark->face};
  }
  return TW_OK;
}

static tw_status apply(tw_pool *pool, tw_slice *slice) {
  const int dimension = tw_slice_dimension(slice);
  const tw_corner_view view = tw_view_corners(slice, dimension);
  tw_cells *elements = view.cells, *faces = &slice->cells[dimension - 1];
  const tw_cell_layout face_layout = tw_describe_cell(dimension - 1, "0 1 2");
  tw_slice_admit(slice, &face_layout);

  delivery *deliveries;
  tw_route route;
  TW_NEW(pool, deliveries, slice->mark_count);
  TW_TRY(address_marks(pool, slice, elements, deliveries));
  TW_TRY(tw_route_out(pool, TW_TO_RANK, deliveries, slice->mark_count, sizeof *deliveries, &route));
  for (int64_t i = 0; i < route.arrived.count; i++) {
    const delivery *mark = (const delivery *)route.arrived.items + i;
    if (mark->face == TW_WHOLE_ELEMENT) {
      TW_TRY(tw_labels_add(&elements->labels, mark->group, &elements->label[mark->cell]));
      continue;
    }
    int64_t corners[3] = {0};
    int32_t label = 0;
    for (int k = 0; k < dimension; k++) corners[k] = tw_corner_number(&view, mark->cell, tw_face_corner(mark->face, k));
    TW_TRY(tw_labels_add(&faces->labels, mark->group, &label));
    TW_TRY(tw_slice_add_cell(slice, &face_layout, elements->number[mark->cell], corners, label));
  }
  TW_TRY(tw_labels_share(&elements->labels, elements->label, elements->count, sizeof *elements->label));
  return tw_labels_share(&faces->labels, faces->label, faces->count, sizeof *faces->label);
}

tw_status tw_apply_marks(tw_slice *slice) {
  tw_pool pool = {.context = slice->pool.context};
  const tw_status status = apply(&pool, slice);
  tw_pool_free(&pool);
  tw_pool_release(&slice->pool, slice->mark);
  return status;
}
