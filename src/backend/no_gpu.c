#include "backend/gpu.h"

tw_status tw_gpu_open(tw_pool *pool, int node_rank, int node_ranks, tw_gpu **gpu) {
  (void)node_rank, (void)node_ranks, (void)gpu;
  return TW_FAIL(pool->context, TW_DEVICE,
                 "this tetwave was built without CUDA; use the back end cpu, or build it where nvcc is installed");
}
