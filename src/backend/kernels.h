/* The element kernels that were compiled for one target, dimension, order, precision and kind of element. */
#ifndef TW_BACKEND_KERNELS_H
#define TW_BACKEND_KERNELS_H

#include "kernel/launch.h"

/* It takes a tw_launch and whether it runs alongside the last, and gives a block of threads to each item. */
typedef struct {
  const void *entry;
  int threads, shared_bytes, curved_bytes; /* the last is the shared memory for curved elements */
} tw_gpu_kernel;

typedef struct {
  const char *target; /* as tw_backend's */
  int dimension, order;
  bool general; /* these have only the passes over blocks */
  tw_layout layout;
  /* On a CPU: does the items from `begin` up to `end` of a launch. */
  void (*run)(tw_pass_kind kind, const tw_launch *launch, int64_t begin, int64_t end);
  tw_gpu_kernel on_gpu[TW_PASS_KINDS];
} tw_kernels;

/* All that were built. NULL ends the list. */
extern const tw_kernels *const tw_kernel_list[];

#define TW_QUOTED(word) #word
#define TW_NAME_OF(macro) TW_QUOTED(macro)
/* The first members of the kernels that are being compiled. */
#define TW_KERNELS_HEAD                                                                                                \
  TW_NAME_OF(TW_TARGET), DIMENSION, ORDER, TW_GENERAL, {                                                               \
    LANES, TW_REAL_BYTES, SLOT_WORDS, TASK_WAVES == 2 ? (int)ON_FACE : (int)TASK_WORDS                                 \
  }

#endif
