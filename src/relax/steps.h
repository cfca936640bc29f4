/* The arithmetic of multigrid's steps on one cell, for every back end. */
#ifndef TW_RELAX_STEPS_H
#define TW_RELAX_STEPS_H

#include "relax/launch.h"

TW_POINTWISE double *tw_cell(const tw_array *array, int64_t row, int64_t column) {
  return array->cells + (row - array->top) * array->pitch + column;
}

TW_POINTWISE int64_t tw_folded(int64_t index, int64_t omitted) {
  return index <= TW_FOLD ? index : tw_greatest(index - omitted, TW_FOLD);
}

/* The cell's entry in plane 0. Those of the cells up to two away are next to it, even at a fold. */
TW_POINTWISE double *tw_entry(const tw_table *table, int64_t row, int64_t column) {
  return table->numbers + tw_folded(row, table->omitted_rows) * table->pitch +
         tw_folded(column, table->omitted_columns);
}

/* Between a cell and its neighbour `down` rows and `right` columns away. */
TW_POINTWISE double tw_coupling(const tw_table *table, const double *entry, int down, int right) {
  if (down && right && !table->corners) return 0;
  const int plane = !down ? TW_EAST : !right ? TW_SOUTH : down == right ? TW_SOUTH_EAST : TW_SOUTH_WEST;
  const bool listed_there = down < 0 || (down == 0 && right < 0);
  return entry[plane * table->plane_size + (listed_there ? down * table->pitch + right : 0)];
}

TW_POINTWISE int64_t tw_share_offset(const tw_table *table, int down, int right) {
  return (TW_SHARES + 3 * (down + 1) + right + 1) * table->plane_size;
}

/* The terms of two opposite neighbours. */
TW_POINTWISE double coupled_pair(const tw_step_launch *launch, const double *entry, const double *u, int down,
                                 int right) {
  const int64_t away = down * launch->u.pitch + right;
  return tw_coupling(&launch->table, entry, down, right) * u[away] +
         tw_coupling(&launch->table, entry, -down, -right) * u[-away];
}

TW_POINTWISE double product(const tw_step_launch *launch, const double *entry, const double *u) {
  double coupled = coupled_pair(launch, entry, u, 0, 1) + coupled_pair(launch, entry, u, 1, 0);
  if (launch->table.corners) coupled += coupled_pair(launch, entry, u, 1, 1) + coupled_pair(launch, entry, u, 1, -1);
  return entry[TW_CENTRE] * u[0] - coupled;
}

/* Differences of near values are exact, so this shows a residual far below the rounding of the plain sum. */
TW_POINTWISE double plain_residual(const tw_array *array, int64_t row, int64_t column) {
  const double *u = tw_cell(array, row, column);
  return ((u[-1] - u[0]) + (u[1] - u[0])) + ((u[-array->pitch] - u[0]) + (u[array->pitch] - u[0]));
}

TW_POINTWISE double gathered_row(const tw_step_launch *launch, const double *entry, const double *middle, int down) {
  const double *fine = middle + down * launch->u.pitch;
  return entry[tw_share_offset(&launch->table, down, -1)] * fine[-1] +
         entry[tw_share_offset(&launch->table, down, 0)] * fine[0] +
         entry[tw_share_offset(&launch->table, down, 1)] * fine[1];
}

TW_POINTWISE double gathered(const tw_step_launch *launch, const double *entry, int64_t row, int64_t column) {
  const double *middle = tw_cell(&launch->u, 2 * row - launch->shift.rows, 2 * column - launch->shift.columns);
  return gathered_row(launch, entry, middle, -1) + gathered_row(launch, entry, middle, 0) +
         gathered_row(launch, entry, middle, 1);
}

/* What a fine cell gets from a coarse one, and from the next in that row if it lies between them. */
TW_POINTWISE double spread_row(const tw_table *table, const double *entry, const double *coarse, int down, int right) {
  const double from_west = entry[tw_share_offset(table, down, right)] * coarse[0];
  return right ? from_west + entry[tw_share_offset(table, down, -1) + 1] * coarse[1] : from_west;
}

/* What a fine cell gets that lies `down` and `right`, each 0 or 1, of the coarse cell with this entry. */
TW_POINTWISE double spread(const tw_step_launch *launch, const double *entry, const double *coarse, int down,
                           int right) {
  const tw_table *table = &launch->table;
  const double from_north = spread_row(table, entry, coarse, down, right);
  return down ? from_north + spread_row(table, entry + table->pitch, coarse + launch->u.pitch, -1, right) : from_north;
}

TW_POINTWISE double interpolated(const tw_step_launch *launch, int64_t row, int64_t column) {
  const int64_t y = row + launch->shift.rows, x = column + launch->shift.columns;
  return *tw_cell(&launch->f, row, column) +
         spread(launch, tw_entry(&launch->table, y >> 1, x >> 1), tw_cell(&launch->u, y >> 1, x >> 1), y & 1, x & 1);
}

/* `entry` is that of the cell, for the steps that work on the table's own level. */
TW_POINTWISE double step_value(tw_step_kind kind, const tw_step_launch *launch, const double *entry, int64_t row,
                               int64_t column) {
  if (kind == TW_PLAIN_RESIDUAL) return plain_residual(&launch->u, row, column);
  if (kind == TW_RESTRICT) return gathered(launch, entry, row, column);
  if (kind == TW_INTERPOLATE) return interpolated(launch, row, column);
  if (kind == TW_ROUND) return (float)*tw_cell(&launch->u, row, column);
  if (kind == TW_PRODUCT) return product(launch, entry, tw_cell(&launch->u, row, column));
  const double f = *tw_cell(&launch->f, row, column);
  const double weight = entry[TW_WEIGHT * launch->table.plane_size];
  if (kind == TW_FIRST_SMOOTH) return weight * f;
  const double *u = tw_cell(&launch->u, row, column), residual = f - product(launch, entry, u);
  return kind == TW_SMOOTH ? u[0] + weight * residual : residual;
}

/* Gives each kind its own copy of the code. */
#define TW_FOR_STEP_KINDS(each)                                                                                        \
  each(TW_FIRST_SMOOTH) each(TW_SMOOTH) each(TW_RESIDUAL) each(TW_PRODUCT) each(TW_PLAIN_RESIDUAL) each(TW_RESTRICT)   \
      each(TW_INTERPOLATE) each(TW_ROUND)

#endif
