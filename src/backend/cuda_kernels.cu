/* The kernels of one dimension, order, precision and kind of element. */
#include "backend/cuda_overlap.h"
#include "backend/cuda_target.h"

#if TW_GENERAL
#include "kernel/general_passes.h"
#else
#include "kernel/passes.h"
#include "kernel/word_passes.h"
#endif

#include "backend/cuda_prefetch.h"
extern "C" {
#include "backend/kernels.h"
}

enum {
  THREADS = LANES * WORKERS,
  SHARED_BYTES = SCRATCH_ROWS * ROW_BYTES,
  CURVED_BYTES = CURVED_SCRATCH_ROWS * ROW_BYTES
};

/* Runge-Kutta holds a general element's fluxes and jumps through the pass, and needs more registers. */
constexpr int resident(tw_pass_kind kind) {
  return TW_GENERAL && kind == TW_STAGE_PASS ? ROUNDS(3 * SHAPE.resident, 4) : SHAPE.resident;
}

INLINE void begin_block(tw_pass_kind kind, const tw_launch *launch, block *at) {
  if (TW_GENERAL)
    at->work = !launch->work_in_scratch
                   ? at->residual
                   : ROWS_FROM(at->scratch, launch->traits.metrics ? CURVED_SCRATCH_ROWS : SCRATCH_ROWS);
  if (!(PUTS_DOWN && kind <= TW_LOCAL_PASS)) pick_up(at);
}

template <tw_pass_kind kind>
static __global__ __launch_bounds__(THREADS,
                                    resident(kind)) void element_kernel(const __grid_constant__ tw_launch launch,
                                                                        tw_overlap turn) {
  extern __shared__ real scratch[];
  block at;
  at.lane = threadIdx.x % LANES;
  /* The shuffle tells the compiler that a warp has one worker, so tables are read once for all of it. */
  at.worker = LANES == 32 ? __shfl_sync(~0U, threadIdx.x / LANES, 0) : threadIdx.x / LANES;
  at.scratch = scratch + at.lane;
  find_block(&at, &launch, tw_block_of_item(&launch, blockIdx.x), at.lane,
             kind != TW_ADER_PASS && kind != TW_STAGE_PASS);
  prefetch(kind, &launch, &at);
  take_turn(turn);
  begin_block(kind, &launch, &at);
  run_pass(kind, &at, &launch, blockIdx.x, at.lane);
  end_turn(turn);
}

#define ELEMENT_KERNEL(kind)                                                                                           \
  { (const void *)element_kernel<kind>, THREADS, SHARED_BYTES, CURVED_BYTES }

#if TW_GENERAL
#define FIRST_KERNEL ELEMENT_KERNEL(TW_LOCAL_PASS)
#define WORD_KERNEL(kind, threads)                                                                                     \
  {}
#else
template <tw_pass_kind kind>
static __global__ void word_kernel(const __grid_constant__ tw_launch launch, tw_overlap turn) {
  __shared__ real scratch[2 * SLOT_WORDS];
  take_turn(turn);
  run_word_pass(kind, &launch, blockIdx.x, SLOT_WORDS, scratch);
  end_turn(turn);
}

#define FIRST_KERNEL ELEMENT_KERNEL(TW_ADER_PASS)
#define WORD_KERNEL(kind, threads)                                                                                     \
  { (const void *)word_kernel<kind>, threads, 0, 0 }
#endif

extern "C" const tw_kernels TW_KERNELS = {TW_KERNELS_HEAD,
                                          NULL,
                                          {FIRST_KERNEL, ELEMENT_KERNEL(TW_LOCAL_PASS), ELEMENT_KERNEL(TW_STAGE_PASS),
                                           ELEMENT_KERNEL(TW_FIELDS_PASS), ELEMENT_KERNEL(TW_ENERGY_PASS),
                                           WORD_KERNEL(TW_FACE_PASS, ROUNDS(SLOT_WORDS, 32) * 32),
                                           WORD_KERNEL(TW_GATHER_PASS, 96), WORD_KERNEL(TW_TRANSFORM_PASS, 96)}};
