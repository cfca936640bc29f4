/* The kernels of one dimension, order and precision. */
#include "backend/cuda_target.h"

#include "kernel/face_pass.h"
#include "kernel/passes.h"
extern "C" {
#include "backend/kernels.h"
}

enum {
  THREADS = LANES * WORKERS,
  SHARED_BYTES = SCRATCH_ROWS * ROW_BYTES,
  LINE = 128,
  LOOKAHEAD = SHAPE.lookahead,
  RESIDENT = SHAPE.resident
};

INLINE void fetch_lines(const void *start, int bytes, int first, int threads) {
  UNROLL for (int at = 0; at < bytes; at += threads * LINE) {
    if (at + first * LINE < bytes)
      asm volatile("prefetch.global.L2 [%0];" ::"l"((const char *)start + at + first * LINE));
  }
}

template <tw_pass_kind kind>
static __global__ __launch_bounds__(THREADS, RESIDENT) void element_kernel(tw_launch launch) {
  extern __shared__ real scratch[];
  block at;
  at.lane = threadIdx.x % LANES;
  /* The shuffle tells the compiler that a warp has one worker, so tables are read once for all of it. */
  at.worker = LANES == 32 ? __shfl_sync(~0U, threadIdx.x / LANES, 0) : threadIdx.x / LANES;
  __builtin_assume(at.worker >= 0 && at.worker < WORKERS);
  at.scratch = scratch + at.lane;
  find_block(&at, &launch, tw_block_of_item(&launch, blockIdx.x), at.lane);
  EACH_SHARE (round, p, COEFFICIENTS, &at) {
    UNROLLED (field, FIELDS) {
      at.held[round][field] = ROW(at.state, p * FIELDS + field);
    }
  }
  if (kind == TW_STAGE_PASS) fetch_lines(at.residual - at.lane, STATE_ROWS * ROW_BYTES, threadIdx.x, THREADS);
  if (LOOKAHEAD && kind <= TW_STAGE_PASS && blockIdx.x + LOOKAHEAD < launch.count) {
    block later;
    find_block(&later, &launch, at.index + LOOKAHEAD, 0);
    fetch_lines(later.geometry, GEOMETRY_ROWS * ROW_BYTES, threadIdx.x, THREADS);
    fetch_lines(later.state, STATE_ROWS * ROW_BYTES, threadIdx.x, THREADS);
    for (int face = threadIdx.x; face < FACES * LANES; face += THREADS)
      fetch_lines(later.mailboxes + (size_t)later.slots[face] * SLOT_WORDS, SLOT_WORDS * TW_REAL_BYTES, 0, 1);
  }
  run_pass(kind, &at, &launch, blockIdx.x, at.lane);
}

static __global__ void face_kernel(tw_launch launch) {
  mix_words(&launch, blockIdx.x, SLOT_WORDS, threadIdx.x, blockDim.x);
}

#define ELEMENT_KERNEL(kind)                                                                                           \
  { (const void *)element_kernel<kind>, THREADS, SHARED_BYTES }

extern "C" const tw_kernels TW_KERNELS = {TW_NAME_OF(TW_TARGET),
                                          DIMENSION,
                                          ORDER,
                                          {LANES, TW_REAL_BYTES, SLOT_WORDS},
                                          NULL,
                                          {ELEMENT_KERNEL(TW_ADER_PASS),
                                           ELEMENT_KERNEL(TW_STAGE_PASS),
                                           ELEMENT_KERNEL(TW_FIELDS_PASS),
                                           ELEMENT_KERNEL(TW_ENERGY_PASS),
                                           {(const void *)face_kernel, 32, 0}}};
