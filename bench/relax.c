/* Times relaxation of a random grid, and prints the median of three runs.
 *
 *   bench_relax                        one core, beside the plain loop
 *   TETWAVE_BACKEND=cuda bench_relax   a GPU */
#include "relax/grids.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double median(const double three[3]) {
  return fmax(fmin(three[0], three[1]), fmin(fmax(three[0], three[1]), three[2]));
}

/* Gives the seconds of the solving alone, and the report's `key`. */
static double time_library(tw_context *context, const tw_grid *grid, tw_relaxation goal, const char *key,
                           double *value) {
  const tw_options options = grid_options(1);
  char *report;
  if (tw_relax(context, grid, &goal, &options, &report) != TW_OK) {
    fprintf(stderr, "%s\n", tw_context_error(context));
    exit(1);
  }
  const double seconds = reported(report, "seconds");
  *value = reported(report, key);
  tw_report_free(report);
  return seconds;
}

/* Returns whether the plain loop gives the same bits, if that is run. */
static bool time_sweeps(tw_context *context, int64_t size, int real_bytes, int64_t sweeps, bool with_plain) {
  const tw_grid grid = random_grid(size, size, real_bytes);
  tw_grid plain = with_plain ? copy_grid(&grid) : (tw_grid){0}, spare = with_plain ? copy_grid(&grid) : (tw_grid){0};
  double rates[3], plain_rates[3];
  for (int i = 0; i < 3; i++) {
    const double seconds =
        time_library(context, &grid, (tw_relaxation){.sweeps = sweeps}, "updates_per_second", &rates[i]);
    const double began = now();
    if (with_plain) sweep_plainly(&plain, &spare, sweeps);
    plain_rates[i] = rates[i] * seconds / (now() - began);
  }
  const bool same = !with_plain || memcmp(grid.cells, plain.cells, grid_bytes(&grid)) == 0;
  printf("%lld sweeps of %lld^2 in float%d: %.4g billion updates a second", (long long)sweeps, (long long)size,
         8 * real_bytes, 1e-9 * median(rates));
  if (with_plain)
    printf(", %.3g times the plain loop's %.3g, with %s bits", median(rates) / median(plain_rates),
           1e-9 * median(plain_rates), same ? "the same" : "OTHER");
  printf("\n");
  free(grid.cells);
  free(plain.cells);
  free(spare.cells);
  return same;
}

static void time_limit(tw_context *context, int64_t size) {
  double seconds[3], cycles;
  for (int i = 0; i < 3; i++) {
    const tw_grid grid = random_grid(size, size, 8);
    seconds[i] = time_library(context, &grid, (tw_relaxation){.tolerance = 1e-10}, "cycles", &cycles);
    free(grid.cells);
  }
  printf("%lld^2 in float64 to 1e-10: %.0f cycles in %.4g ms\n", (long long)size, cycles, 1e3 * median(seconds));
}

int main(void) {
  tw_context *context = tw_context_create();
  if (!context) return 1;
  const bool gpu = grid_options(1).backend == TW_BACKEND_CUDA;
  bool same = true;
  for (int real_bytes = 4; real_bytes <= 8; real_bytes += 4)
    same &= time_sweeps(context, gpu ? 16384 : 8192, real_bytes, gpu ? 1000 : 320, !gpu);
  time_limit(context, 8193);
  tw_context_free(context);
  return !same;
}
