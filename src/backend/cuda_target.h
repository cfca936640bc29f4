/* The kernels' view of an NVIDIA GPU: a thread is one worker on one element, and scratch space is shared memory. */
#ifndef TW_BACKEND_CUDA_TARGET_H
#define TW_BACKEND_CUDA_TARGET_H

#include "backend/cuda_shapes.h"

#include <stddef.h>

#define INLINE static __device__ __forceinline__
#define PHASE INLINE
#define UNROLL _Pragma("unroll")
#define UNROLL_FOR_REGISTERS UNROLL
#define FOLDED static __device__ const int
#define LOOKED_UP static __constant__ int
#define ZERO ((real)0)
#define WORKER(at) ((at)->worker)

typedef real vec;

enum {
  LANES = SHAPE.lanes,
  WORKERS = SHAPE.workers,
  TASK_WAVES = SHAPE.task_waves,
  TASK_WORDS = ROUNDS(TASK_WAVES * ON_FACE, CHUNK) * CHUNK,
  SLOT_WORDS = FACE_WAVES / TASK_WAVES * TASK_WORDS
};

typedef struct {
  vec *state, *residual, *scratch, held[ROUNDS(COEFFICIENTS, WORKERS)][FIELDS];
  const vec *geometry;
  const uint32_t *slots;
  real *mailboxes;
  int64_t index;
  int lane, worker;
} block;

typedef struct __align__(16) {
  real word[CHUNK];
}
chunk;

INLINE void barrier(void) { __syncthreads(); }

/* Other blocks keep the processor busy while one waits for memory. */
INLINE void fetch_ahead(block *, int) {}

INLINE vec positive_part(vec x) { return max(x, ZERO); }

INLINE void report_unless_finite(const block *at, vec value, const tw_launch *launch) {
  if (!isfinite(value)) tw_report_failure(launch, at->index * LANES + at->lane);
}

INLINE chunk *find_chunks(const block *at, int face, int part) {
  return (chunk *)(at->mailboxes + (size_t)at->slots[face * LANES] * SLOT_WORDS + part * TASK_WORDS);
}

INLINE void load_waves(const block *at, int face, int part, vec *waves) {
  const chunk *from = find_chunks(at, face, part);
  UNROLL for (int word = 0; word < TASK_WORDS; word += CHUNK) {
    const chunk some = from[word / CHUNK];
    UNROLL for (int i = 0; i < CHUNK; i++) waves[word + i] = some.word[i];
  }
}

INLINE void store_waves(const block *at, int face, int part, const vec *waves) {
  chunk *to = find_chunks(at, face, part);
  UNROLL for (int word = 0; word < TASK_WORDS; word += CHUNK) {
    chunk some;
    UNROLL for (int i = 0; i < CHUNK; i++) some.word[i] = waves[word + i];
    to[word / CHUNK] = some;
  }
}

#endif
