#include "relax/operator.h"

#include "relax/steps.h"

#include <math.h>

#define ABOUT(offset) _Pragma("GCC unroll 3") for (int(offset) = -1; (offset) <= 1; (offset)++)

enum { PARALLEL_CELLS = 1 << 12 };

size_t tw_table_bytes(const tw_table *table) {
  return (size_t)table->plane_size * (table->corners ? TW_PLANES : TW_SOUTH_EAST) * sizeof(double);
}

static int64_t table_rows(const tw_operator *level) { return level->rows - level->table.omitted_rows; }

static int64_t unfolded(int64_t index, int64_t omitted) { return index <= TW_FOLD ? index : index + omitted; }

static tw_status allocate(tw_pool *pool, bool corners, tw_operator *level) {
  tw_table *table = &level->table;
  table->omitted_rows = level->uniform ? tw_greatest(level->rows - 2 * TW_FOLD - 1, 0) : 0;
  table->omitted_columns = level->uniform ? tw_greatest(level->columns - 2 * TW_FOLD - 1, 0) : 0;
  table->pitch = level->columns - table->omitted_columns;
  table->plane_size = table->pitch * table_rows(level);
  table->corners = corners;
  TW_NEW(pool, table->numbers, (int64_t)(tw_table_bytes(table) / sizeof(double)));
  return TW_OK;
}

typedef void cell_task(const tw_operator *fine, const tw_operator *level, int64_t row, int64_t column);

/* Does a task once for each entry of the table's inner cells. */
TW_POINTWISE void each_entry(cell_task *task, const tw_operator *fine, const tw_operator *level, int64_t table_row) {
  const int64_t row = unfolded(table_row, level->table.omitted_rows);
  for (int64_t column = 1; column < level->table.pitch - 1; column++)
    task(fine, level, row, unfolded(column, level->table.omitted_columns));
}

/* Jacobi's step damped by 4/5, as in the sweeps. Where negative couplings outweigh the centre it is damped further, so
 * that it always converges. A lone cell is solved outright. */
TW_POINTWISE void set_weight(const tw_operator *fine, const tw_operator *level, int64_t row, int64_t column) {
  (void)fine;
  const tw_table *table = &level->table;
  double *entry = tw_entry(table, row, column), all = entry[TW_CENTRE];
  if (!(entry[TW_CENTRE] > 0)) return;
  ABOUT(down) ABOUT(right) if (down || right) all += fabs(tw_coupling(table, entry, down, right));
  const double damping = level->rows == 3 && level->columns == 3 ? 1 : 0.8;
  entry[TW_WEIGHT * table->plane_size] = damping / (all > 2 * entry[TW_CENTRE] ? all / 2 : entry[TW_CENTRE]);
}

void tw_operator_finish(tw_operator *level, int threads) {
#pragma omp parallel for num_threads(threads) if (level->table.plane_size > PARALLEL_CELLS)
  for (int64_t row = 1; row < table_rows(level) - 1; row++) each_entry(set_weight, NULL, level, row);
}

tw_status tw_operator_create(tw_pool *pool, int64_t rows, int64_t columns, tw_operator *finest) {
  *finest = (tw_operator){.rows = rows, .columns = columns};
  return allocate(pool, false, finest);
}

static void set_plain(const tw_operator *fine, const tw_operator *level, int64_t row, int64_t column) {
  (void)fine;
  double *entry = tw_entry(&level->table, row, column);
  entry[TW_CENTRE] = 4;
  entry[TW_EAST * level->table.plane_size] = column + 2 < level->columns;
  entry[TW_SOUTH * level->table.plane_size] = row + 2 < level->rows;
}

tw_status tw_operator_plain(tw_pool *pool, int64_t rows, int64_t columns, tw_operator *finest) {
  *finest = (tw_operator){.rows = rows, .columns = columns, .uniform = true};
  TW_TRY(allocate(pool, false, finest));
  for (int64_t row = 1; row < table_rows(finest) - 1; row++) each_entry(set_plain, NULL, finest, row);
  tw_operator_finish(finest, 1);
  return TW_OK;
}

/* The strength of the couplings to the three cells on one side. Along a near border their signs differ. */
TW_POINTWISE double side_coupling(const tw_table *table, const double *entry, int down, int right) {
  double sum = 0;
  ABOUT(along) sum += fabs(tw_coupling(table, entry, down ? down : along, right ? right : along));
  return sum;
}

/* The share that a cell between two coarse ones takes from the one that lies `down` and `right` of it: as if nothing
 * varied across their line. The centre's excess over the couplings leaks to fixed cells, and pulls the share down only
 * as far as those lie along the line. They lie where the couplings of opposite sides are out of balance. */
