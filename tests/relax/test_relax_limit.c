/* Multigrid finds the sweeps' limit, on the back end that $TETWAVE_BACKEND names and on any ranks. */
#include "base/joined.h"
#include "relax/grids.h"

#include <stdlib.h>

static bool is_inner(const tw_grid *grid, int64_t row, int64_t column) {
  return row > 0 && row < grid->rows - 1 && column > 0 && column < grid->columns - 1;
}

static long double residual_norm(const tw_grid *grid) {
  long double squares = 0;
  for (int64_t row = 1; row < grid->rows - 1; row++)
    for (int64_t column = 1; column < grid->columns - 1; column++) {
      const long double residual = -4.0L * cell_at(grid, row, column) + cell_at(grid, row, column - 1) +
                                   cell_at(grid, row, column + 1) + cell_at(grid, row - 1, column) +
                                   cell_at(grid, row + 1, column);
      squares += residual * residual;
    }
  return sqrtl(squares);
}

/* Checks the tolerance, the report and the border, and gives the number of cycles. */
static double solve(void **state, const tw_grid *grid, double tolerance, tw_options options) {
  tw_context *context = context_of(state);
  const tw_grid start = copy_grid(grid);
  char *report;
  assert_ok(context, tw_relax(context, grid, &(tw_relaxation){.tolerance = tolerance}, &options, &report));
  const double reduction = (double)(residual_norm(grid) / residual_norm(&start)), cycles = reported(report, "cycles");
  assert_at_most(reduction, tolerance);
  assert_near(reported(report, "reduction"), reduction, 1e-3 * tolerance);
  for (int64_t row = 0; row < grid->rows; row++)
    for (int64_t column = 0; column < grid->columns; column++)
      if (!is_inner(grid, row, column)) assert_true(cell_at(grid, row, column) == cell_at(&start, row, column));
  tw_report_free(report);
  free(start.cells);
  return cycles;
}

/* Noise is the easiest start. A hot side is the usual one, and a smooth bump has the least residual for its error. */
static void expect_twelve_cycles(void **state, int64_t rows, int64_t columns) {
  const tw_grid noise = random_grid(rows, columns, 8), side = zero_grid(rows, columns, 8), bump = copy_grid(&side);
  for (int64_t column = 0; column < columns; column++) set_cell(&side, rows - 1, column, 1);
  for (int64_t row = 1; row < rows - 1; row++)
    for (int64_t column = 1; column < columns - 1; column++)
      set_cell(&bump, row, column, (double)(row * (rows - 1 - row) * column * (columns - 1 - column)));
  for (const tw_grid *const *grid = (const tw_grid *[]){&noise, &side, &bump, NULL}; *grid; grid++) {
    const double cycles = solve(state, *grid, 1e-10, grid_options(1));
    if (!(cycles <= 12)) fail_msg("%lld x %lld takes %g cycles", (long long)rows, (long long)columns, cycles);
    free((*grid)->cells);
  }
}

static void any_size_reaches_1e_10_in_twelve_cycles(void **state) {
  static const int64_t shapes[][2] = {{3, 3},     {3, 4},     {4, 4},     {5, 6},     {3, 1000},   {1000, 3},
                                      {4, 777},   {3001, 6},  {33, 34},   {35, 66},   {127, 130},  {257, 257},
                                      {258, 258}, {40, 2500}, {514, 515}, {683, 342}, {1026, 1024}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) expect_twelve_cycles(state, shapes[i][0], shapes[i][1]);
}

/* The five-point stencil is exact for it. */
static double harmonic(int64_t row, int64_t column) {
  const double x = (double)column / 200, y = (double)row / 200;
  return x * x * x - 3 * x * y * y + x * y + 1;
}

static void the_limit_is_the_harmonic_function_of_the_border_at_any_scale(void **state) {
  for (int exponent = -250; exponent <= 250; exponent += 250) {
    const double scale = pow(10, exponent);
    const tw_grid grid = zero_grid(150, 203, 8);
    for (int64_t row = 0; row < grid.rows; row++)
      for (int64_t column = 0; column < grid.columns; column++)
        if (!is_inner(&grid, row, column)) set_cell(&grid, row, column, scale * harmonic(row, column));
    solve(state, &grid, 1e-13, grid_options(1));
    for (int64_t row = 0; row < grid.rows; row++)
      for (int64_t column = 0; column < grid.columns; column++)
        assert_near(cell_at(&grid, row, column) / scale, harmonic(row, column), 1e-10);
    free(grid.cells);
  }
}

static void back_ends_and_threads_give_the_same_bits(void **state) {
  const tw_grid first = random_grid(420, 531, 8), second = copy_grid(&first);
  solve(state, &first, 1e-8, grid_options(3));
  solve(state, &second, 1e-8, (tw_options){TW_BACKEND_REFERENCE, 1});
  assert_int_equal(memcmp(first.cells, second.cells, grid_bytes(&first)), 0);
  free(first.cells);
  free(second.cells);
}

static void a_tolerance_is_met_in_the_grids_precision_or_refused(void **state) {
  tw_context *context = context_of(state);
  const tw_options options = grid_options(1);
  for (int real_bytes = 4; real_bytes <= 8; real_bytes += 4) {
    const tw_grid grid = random_grid(100, 90, real_bytes), before = copy_grid(&grid);
    const tw_relaxation beyond = {.tolerance = real_bytes == 4 ? 1e-10 : 1e-19};
    assert_fails(context, tw_relax(context, &grid, &beyond, &options, NULL), TW_BAD_INPUT,
                 real_bytes == 4 ? "float32 cannot reach" : "float64 cannot reach");
    assert_int_equal(memcmp(grid.cells, before.cells, grid_bytes(&grid)), 0);
    solve(state, &grid, real_bytes == 4 ? 1e-7 : 1e-15, options);
    free(grid.cells);
    free(before.cells);
  }
}

static void a_grid_without_residual_takes_no_cycle(void **state) {
  tw_context *context = context_of(state);
  const tw_grid grid = zero_grid(20, 30, 4);
  const tw_options options = grid_options(1);
  char *report;
  assert_ok(context, tw_relax(context, &grid, &(tw_relaxation){.tolerance = 1e-10}, &options, &report));
  assert_true(reported(report, "cycles") == 0 && reported(report, "reduction") == 0);
  tw_report_free(report);
  free(grid.cells);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_size_reaches_1e_10_in_twelve_cycles),
      cmocka_unit_test(the_limit_is_the_harmonic_function_of_the_border_at_any_scale),
      cmocka_unit_test(back_ends_and_threads_give_the_same_bits),
      cmocka_unit_test(a_tolerance_is_met_in_the_grids_precision_or_refused),
      cmocka_unit_test(a_grid_without_residual_takes_no_cycle),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
