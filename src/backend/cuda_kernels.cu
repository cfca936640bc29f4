/* The kernels of one dimension, order, precision and kind of element. */
#include "backend/cuda_overlap.h"
#include "backend/cuda_target.h"

#if TW_GENERAL
#include "kernel/general_passes.h"
#else
#include "kernel/passes.h"
#include "kernel/word_passes.h"
#endif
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

INLINE void fetch_rows(const vec *rows, int count) { fetch_lines(rows, count * ROW_BYTES, threadIdx.x, THREADS); }

INLINE void begin_general_block(tw_pass_kind kind, const tw_launch *launch, block *at) {
  at->work = launch->work_in_scratch ? ROWS_FROM(at->scratch, SCRATCH_ROWS) : at->residual;
  fetch_rows(at->state - at->lane, launch->rows.state);
  fetch_rows(at->geometry - at->lane, launch->rows.geometry);
  if (kind == TW_STAGE_PASS) fetch_rows(at->residual - at->lane, launch->rows.residual);
}

INLINE void begin_plain_block(tw_pass_kind kind, const tw_launch *launch, block *at) {
  EACH_SHARE (round, p, COEFFICIENTS, at) {
    UNROLLED (field, FIELDS) {
      at->held[round][field] = ROW(at->state, p * FIELDS + field);
    }
  }
  if (kind == TW_STAGE_PASS) fetch_rows(at->residual - at->lane, STATE_ROWS);
  if (LOOKAHEAD && kind <= TW_STAGE_PASS && blockIdx.x + LOOKAHEAD < launch->count) {
    block later;
    find_block(&later, launch, at->index + LOOKAHEAD, 0, kind == TW_LOCAL_PASS);
    fetch_rows(later.geometry, GEOMETRY_ROWS);
    fetch_rows(later.state, STATE_ROWS);
    for (int face = threadIdx.x; face < FACES * LANES; face += THREADS)
      fetch_lines(later.mailboxes + (size_t)later.slots[face] * SLOT_WORDS, SLOT_WORDS * TW_REAL_BYTES, 0, 1);
  }
}

template <tw_pass_kind kind>
static __global__ __launch_bounds__(THREADS, RESIDENT) void element_kernel(const __grid_constant__ tw_launch launch,
                                                                           bool alongside) {
  extern __shared__ real scratch[];
  block at;
  at.lane = threadIdx.x % LANES;
  /* The shuffle tells the compiler that a warp has one worker, so tables are read once for all of it. */
  at.worker = LANES == 32 ? __shfl_sync(~0U, threadIdx.x / LANES, 0) : threadIdx.x / LANES;
  __builtin_assume(at.worker >= 0 && at.worker < WORKERS);
  at.scratch = scratch + at.lane;
  find_block(&at, &launch, tw_block_of_item(&launch, blockIdx.x), at.lane,
             kind != TW_ADER_PASS && kind != TW_STAGE_PASS);
  take_turn(alongside);
  if (TW_GENERAL)
    begin_general_block(kind, &launch, &at);
  else
    begin_plain_block(kind, &launch, &at);
  run_pass(kind, &at, &launch, blockIdx.x, at.lane);
  end_turn(alongside);
}

#define ELEMENT_KERNEL(kind)                                                                                           \
  { (const void *)element_kernel<kind>, THREADS, SHARED_BYTES }

#if TW_GENERAL
#define FIRST_KERNEL ELEMENT_KERNEL(TW_LOCAL_PASS)
#define WORD_KERNEL(kind, threads)                                                                                     \
  {}
#else
template <tw_pass_kind kind>
static __global__ void word_kernel(const __grid_constant__ tw_launch launch, bool alongside) {
  __shared__ real scratch[2 * SLOT_WORDS];
  take_turn(alongside);
  run_word_pass(kind, &launch, blockIdx.x, SLOT_WORDS, scratch);
  end_turn(alongside);
}

#define FIRST_KERNEL ELEMENT_KERNEL(TW_ADER_PASS)
#define WORD_KERNEL(kind, threads)                                                                                     \
  { (const void *)word_kernel<kind>, threads, 0 }
#endif

extern "C" const tw_kernels TW_KERNELS = {TW_KERNELS_HEAD,
                                          NULL,
                                          {FIRST_KERNEL, ELEMENT_KERNEL(TW_LOCAL_PASS), ELEMENT_KERNEL(TW_STAGE_PASS),
                                           ELEMENT_KERNEL(TW_FIELDS_PASS), ELEMENT_KERNEL(TW_ENERGY_PASS),
                                           WORD_KERNEL(TW_FACE_PASS, ROUNDS(SLOT_WORDS, 32) * 32),
                                           WORD_KERNEL(TW_GATHER_PASS, 96), WORD_KERNEL(TW_TRANSFORM_PASS, 96)}};
