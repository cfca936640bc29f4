#include "relax/view.h"

#include <math.h>
#include <string.h>

enum { BATCH_BYTES = 4 << 20, TILE_COLUMNS = 16 };

const char *tw_real_name(int real_bytes) { return real_bytes == 4 ? "float32" : "float64"; }

/* A file's cells need not be aligned. */
TW_POINTWISE double read_cell(const char *cell, int real_bytes, bool swapped) {
  union {
    uint32_t narrow_bits;
    uint64_t wide_bits;
    float narrow;
    double wide;
  } number;
  memcpy(&number, cell, (size_t)real_bytes);
  if (swapped && real_bytes == 4) number.narrow_bits = __builtin_bswap32(number.narrow_bits);
  if (swapped && real_bytes == 8) number.wide_bits = __builtin_bswap64(number.wide_bits);
  return real_bytes == 4 ? number.narrow : number.wide;
}

/* Rows on their way from a view to an array on the host. */
typedef struct {
  void *cells;
  int64_t pitch;
  int real_bytes;
  double largest;
  int64_t row, column; /* of a cell that is not finite */
} batch;

/* A view in Fortran's order is read a few columns at a time, so that its cache lines are used up. */
TW_POINTWISE bool convert_as(tw_view view, int64_t first, int64_t end, batch *to, int from_bytes, int to_bytes) {
  const int64_t width = view.row_stride < view.column_stride ? TILE_COLUMNS : view.columns;
  double largest = to->largest;
  for (int64_t left = 0; left < view.columns; left += width) {
    const int64_t right = tw_least(left + width, view.columns);
    for (int64_t row = first; row < end; row++) {
      void *line = (char *)to->cells + (row - first) * to->pitch * to_bytes;
      for (int64_t column = left; column < right; column++) {
        const double value =
            read_cell(view.cells + row * view.row_stride + column * view.column_stride, from_bytes, view.swapped);
        if (to_bytes == 4) ((float *)line)[column] = (float)value;
        if (to_bytes == 8) ((double *)line)[column] = value;
        if (fabs(value) <= largest) continue;
        to->largest = largest = fabs(value);
        to->row = row;
        to->column = column;
        if (!isfinite(value)) return false;
      }
    }
  }
  return true;
}

/* Returns whether all were finite. */
static bool convert(const tw_view *view, int64_t first, int64_t end, batch *to) {
  if (view->real_bytes == 4)
    return to->real_bytes == 4 ? convert_as(*view, first, end, to, 4, 4) : convert_as(*view, first, end, to, 4, 8);
  return to->real_bytes == 4 ? convert_as(*view, first, end, to, 8, 4) : convert_as(*view, first, end, to, 8, 8);
}

static int64_t batch_rows(const tw_slab *slab) {
  return tw_least(tw_rounds(BATCH_BYTES, (int64_t)tw_slab_bytes(slab, 1)), slab->rows);
}

static tw_status allocate_batch(const tw_slab *slab, void **cells) {
  return tw_backend_allocate(slab->backend, TW_STAGING_MEMORY, tw_slab_bytes(slab, batch_rows(slab)), cells);
}

tw_status tw_view_load(const tw_view *view, const tw_slab *slab, void *array, double *largest) {
  tw_context *context = slab->backend->pool.context;
  batch staged = {.pitch = slab->pitch, .real_bytes = slab->real_bytes};
  TW_TRY(allocate_batch(slab, &staged.cells));
  for (int64_t first = slab->first, end; first < slab->end; first = end) {
    end = tw_least(first + batch_rows(slab), slab->end);
    if (!convert(view, first, end, &staged))
      return TW_FAIL(context, TW_BAD_INPUT, "%s: the cell [%lld, %lld] is %s; every cell must be a finite number",
                     view->name, (long long)staged.row, (long long)staged.column,
                     isnan(staged.largest) ? "NaN" : "infinite");
    TW_TRY(tw_backend_copy(slab->backend, tw_slab_row(slab, array, first), staged.cells,
                           tw_slab_bytes(slab, end - first)));
  }
  tw_backend_release(slab->backend, staged.cells);
  *largest = staged.largest;
  return tw_max_reals(context, largest, 1);
}

tw_status tw_view_overflow(tw_context *context, const tw_view *view) {
  return TW_FAIL(context, TW_BAD_INPUT, "%s: sums of its cells overflow %s; scale the grid down", view->name,
                 tw_real_name(view->real_bytes));
}

tw_status tw_view_unload(const tw_view *view, const tw_slab *slab, void *array, tw_rows_callback *take, void *user) {
  tw_context *context = slab->backend->pool.context;
  void *staged;
  batch packed = {.pitch = view->columns, .real_bytes = view->real_bytes};
  TW_TRY(allocate_batch(slab, &staged));
  TW_TRY(allocate_batch(slab, &packed.cells));
  const tw_view fetched = {.cells = staged,
                           .columns = slab->columns,
                           .row_stride = (int64_t)tw_slab_bytes(slab, 1),
                           .column_stride = slab->real_bytes,
                           .real_bytes = slab->real_bytes};
  for (int owner = 0; owner < tw_rank_count(context); owner++)
    for (int64_t first = slab->starts[owner], count; first < slab->starts[owner + 1]; first += count) {
      count = tw_least(batch_rows(slab), slab->starts[owner + 1] - first);
      if (owner == tw_rank(context)) {
        TW_TRY(tw_backend_copy(slab->backend, staged, tw_slab_row(slab, array, first), tw_slab_bytes(slab, count)));
        if (!convert(&fetched, 0, count, &packed)) return tw_view_overflow(context, view);
      }
      const size_t bytes = (size_t)(count * view->columns * view->real_bytes);
      TW_TRY(tw_broadcast(context, packed.cells, bytes, owner));
      TW_TRY(take(user, packed.cells, bytes));
    }
  return TW_OK;
}
