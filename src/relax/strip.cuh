/* Many sweeps in one pass over a GPU's memory. A block walks down a strip of the grid. Its warps form a chain: each
 * takes a group of rows from the one before, drops them through a few sweeps that keep two rows each in registers, and
 * hands them on through shared memory. Neighbouring strips overlap, so blocks never meet. */
#ifndef TW_RELAX_STRIP_CUH
#define TW_RELAX_STRIP_CUH

#include "relax/mean.h"

#include <cuda_pipeline.h>

#define UNROLLED(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)

namespace {

constexpr int LANES = 32, CHUNK = 16 / sizeof(real);
constexpr unsigned ALL_LANES = ~0u;

struct alignas(16) chunk {
  real cell[CHUNK];
};

/* The compiler would turn ?: into a branch around the arithmetic. */
__device__ __forceinline__ real choose(unsigned first, real a, real b) {
#if TW_REAL_BYTES == 4
  asm("{.reg .pred p; setp.ne.u32 p, %2, 0; selp.f32 %0, %1, %0, p;}" : "+f"(b) : "f"(a), "r"(first));
#else
  asm("{.reg .pred p; setp.ne.u32 p, %2, 0; selp.f64 %0, %1, %0, p;}" : "+d"(b) : "d"(a), "r"(first));
#endif
  return b;
}

/* A gap after every eight chunks keeps both a lane's run of chunks and a warp's free of bank conflicts. */
__host__ __device__ constexpr int padded(int chunks) { return chunks + chunks / 8; }

/* Each of WARPS does SWEEPS on a GROUP of rows at a time, and a lane holds WIDTH columns. The first warp's queue holds
 * AHEAD groups, on their way from memory. */
template <int WARPS, int SWEEPS, int WIDTH, int GROUP, int AHEAD> struct strip {
  static constexpr int DEPTH = WARPS * SWEEPS, CHUNKS = WIDTH / CHUNK, THREADS = WARPS * LANES;
  static constexpr int MARGIN = (DEPTH + CHUNK - 1) / CHUNK * CHUNK, YIELD = LANES * WIDTH - 2 * MARGIN;
  static_assert(8 % CHUNKS == 0, "a lane's chunks must lie between two gaps");
  static_assert(GROUP % WARPS == 0, "the warps share the rows of a group");
  using group = chunk[GROUP][padded(LANES * CHUNKS)];
  static constexpr int SHARED_BYTES = (AHEAD + 2 * WARPS) * sizeof(group);

  real centre[SWEEPS][WIDTH] = {}, partial_sum[SWEEPS][WIDTH] = {};
  group *const queue;
  const int lane = threadIdx.x % LANES, warp = __shfl_sync(ALL_LANES, threadIdx.x / LANES, 0);
  const real *source; /* this thread's first chunk of the next group to fetch */
  real *target;       /* and of the next to store */
  const int64_t pitch;
  int height, top_border, bottom_border; /* rows count from the first one read */
  unsigned fetched_chunks = 0, stored_chunks = 0, fixed_columns = 0;

  __device__ __forceinline__ strip(const tw_sweep_launch &launch, void *shared, int64_t left, int64_t first,
                                   int64_t end)
      : queue((group *)shared), pitch(launch.pitch), height(end - first + 2 * DEPTH) {
    const int64_t start = first - DEPTH, held = left - MARGIN + lane * WIDTH, moved = left - MARGIN + lane * CHUNK;
    top_border = max(-start, (int64_t)-height);
    bottom_border = min(launch.rows - 1 - start, (int64_t)2 * height);
    source = (const real *)launch.from + (start + warp - launch.top) * pitch + moved;
    target = (real *)launch.to + (start + warp - DEPTH - launch.top) * pitch + moved;
    UNROLLED (k, CHUNKS) {
      const int64_t column = moved + k * LANES * CHUNK;
      fetched_chunks |= (column >= 0 && column < launch.columns) << k;
      stored_chunks |= (column >= left && column < min(left + YIELD, launch.columns)) << k;
    }
    UNROLLED (x, WIDTH) {
      fixed_columns |= (held + x <= 0 || held + x >= launch.columns - 1) << x;
    }
  }

  __device__ __forceinline__ group &output_of(int sender, int number) {
    return queue[AHEAD + 2 * sender + (number & 1)];
  }

  __device__ __forceinline__ void fetch(int number) {
    UNROLLED (round, GROUP / WARPS) {
      const int i = round * WARPS + warp, row = number * GROUP + i;
      chunk *const into = queue[(unsigned)number % AHEAD][i] + padded(lane);
      if (row >= top_border && row < min(height, bottom_border + 1))
        UNROLLED (k, CHUNKS) {
          if (fetched_chunks >> k & 1)
            __pipeline_memcpy_async(into + padded(k * LANES), (const chunk *)source + k * LANES, 16);
        }
      source += WARPS * pitch;
    }
    __pipeline_commit();
  }

  __device__ __forceinline__ void store(int number) {
    UNROLLED (round, GROUP / WARPS) {
      const int i = round * WARPS + warp, row = number * GROUP + i;
      const chunk *const from = output_of(WARPS - 1, number)[i] + padded(lane);
      if (row >= 2 * DEPTH && row < height)
        UNROLLED (k, CHUNKS) {
          const chunk some = from[padded(k * LANES)];
          if (stored_chunks >> k & 1) ((chunk *)target)[k * LANES] = some;
        }
      target += WARPS * pitch;
    }
  }

  /* Replaces a row with the one SWEEPS above it, SWEEPS later. */
  template <bool AT_BORDER> __device__ __forceinline__ void sweep_row(real (&south)[WIDTH], int row) {
    UNROLLED (sweep, SWEEPS) {
      const real west = __shfl_up_sync(ALL_LANES, south[WIDTH - 1], 1), east = __shfl_down_sync(ALL_LANES, south[0], 1);
      const unsigned fixed = (row - sweep - 1 == top_border) | (row - sweep - 1 == bottom_border) ? ~0u : fixed_columns;
      real mean[WIDTH];
      UNROLLED (x, WIDTH) {
        mean[x] = mean_with_south(partial_sum[sweep][x], south[x]);
        if (AT_BORDER) mean[x] = choose(fixed & 1 << x, centre[sweep][x], mean[x]);
        partial_sum[sweep][x] =
            sum_to_north(x ? south[x - 1] : west, south[x], x + 1 < WIDTH ? south[x + 1] : east, centre[sweep][x]);
      }
      UNROLLED (x, WIDTH) {
        centre[sweep][x] = south[x], south[x] = mean[x];
      }
    }
  }

  template <bool AT_BORDER> __device__ __forceinline__ void take_step(int step) {
    __pipeline_wait_prior(AHEAD - 2);
    __syncthreads();
    fetch(step + AHEAD - 1);
    if (step >= WARPS) store(step - WARPS);
    const int number = step - warp;
    const group &in = warp ? output_of(warp - 1, number) : queue[(unsigned)number % AHEAD];
    group &out = output_of(warp, number);
    UNROLLED (i, GROUP) {
      real held[WIDTH];
      UNROLLED (k, CHUNKS) {
        const chunk some = in[i][padded(lane * CHUNKS) + k];
        UNROLLED (x, CHUNK) {
          held[k * CHUNK + x] = some.cell[x];
        }
      }
      sweep_row<AT_BORDER>(held, number * GROUP + i - warp * SWEEPS);
      UNROLLED (k, CHUNKS) {
        chunk some;
        UNROLLED (x, CHUNK) {
          some.cell[x] = held[k * CHUNK + x];
        }
        out[i][padded(lane * CHUNKS) + k] = some;
      }
    }
  }

  /* What a warp computes before its first rows come is never stored. */
  __device__ __forceinline__ void walk() {
    for (int number = 0; number < AHEAD - 1; number++) fetch(number);
    const int steps = (height - 1) / GROUP + WARPS + 1, plain_end = min(steps, bottom_border / GROUP);
    const int plain_from = __any_sync(ALL_LANES, fixed_columns) ? steps : (top_border + DEPTH) / GROUP + WARPS;
    for (int step = 0; step < steps;) {
      if (step >= plain_from && step < plain_end) {
        _Pragma("unroll 1") while (step < plain_end) take_step<false>(step++);
      } else {
        take_step<true>(step++);
      }
    }
  }
};

} // namespace

#endif
