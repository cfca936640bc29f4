#include "relax/grids.h"

#include "chosen_backend.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t grid_bytes(const tw_grid *grid) { return (size_t)(grid->rows * grid->columns * grid->real_bytes); }

double cell_at(const tw_grid *grid, int64_t row, int64_t column) {
  const int64_t i = row * grid->columns + column;
  return grid->real_bytes == 4 ? ((const float *)grid->cells)[i] : ((const double *)grid->cells)[i];
}

void set_cell(const tw_grid *grid, int64_t row, int64_t column, double value) {
  const int64_t i = row * grid->columns + column;
  if (grid->real_bytes == 4)
    ((float *)grid->cells)[i] = (float)value;
  else
    ((double *)grid->cells)[i] = value;
}

tw_grid zero_grid(int64_t rows, int64_t columns, int real_bytes) {
  const tw_grid grid = {calloc((size_t)(rows * columns), (size_t)real_bytes), rows, columns, real_bytes};
  if (!grid.cells) abort();
  return grid;
}

tw_grid random_grid(int64_t rows, int64_t columns, int real_bytes) {
  const tw_grid grid = zero_grid(rows, columns, real_bytes);
  uint64_t state = (uint64_t)(31 * rows + columns);
  for (int64_t i = 0; i < rows * columns; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    set_cell(&grid, 0, i, (double)(state >> 11) * 0x1p-52 - 1);
  }
  return grid;
}

tw_grid copy_grid(const tw_grid *grid) {
  const tw_grid copy = zero_grid(grid->rows, grid->columns, grid->real_bytes);
  memcpy(copy.cells, grid->cells, grid_bytes(grid));
  return copy;
}

static void sweep_floats(const float *restrict from, float *restrict to, int64_t rows, int64_t columns) {
  for (int64_t row = 1; row < rows - 1; row++)
    for (int64_t i = row * columns + 1; i < (row + 1) * columns - 1; i++)
      to[i] = (float)(0.2 * (from[i - 1] + from[i] + from[i + 1] + from[i - columns] + from[i + columns]));
}

static void sweep_doubles(const double *restrict from, double *restrict to, int64_t rows, int64_t columns) {
  for (int64_t row = 1; row < rows - 1; row++)
    for (int64_t i = row * columns + 1; i < (row + 1) * columns - 1; i++)
      to[i] = 0.2 * (from[i - 1] + from[i] + from[i + 1] + from[i - columns] + from[i + columns]);
}

void sweep_plainly(tw_grid *grid, tw_grid *spare, int64_t sweeps) {
  for (int64_t sweep = 0; sweep < sweeps; sweep++) {
    void *swept = spare->cells;
    if (grid->real_bytes == 4)
      sweep_floats(grid->cells, swept, grid->rows, grid->columns);
    else
      sweep_doubles(grid->cells, swept, grid->rows, grid->columns);
    spare->cells = grid->cells;
    grid->cells = swept;
  }
}

tw_options grid_options(int threads) { return (tw_options){chosen_backend().backend, threads}; }

double reported(const char *report, const char *key) {
  json_t *object = json_loads(report, 0, NULL);
  const json_t *value = json_object_get(object, key);
  const double number = json_is_number(value) ? json_number_value(value) : NAN;
  json_decref(object);
  return number;
}
