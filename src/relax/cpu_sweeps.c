/* Many sweeps in one pass over a CPU's memory. A thread walks down a strip of the grid, and each row that it reads
 * drops through all the sweeps in a ring of rows that stays in the cache. Neighbouring tiles overlap, so threads never
 * meet. */
#include "relax/mean.h"

#include <fenv.h>
#include <omp.h>
#include <string.h>

enum {
  LANES = sizeof(cells) / sizeof(real),
  LINE = 64 / sizeof(real),
  DEEPEST = 32,
  MOST_PLACES = 2 * DEEPEST + 1,
  WIDEST = 6144 / sizeof(real),
  RING_PITCH = WIDEST + 2 * DEEPEST + 3 * LINE, /* a spare line on each side, and an odd number in all */
  RING_BYTES = MOST_PLACES * RING_PITCH * sizeof(real),
  UPDATES_PER_THREAD = 1 << 17 /* fewer are not worth waking a thread */
};

/* Columns count from `start`, the first one read, and are multiples of LANES. */
typedef struct {
  int64_t first, end, start;
  int left, right, width;
} tile;

/* On AVX-512 every unaligned load spans two cache lines, and shuffles are faster. */
TW_POINTWISE void find_sides(const cells *centre, cells before, cells here, cells after, cells *west, cells *east) {
#ifdef __AVX512F__
  (void)centre;
  *west = (cells)_mm512_alignr_epi32((__m512i)here, (__m512i)before, 16 - TW_REAL_BYTES / 4);
  *east = (cells)_mm512_alignr_epi32((__m512i)after, (__m512i)here, TW_REAL_BYTES / 4);
#else
  (void)before, (void)here, (void)after;
  memcpy(west, (const real *)centre - 1, sizeof *west);
  memcpy(east, (const real *)centre + 1, sizeof *east);
#endif
}

/* The new row takes the place of the one to its north, which this sweep needs no more. */
static void sweep_row(cells *restrict north, const cells *restrict centre, const cells *restrict south, int from,
                      int to) {
  cells before = centre[from - 1], here = centre[from];
#pragma GCC unroll 2
  for (int i = from; i < to; i++) {
    cells west, east, after = centre[i + 1];
    find_sides(centre + i, before, here, after, &west, &east);
    north[i] = mean_with_south(sum_to_north(west, here, east, north[i]), south[i]);
    before = here;
    here = after;
  }
}

/* Finds `row` after one more sweep, where the `later` sweeps will need it. */
static void advance_row(const tw_sweep_launch *launch, const tile *part, real *const *ring, int64_t row, int later) {
  real *north = ring[0];
  const real *centre = ring[1], *south = ring[2];
  if (row == 0 || row == launch->rows - 1) {
    memcpy(north, centre, (size_t)part->width * sizeof(real));
    return;
  }
  sweep_row((cells *)north, (const cells *)centre, (const cells *)south,
            (int)tw_greatest(part->left - later, 0) / LANES,
            (int)tw_rounds(tw_least(part->right + later, part->width), LANES));
  const int64_t last = launch->columns - 1 - part->start;
  if (part->start == 0) north[0] = centre[0];
  if (last < part->width) north[last] = centre[last];
}

/* Asks for one part in `parts` of a row, so that it arrives during the arithmetic. */
static void fetch_ahead(const real *row, int width, int part, int parts) {
  for (int column = part * LINE; column < width; column += parts * LINE) __builtin_prefetch(row + column, 0, 2);
}

/* After t sweeps, a row lies t places before the place that it was read into. */
static void sweep_tile(const tw_sweep_launch *launch, const tile *part, real *scratch) {
  const int depth = launch->depth, places = 2 * depth + 1;
  const int64_t top = launch->top, pitch = launch->pitch, read_end = tw_least(part->end + depth, launch->rows);
  const real *from = (const real *)launch->from + part->start;
  real *to = (real *)launch->to + part->start + part->left, *twice_round[2 * MOST_PLACES];
  for (int i = 0; i < 2 * MOST_PLACES; i++) twice_round[i] = scratch + i % places * RING_PITCH + LINE;

  for (int64_t newest = tw_greatest(part->first - depth, 0); newest < part->end + depth; newest++) {
    real *const *ring = twice_round + newest % places;
    const int64_t done = newest - depth;
    if (newest < read_end) memcpy(ring[places - 1], from + (newest - top) * pitch, (size_t)part->width * sizeof(real));
    for (int later = depth - 1; later >= 0; later--) {
      if (newest + 1 < read_end) fetch_ahead(from + (newest + 1 - top) * pitch, part->width, later, depth);
      if (done >= part->first) fetch_ahead(to + (done - top) * pitch, part->right - part->left, later, depth);
      const int64_t row = done + later;
      if (row >= tw_greatest(part->first - later, 0) && row < launch->rows)
        advance_row(launch, part, ring + 2 * later, row, later);
    }
    if (done >= part->first)
      memcpy(to + (done - top) * pitch, ring[0] + part->left, (size_t)(part->right - part->left) * sizeof(real));
  }
}

static tile tile_at(const tw_sweep_launch *launch, int64_t strip, int64_t strips, int64_t band, int64_t bands) {
  const int64_t lines = tw_rounds(launch->columns, LINE), height = launch->end - launch->first;
  const int64_t left = lines * strip / strips * LINE, right = lines * (strip + 1) / strips * LINE;
  const int64_t margin = tw_rounds(launch->depth, LINE) * LINE, start = tw_greatest(left - margin, 0);
  return (tile){.first = launch->first + height * band / bands,
                .end = launch->first + height * (band + 1) / bands,
                .start = start,
                .left = (int)(left - start),
                .right = (int)(right - start),
                .width = (int)(tw_least(right + margin, lines * LINE) - start)};
}

/* As few bands as give all threads the same number of tiles, unless that would leave them mostly overlap. */
static int64_t count_bands(const tw_sweep_launch *launch, int64_t strips, int threads) {
  int64_t bands = 1;
  while (strips * bands % threads && (bands + 1) * 2 * launch->depth <= launch->end - launch->first) bands++;
  return bands;
}

static void run(const tw_sweep_launch *launch, int threads) {
  const int64_t updates = (launch->end - launch->first) * launch->columns * launch->depth;
  threads = (int)tw_least(threads, tw_rounds(updates, UPDATES_PER_THREAD));
  const int64_t strips = tw_rounds(launch->columns, WIDEST), bands = count_bands(launch, strips, threads);
#pragma omp parallel num_threads(threads)
  {
    fenv_t callers; /* which may flush denormals */
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    real *scratch = (real *)((char *)launch->scratch + (size_t)omp_get_thread_num() * RING_BYTES);
#pragma omp for schedule(static) nowait
    for (int64_t i = 0; i < strips * bands; i++) {
      const tile part = tile_at(launch, i % strips, strips, i / strips, bands);
      sweep_tile(launch, &part, scratch);
    }
    fesetenv(&callers);
  }
}

static uint64_t prepare(void) { return ((uint64_t)2 << DEEPEST) - 2; }

const tw_sweep_kernel TW_KERNEL = {TW_TARGET_NAME, TW_REAL_BYTES, RING_BYTES, prepare, run};
