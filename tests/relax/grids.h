/* Grids for the tests of relaxation, and the plain loop that they are compared with. */
#ifndef TW_TESTS_RELAX_GRIDS_H
#define TW_TESTS_RELAX_GRIDS_H

#include "tetwave.h"

#include <stddef.h>

/* The caller frees the cells of each. */
tw_grid zero_grid(int64_t rows, int64_t columns, int real_bytes);
tw_grid random_grid(int64_t rows, int64_t columns, int real_bytes); /* between -1 and 1, and the same on every rank */
tw_grid copy_grid(const tw_grid *grid);

size_t grid_bytes(const tw_grid *grid);
double cell_at(const tw_grid *grid, int64_t row, int64_t column);
void set_cell(const tw_grid *grid, int64_t row, int64_t column, double value);

/* One sweep a pass. `spare` starts as a copy of the grid, and the two swap their cells. */
void sweep_plainly(tw_grid *grid, tw_grid *spare, int64_t sweeps);

/* On the chosen back end. */
tw_options grid_options(int threads);
/* NaN if the report has no such number. */
double reported(const char *report, const char *key);

#endif
