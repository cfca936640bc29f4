/* The kernels' view of an NVIDIA GPU: a thread is one worker on one element, and scratch space is shared memory. */
#ifndef TW_BACKEND_CUDA_TARGET_H
#define TW_BACKEND_CUDA_TARGET_H

#include "backend/cuda_shapes.h"

#include <stddef.h>

#define INLINE static __device__ __forceinline__
#define PHASE INLINE
#define UNROLL _Pragma("unroll")
#define UNROLL_FOR_REGISTERS UNROLL
#define UNROLL_NEVER _Pragma("unroll 1")
/* At the highest orders, copies of the longest phases overflow the instruction cache, and take minutes to compile. */
#if TW_DIMENSION == 2 || TW_ORDER <= 4
#define UNROLL_IF_SMALL UNROLL
#define LONG_PHASE INLINE
#else
#define UNROLL_IF_SMALL UNROLL_NEVER
#define LONG_PHASE static __device__ __noinline__
#endif
/* A pass slows down sharply as its code nears that cache's 128 KiB. */
#if TW_DIMENSION == 2 || TW_ORDER <= 4
#define UNROLL_LIGHTLY UNROLL
#elif TW_ORDER < 8 || TW_REAL_BYTES == 4
#define UNROLL_LIGHTLY _Pragma("unroll 2")
#else
#define UNROLL_LIGHTLY UNROLL_NEVER
#endif

#define FOLDED static __device__ const
#define LOOKED_UP static __constant__
#define ZERO ((real)0)
#define WORKER(at) fresh_worker(at)
#define EACH_WORD(word, count) for (int word = threadIdx.x; word < (count); word += blockDim.x)

typedef real vec;

enum {
  LANES = SHAPE.lanes,
  WORKERS = SHAPE.workers,
  STORED_AT_ONCE = TW_REAL_BYTES == 4 && COEFFICIENTS <= 36 ? 36 : 12,
  PUTS_DOWN = SHAPE.puts_down,
  TASK_WAVES = SHAPE.task_waves,
  TASK_WORDS = ROUNDS(TASK_WAVES * ON_FACE, CHUNK) * CHUNK,
  SLOT_WORDS = FACE_WAVES / TASK_WAVES * TASK_WORDS
};

typedef struct {
  vec *state, *residual, *scratch, *work, held[ROUNDS(COEFFICIENTS, WORKERS)][FIELDS];
  const vec *geometry;
  const uint32_t *slots, *early_slots;
  real *mailboxes;
  int64_t index;
  int lane, worker, level;
  bool split;
} block;

typedef struct __align__(16) {
  real word[CHUNK];
}
chunk;

/* The compiler must not see that all phases have the same worker. It would keep one's offsets for the next, in
 * registers that it does not have. */
INLINE int fresh_worker(const block *at) {
  int worker = at->worker;
  asm volatile("" : "+r"(worker));
  __builtin_assume(worker >= 0 && worker < WORKERS);
  return worker;
}

INLINE void barrier(void) { __syncthreads(); }

/* Other blocks keep the processor busy while one waits for memory. */
INLINE void fetch_ahead(block *, int) {}

INLINE vec positive_part(vec x) { return max(x, ZERO); }

INLINE void report_unless_finite(const block *at, vec value, const tw_launch *launch) {
  if (!isfinite(value)) tw_report_failure(launch, at->index * LANES + at->lane);
}

/* A load or store costs a turn of the cache for each line that it touches. So a team of neighbouring lanes moves a run
 * of chunks of one slot, then of the next, and transposes them in registers. */
enum { TEAM = SHAPE.team, TASK_CHUNKS = TASK_WORDS / CHUNK, TEAM_CHUNKS = TASK_CHUNKS / TEAM * TEAM };

INLINE void transpose_in_teams(const block *at, chunk *all) {
  const bool whole_warps = WAVES / TASK_WAVES * LANES % 32 == 0 && WORKERS * LANES % 32 == 0;
  const unsigned members = whole_warps ? ~0U : ~0U >> (32 - LANES) << (threadIdx.x % 32 - at->lane);
  UNROLL for (int distance = 1; distance < TEAM; distance *= 2) {
    const bool upper = at->lane & distance;
    UNROLL for (int i = 0; i < TEAM_CHUNKS * CHUNK; i++) {
      if (i / CHUNK & distance) continue;
      real &first = all[i / CHUNK].word[i % CHUNK], &second = all[i / CHUNK + distance].word[i % CHUNK];
      const real other = __shfl_xor_sync(members, upper ? first : second, distance);
      first = upper ? other : first;
      second = upper ? second : other;
    }
  }
}

/* Where a lane's chunk lies before that. */
INLINE chunk *find_chunk(const block *at, const uint32_t *slots, int face, int part, int index) {
  const int shift = index < TEAM_CHUNKS ? index % TEAM - at->lane % TEAM : 0;
  const size_t slot = slots[face * LANES + shift];
  return (chunk *)(at->mailboxes + slot * SLOT_WORDS + part * TASK_WORDS) + index - shift;
}

/* 1 if the face has a finer neighbour, and else 0. */
INLINE vec where_split(const block *at, int face) { return at->slots[face * LANES] != at->early_slots[face * LANES]; }

INLINE void load_waves(const block *at, const uint32_t *slots, int face, int part, vec *waves) {
  chunk all[TASK_CHUNKS];
  UNROLL for (int i = 0; i < TASK_CHUNKS; i++) all[i] = *find_chunk(at, slots, face, part, i);
  transpose_in_teams(at, all);
  UNROLL for (int word = 0; word < TASK_WORDS; word++) waves[word] = all[word / CHUNK].word[word % CHUNK];
}

INLINE void store_waves(const block *at, const uint32_t *slots, int face, int part, const vec *waves) {
  chunk all[TASK_CHUNKS], *to[TASK_CHUNKS];
  UNROLL for (int word = 0; word < TASK_WORDS; word++) all[word / CHUNK].word[word % CHUNK] = waves[word];
  UNROLL for (int i = 0; i < TASK_CHUNKS; i++) to[i] = find_chunk(at, slots, face, part, i);
  transpose_in_teams(at, all);
  UNROLL for (int i = 0; i < TASK_CHUNKS; i++) * to[i] = all[i];
}

#endif
