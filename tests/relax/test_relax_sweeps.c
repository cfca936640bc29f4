/* Sweeps equal the plain loop bit for bit, on the back end that $TETWAVE_BACKEND names and on any ranks. */
#include "base/joined.h"
#include "relax/grids.h"

#include <float.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

/* Frees the cells of both. */
static void expect_same(tw_grid grid, tw_grid expected) {
  const size_t row_bytes = grid_bytes(&grid) / (size_t)grid.rows;
  for (size_t at = 0; at < grid_bytes(&grid); at += row_bytes)
    if (memcmp((char *)grid.cells + at, (char *)expected.cells + at, row_bytes) != 0)
      fail_msg("row %zu of %lld x %lld differs, in float%d", at / row_bytes, (long long)grid.rows,
               (long long)grid.columns, 8 * grid.real_bytes);
  free(grid.cells);
  free(expected.cells);
}

static tw_grid swept_plainly(const tw_grid *grid, int64_t sweeps) {
  tw_grid swept = copy_grid(grid), spare = copy_grid(grid);
  sweep_plainly(&swept, &spare, sweeps);
  free(spare.cells);
  return swept;
}

/* Frees the grid's cells. */
static void expect_plain_result(void **state, tw_grid grid, int64_t sweeps, tw_options options) {
  tw_context *context = context_of(state);
  const tw_grid expected = swept_plainly(&grid, sweeps);
  assert_ok(context, tw_relax(context, &grid, &(tw_relaxation){.sweeps = sweeps}, &options, NULL));
  expect_same(grid, expected);
}

/* The widths lie about those of vectors, of a GPU's strips and of a CPU's. 63 sweeps take every depth of a GPU's pass.
 */
