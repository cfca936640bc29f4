/* The kernels' side of overlapping launches, from compute capability 9.0 on. A launch starts as soon as all blocks of
 * the one before have let it, and not when they have ended.
 *
 * The first launch of a group waits for the one before to end, and only then lets the next start. So the others, which
 * run alongside, need not wait. But each must outlast the one before it, as the next group waits only for the last.
 */
#ifndef TW_BACKEND_CUDA_OVERLAP_H
#define TW_BACKEND_CUDA_OVERLAP_H

#include "backend/cuda_target.h"
#include "kernel/launch.h"

#if __CUDA_ARCH__ >= 900
/* Before this, a block may read only what no kernel writes. */
INLINE void take_turn(tw_overlap turn) {
  if (turn == TW_ALONE) return;
  if (turn == TW_FIRST) cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
  if (turn == TW_ALONGSIDE)
    asm volatile("fence.acq_rel.gpu;" ::: "memory"); /* the cache may hold the last group's lines */
}

INLINE void end_turn(tw_overlap turn) {
  if (turn == TW_ALONGSIDE && blockIdx.x == 0) cudaGridDependencySynchronize();
}
#else
INLINE void take_turn(tw_overlap) {}
INLINE void end_turn(tw_overlap) {}
#endif

#endif
