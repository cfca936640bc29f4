/* What the host hands to the kernels of sweeps and multigrid, and how the arrays are laid out.
 *
 * Rows and columns count over the whole grid, whose outermost cells are its border. A rank's array starts at row
 * `top`. Its rows are `pitch` cells apart, and each starts on a multiple of TW_ROW_ALIGNMENT bytes. */
#ifndef TW_RELAX_LAUNCH_H
#define TW_RELAX_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define TW_POINTWISE static __host__ __device__ __forceinline__
#else
#define TW_POINTWISE static inline __attribute__((always_inline))
#endif

enum { TW_ROW_ALIGNMENT = 128 };

TW_POINTWISE int64_t tw_least(int64_t a, int64_t b) { return a < b ? a : b; }
TW_POINTWISE int64_t tw_greatest(int64_t a, int64_t b) { return a > b ? a : b; }
TW_POINTWISE int64_t tw_rounds(int64_t count, int64_t at_a_time) { return (count + at_a_time - 1) / at_a_time; }

/* ---- Sweeps ---- */

/* Sets the rows of `to` from `first` up to `end`, border included, to those of `from` after `depth` sweeps. That reads
 * `depth` more rows on either side. */
typedef struct {
  const void *from;
  void *to;
  int64_t rows, columns, top, pitch;
  int64_t first, end;
  int depth;
  void *scratch; /* scratch_bytes for each thread */
} tw_sweep_launch;

typedef struct {
  const char *target; /* as tw_backend's */
  int real_bytes;
  int64_t scratch_bytes;
  /* Readies the kernels, and gives a bit for each depth that can be launched. */
  uint64_t (*prepare)(void);
  void (*run)(const tw_sweep_launch *launch, int threads);
} tw_sweep_kernel;

/* ---- Multigrid, always in double precision ---- */

typedef struct {
  double *cells;
  int64_t top, pitch;
} tw_array;

/* A level's operator is A u = centre u - the sum over the neighbours of coupling u. It is symmetric, so a cell lists
 * half its couplings. A fixed cell has only zeros. `weight` is the smoother's step for a unit of residual. The shares
 * say how much of a cell's value goes to each of the 3 x 3 cells about its place on the finer level. The finest level
 * has no planes from TW_SOUTH_EAST on. */
enum { TW_CENTRE, TW_WEIGHT, TW_EAST, TW_SOUTH, TW_SOUTH_EAST, TW_SOUTH_WEST, TW_SHARES, TW_PLANES = TW_SHARES + 9 };

/* A table holds those planes for the whole grid. Where the operator is the same everywhere but near the border, the
 * table is folded: row and column TW_FOLD also stand for the omitted ones that follow them. */
enum { TW_FOLD = 16 };

typedef struct {
  double *numbers;
  int64_t pitch, plane_size;
  int64_t omitted_rows, omitted_columns;
  bool corners; /* whether it has all TW_PLANES */
} tw_table;

/* Cell i of a coarser level lies on cell 2 i - shift. The shift is 1 along a direction with a single inner cell. */
typedef struct {
  int rows, columns;
} tw_shift;

/* Each sets the cells of `to`. */
typedef enum {
  TW_FIRST_SMOOTH,   /* weight f */
  TW_SMOOTH,         /* u + weight (f - A u) */
  TW_RESIDUAL,       /* f - A u */
  TW_PRODUCT,        /* A u */
  TW_PLAIN_RESIDUAL, /* the sum of u's neighbours - 4 u, which needs no table */
  TW_RESTRICT,       /* what the shares gather from the finer u */
  TW_INTERPOLATE,    /* f + what the shares spread from the coarser u */
  TW_ROUND           /* u, as float32 holds it */
} tw_step_kind;

/* Works on the inner cells of the rows from `first` up to `end`. */
typedef struct {
  tw_array to, u, f;
  tw_table table;
  tw_shift shift;
  int64_t first, end, columns;
} tw_step_launch;

typedef struct {
  const char *target;
  void (*run)(tw_step_kind kind, const tw_step_launch *launch, int threads);
  /* Sets sums[row - first] to the row's sum of (scale * the plain residual of u)^2. */
  void (*sum_squares)(const tw_step_launch *launch, double scale, double *sums, int threads);
} tw_step_kernel;

/* All that were built. NULL ends each list. */
extern const tw_sweep_kernel *const tw_sweep_kernels[];
extern const tw_step_kernel *const tw_step_kernels[];

#endif
