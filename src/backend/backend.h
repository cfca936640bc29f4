/* Where a job is computed: this rank's CPU threads or its GPU, and the memory that kernels work on. */
#ifndef TW_BACKEND_BACKEND_H
#define TW_BACKEND_BACKEND_H

#include "base/pool.h"

typedef struct {
  tw_pool pool;
  tw_backend_kind kind; /* never auto */
  const char *name;     /* "cpu", "cuda" or "reference" */
  const char *device;   /* "AVX-512", "NVIDIA H100 80GB HBM3" */
  const char *target;   /* the kernels that suit: "avx512", "avx2", "baseline", "native" or "cuda" */
  int threads;          /* this rank's share of the cores, or what the user asked for */
  struct tw_gpu *gpu;   /* NULL where the back end's memory is the host's */
  struct tw_buffer *buffers;
} tw_backend;

/* With TW_BACKEND_AUTO, takes a GPU if there is one and `worth_a_gpu`; starting one takes some tenths of a second.
 * `options` may be NULL. The caller owns *backend. Collective. */
tw_status tw_backend_open(tw_context *context, const tw_options *options, bool worth_a_gpu, tw_backend **backend);
/* Frees what was allocated, too. Accepts NULL. */
void tw_backend_close(tw_backend *backend);

typedef enum {
  TW_KERNEL_MEMORY, /* for kernels */
  TW_STAGING_MEMORY /* the host's, and quick to copy to and from */
} tw_memory_kind;

/* Zeroed, and aligned to 256 bytes. On a CPU, the thread that first touches a page decides where it lies. */
tw_status tw_backend_allocate(tw_backend *backend, tw_memory_kind kind, size_t bytes, void **memory);
/* Frees one allocation early. Accepts NULL. */
void tw_backend_release(tw_backend *backend, void *memory);
/* Fails with TW_NO_MEMORY, saying what `what` needs, unless this rank's share of each memory has room. Kernel memory
 * counts toward the host's on a CPU. */
tw_status tw_backend_require(tw_backend *backend, double host_bytes, double kernel_bytes, const char *what);

/* A GPU runs kernels as if in the order of their launch, on CUDA's default stream, while the host goes on. */

/* Copies between any two memories after the kernels launched so far, and waits. */
tw_status tw_backend_copy(tw_backend *backend, void *to, const void *from, size_t bytes);
/* Waits for the kernels launched so far, and fails if one of them, or its launch, has. */
tw_status tw_backend_wait(tw_backend *backend);

/* For exchanges that overlap with work: the same two calls, but they wait only for the kernels launched before the last
 * mark. */
tw_status tw_backend_mark(tw_backend *backend);
tw_status tw_backend_copy_at_mark(tw_backend *backend, void *to, const void *from, size_t bytes);
tw_status tw_backend_wait_for_mark(tw_backend *backend);

#endif