TW_POINTWISE double line_share(const tw_table *table, const double *entry, int down, int right) {
  const double toward = side_coupling(table, entry, down, right), away = side_coupling(table, entry, -down, -right);
  if (toward == 0) return 0;
  double leak = entry[TW_CENTRE];
  ABOUT(y) ABOUT(x) if (y || x) leak -= tw_coupling(table, entry, y, x);
  const double along = fabs(toward - away);
  const double across = fabs(side_coupling(table, entry, right, down) - side_coupling(table, entry, -right, -down));
  if (across > 0) leak *= along / (along + across);
  return toward / (toward + away + (leak > 0 ? leak : 0));
}

TW_POINTWISE const double *entry_beneath(const tw_operator *fine, const tw_operator *level, int64_t row,
                                         int64_t column) {
  return tw_entry(&fine->table, 2 * row - level->shift.rows, 2 * column - level->shift.columns);
}

/* A cell amid four coarse ones satisfies its own equation. */
TW_POINTWISE void set_shares(const tw_operator *fine, const tw_operator *level, int64_t row, int64_t column) {
  const tw_table *beneath = &fine->table, *table = &level->table;
  const double *middle = entry_beneath(fine, level, row, column);
  double *entry = tw_entry(table, row, column);
  entry[tw_share_offset(table, 0, 0)] = 1;
  ABOUT(down) ABOUT(right) {
    if (!down == !right) continue;
    entry[tw_share_offset(table, down, right)] =
        line_share(beneath, middle + down * beneath->pitch + right, -down, -right);
  }
  ABOUT(down) ABOUT(right) {
    const double *corner = middle + down * beneath->pitch + right;
    if (!down || !right || !(corner[TW_CENTRE] > 0)) continue;
    const double pull = tw_coupling(beneath, corner, -down, -right) +
                        tw_coupling(beneath, corner, -down, 0) * entry[tw_share_offset(table, 0, right)] +
                        tw_coupling(beneath, corner, 0, -right) * entry[tw_share_offset(table, down, 0)];
    entry[tw_share_offset(table, down, right)] = pull / corner[TW_CENTRE];
  }
}

/* What the coarse cell `down` and `right` of an entry gathers from the 5 x 5 fine cells about that entry. */
TW_POINTWISE double gather_patch(const tw_table *table, const double *entry, double patch[5][5], int down, int right) {
  double sum = 0;
  ABOUT(y) ABOUT(x) {
    const int row = 2 + 2 * down + y, column = 2 + 2 * right + x;
    if (row < 5 && column >= 0 && column < 5)
      sum += entry[down * table->pitch + right + tw_share_offset(table, y, x)] * patch[row][column];
  }
  return sum;
}

TW_POINTWISE void set_couplings(const tw_operator *fine, const tw_operator *level, int64_t row, int64_t column) {
  const tw_table *beneath = &fine->table, *table = &level->table;
  const double *middle = entry_beneath(fine, level, row, column);
  double *entry = tw_entry(table, row, column), patch[5][5] = {{0}}; /* A times the cell's shares */
  ABOUT(down) ABOUT(right) {
    const double *cell = middle + down * beneath->pitch + right, share = entry[tw_share_offset(table, down, right)];
    patch[2 + down][2 + right] += share * cell[TW_CENTRE];
    ABOUT(y) ABOUT(x) {
      if ((y || x) && (beneath->corners || !y || !x))
        patch[2 + down + y][2 + right + x] -= share * tw_coupling(beneath, cell, y, x);
    }
  }
  entry[TW_CENTRE] = gather_patch(table, entry, patch, 0, 0);
  entry[TW_EAST * table->plane_size] = -gather_patch(table, entry, patch, 0, 1);
  entry[TW_SOUTH * table->plane_size] = -gather_patch(table, entry, patch, 1, 0);
  entry[TW_SOUTH_EAST * table->plane_size] = -gather_patch(table, entry, patch, 1, 1);
  entry[TW_SOUTH_WEST * table->plane_size] = -gather_patch(table, entry, patch, 1, -1);
}

static int64_t coarser_count(int64_t cells) { return tw_greatest(cells / 2 + 1, 3); }

tw_status tw_operator_coarsen(tw_pool *pool, const tw_operator *fine, int threads, tw_operator *coarse) {
  *coarse = (tw_operator){.rows = coarser_count(fine->rows),
                          .columns = coarser_count(fine->columns),
                          .shift = {fine->rows == 3, fine->columns == 3},
                          .uniform = fine->uniform};
  TW_TRY(allocate(pool, true, coarse));
#pragma omp parallel num_threads(threads) if (coarse->table.plane_size > PARALLEL_CELLS)
  {
#pragma omp for
    for (int64_t row = 1; row < table_rows(coarse) - 1; row++) each_entry(set_shares, fine, coarse, row);
#pragma omp for
    for (int64_t row = 1; row < table_rows(coarse) - 1; row++) each_entry(set_couplings, fine, coarse, row);
  }
  tw_operator_finish(coarse, threads);
  return TW_OK;
}