static void any_shape_equals_the_plain_loop(void **state) {
  static const int64_t shapes[][2] = {{3, 3},    {3, 4},     {4, 3},     {3, 2000},  {2000, 3},   {7, 16},
                                      {33, 17},  {65, 113},  {40, 224},  {41, 225},  {70, 449},   {130, 481},
                                      {50, 769}, {35, 1536}, {90, 1537}, {67, 3100}, {1201, 1003}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
    for (int real_bytes = 4; real_bytes <= 8; real_bytes += 4)
      expect_plain_result(state, random_grid(shapes[i][0], shapes[i][1], real_bytes), 63, grid_options(1));
}

static void any_number_of_sweeps_equals_the_plain_loop(void **state) {
  for (int64_t sweeps = 0; sweeps <= 34; sweeps++)
    for (int real_bytes = 4; real_bytes <= 8; real_bytes += 4)
      expect_plain_result(state, random_grid(150 + sweeps, 1600 - 7 * sweeps, real_bytes), sweeps, grid_options(1));
}

static void threads_and_the_reference_equal_the_plain_loop(void **state) {
  for (int real_bytes = 4; real_bytes <= 8; real_bytes += 4) {
    for (int threads = 2; threads <= 7; threads += 1 + threads / 3)
      expect_plain_result(state, random_grid(701, 1801, real_bytes), 37, (tw_options){TW_BACKEND_CPU, threads});
    expect_plain_result(state, random_grid(61, 83, real_bytes), 9, (tw_options){TW_BACKEND_REFERENCE, 1});
  }
}

static tw_grid spike(int real_bytes) {
  const tw_grid grid = zero_grid(301, 311, real_bytes);
  set_cell(&grid, 140, 160, real_bytes == 4 ? 1 : 1e-270);
  return grid;
}

static void a_lone_spike_keeps_its_denormals(void **state) {
  for (int real_bytes = 4; real_bytes <= 8; real_bytes += 4) {
    const tw_grid grid = spike(real_bytes), swept = swept_plainly(&grid, 200);
    int denormals = 0;
    for (int64_t i = 0; i < grid.rows * grid.columns; i++)
      denormals += cell_at(&swept, 0, i) > 0 && cell_at(&swept, 0, i) < (real_bytes == 4 ? FLT_MIN : DBL_MIN);
    free(swept.cells);
    assert_true(denormals > 1000);
    expect_plain_result(state, grid, 200, grid_options(2));
  }
}

#ifdef __x86_64__
static void a_caller_that_flushes_denormals_gets_the_same_and_keeps_its_mode(void **state) {
  tw_context *context = context_of(state);
  const tw_grid grid = spike(4), expected = swept_plainly(&grid, 100);
  const tw_options options = grid_options(1);
  const unsigned usual = _mm_getcsr(), flushing = usual | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
  _mm_setcsr(flushing);
  const tw_status status = tw_relax(context, &grid, &(tw_relaxation){.sweeps = 100}, &options, NULL);
  const unsigned after = _mm_getcsr();
  _mm_setcsr(usual);
  assert_ok(context, status);
  assert_int_equal(after, flushing);
  expect_same(grid, expected);
}
#endif

/* Amid negative zeros, the sum beneath a cell of the top row is that cell. */
static void floats_of_every_magnitude_and_sign_round_as_in_the_plain_loop(void **state) {
  enum { COUNT = 1 << 20 };
  const tw_grid grid = zero_grid(3, COUNT + 2, 4);
  for (int64_t i = 0; i < grid.rows * grid.columns; i++) set_cell(&grid, 0, i, -0.0);
  for (uint32_t i = 0; i < COUNT; i++) {
    const uint32_t bits = i * 0x9e3779b1U;
    float value;
    memcpy(&value, &bits, sizeof value);
    if (isfinite(value)) set_cell(&grid, 0, i + 1, value);
  }
  expect_plain_result(state, grid, 1, grid_options(1));
}

/* Frees the grid's cells. */
static void expect_refusal(void **state, tw_grid grid, tw_relaxation goal, const char *words) {
  tw_context *context = context_of(state);
  const tw_grid before = copy_grid(&grid);
  const tw_options options = grid_options(1);
  assert_fails(context, tw_relax(context, &grid, &goal, &options, NULL), TW_BAD_INPUT, words);
  expect_same(grid, before);
}

static void a_refusal_names_its_cause_and_changes_no_cell(void **state) {
  const tw_relaxation some = {.sweeps = 2};
  expect_refusal(state, random_grid(2, 9, 4), some, "at least 3 x 3");
  expect_refusal(state, zero_grid(9, 9, 2), some, "cannot have 2 bytes");
  expect_refusal(state, random_grid(9, 9, 8), (tw_relaxation){.sweeps = -1}, "cannot be -1");
  expect_refusal(state, random_grid(9, 9, 8), (tw_relaxation){.tolerance = NAN}, "between 0 and 1");
  expect_refusal(state, random_grid(9, 9, 8), (tw_relaxation){2, 0.1}, "not both");

  tw_grid grid = random_grid(20, 9, 8);
  set_cell(&grid, 17, 4, NAN);
  expect_refusal(state, grid, some, "[17, 4] is NaN");

  grid = random_grid(3000, 500, 4);
  set_cell(&grid, 2990, 4, FLT_MAX);
  set_cell(&grid, 2990, 5, FLT_MAX);
  expect_refusal(state, grid, some, "overflow float32");
}

static bool stop(void *user, const tw_progress *progress) {
  (void)user, (void)progress;
  return false;
}

static void the_progress_callback_stops_the_sweeps(void **state) {
  tw_context *context = context_of(state);
  const tw_grid grid = random_grid(40, 40, 4), before = copy_grid(&grid);
  const tw_options options = grid_options(1);
  if (tw_rank(context) == 0) tw_context_on_progress(context, stop, NULL);
  const tw_status status = tw_relax(context, &grid, &(tw_relaxation){.sweeps = INT64_C(1) << 50}, &options, NULL);
  tw_context_on_progress(context, NULL, NULL);
  assert_fails(context, status, TW_STOPPED, "stopped after");
  expect_same(grid, before);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_shape_equals_the_plain_loop),
      cmocka_unit_test(any_number_of_sweeps_equals_the_plain_loop),
      cmocka_unit_test(threads_and_the_reference_equal_the_plain_loop),
      cmocka_unit_test(a_lone_spike_keeps_its_denormals),
#ifdef __x86_64__
      cmocka_unit_test(a_caller_that_flushes_denormals_gets_the_same_and_keeps_its_mode),
#endif
      cmocka_unit_test(floats_of_every_magnitude_and_sign_round_as_in_the_plain_loop),
      cmocka_unit_test(a_refusal_names_its_cause_and_changes_no_cell),
      cmocka_unit_test(the_progress_callback_stops_the_sweeps),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
