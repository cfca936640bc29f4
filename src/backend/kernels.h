/* The kernels that were compiled for one target, dimension, order and precision. */
#ifndef TW_BACKEND_KERNELS_H
#define TW_BACKEND_KERNELS_H

#include "kernel/launch.h"

typedef struct {
  const char *target; /* "avx512", "avx2", "baseline", "native" or "cuda" */
  int dimension, order;
  tw_layout layout;
  /* On a CPU: does the items from `begin` up to `end` of a launch. */
  void (*run)(tw_pass_kind kind, const tw_launch *launch, int64_t begin, int64_t end);
  /* On a GPU: the entry points. Each takes a tw_launch, and gives a block of lanes x workers threads to an item. */
  const void *entry[TW_PASS_KINDS];
  int workers, shared_bytes;
} tw_kernels;

#endif
