/* A GPU, through the CUDA runtime. In a build without CUDA, none can be opened. */
#ifndef TW_BACKEND_GPU_H
#define TW_BACKEND_GPU_H

#include "backend/backend.h"
#include "backend/kernels.h"

typedef struct tw_gpu tw_gpu;

/* Each is as the tw_backend function of its name. */
struct tw_gpu {
  tw_context *context;
  const char *name;
  int sharers; /* the ranks that use this GPU */
  void (*close)(tw_gpu *gpu);
  tw_status (*allocate)(tw_gpu *gpu, tw_memory_kind kind, size_t bytes, void **memory);
  void (*release)(tw_memory_kind kind, void *memory);
  tw_status (*free_bytes)(tw_gpu *gpu, double *bytes);
  tw_status (*copy)(tw_gpu *gpu, bool at_mark, void *to, const void *from, size_t bytes);
  tw_status (*wait)(tw_gpu *gpu, bool at_mark);
  tw_status (*mark)(tw_gpu *gpu);
  /* Fails if this GPU cannot run them. */
  tw_status (*load)(tw_gpu *gpu, const tw_kernels *kernels);
  /* With `alongside`, it is of the same tw_launch_group as the last. */
  tw_status (*launch)(tw_gpu *gpu, const tw_kernels *kernels, tw_pass_kind kind, tw_launch *launch, bool alongside);
};

/* The ranks of a node take its GPUs in turn. The pool owns *gpu, which must be closed first. */
tw_status tw_gpu_open(tw_pool *pool, int node_rank, int node_ranks, tw_gpu **gpu);

#endif
