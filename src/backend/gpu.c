#include "backend/gpu.h"

#include <cuda_runtime_api.h>

enum { MOST_OVERLAPPING_BLOCKS = 32768 };

typedef struct {
  tw_gpu gpu;
  cudaStream_t aside; /* does not wait for the default stream */
  cudaEvent_t mark;
  int work_limit; /* the shared memory of a block that still leaves room for another */
  bool overlaps;  /* the kernels take their turns themselves, as in cuda_overlap.h */
  bool marked;    /* since the last launch; the mark must not wait for the next */
} cuda_gpu;

static tw_status checked(tw_gpu *gpu, cudaError_t error) {
  if (error == cudaSuccess) return TW_OK;
  cudaGetLastError(); /* clears it */
  return TW_FAIL(gpu->context, error == cudaErrorMemoryAllocation ? TW_NO_MEMORY : TW_DEVICE, "the GPU failed: %s",
                 cudaGetErrorString(error));
}

static void close_gpu(tw_gpu *gpu) {
  cuda_gpu *cuda = (cuda_gpu *)gpu;
  if (cuda->mark) cudaEventDestroy(cuda->mark);
  if (cuda->aside) cudaStreamDestroy(cuda->aside);
}

static tw_status wait_for(tw_gpu *gpu, bool at_mark) {
  TW_TRY(checked(gpu, cudaGetLastError()));
  return checked(gpu, at_mark ? cudaEventSynchronize(((cuda_gpu *)gpu)->mark) : cudaStreamSynchronize(NULL));
}

static tw_status allocate(tw_gpu *gpu, tw_memory_kind kind, size_t bytes, void **memory) {
  TW_TRY(checked(gpu, kind == TW_KERNEL_MEMORY ? cudaMalloc(memory, bytes) : cudaMallocHost(memory, bytes)));
  TW_TRY(checked(gpu, cudaMemset(*memory, 0, bytes)));
  return wait_for(gpu, false);
}

static void release(tw_memory_kind kind, void *memory) { (kind == TW_KERNEL_MEMORY ? cudaFree : cudaFreeHost)(memory); }

static tw_status free_bytes(tw_gpu *gpu, double *bytes) {
  size_t available, total;
  TW_TRY(checked(gpu, cudaMemGetInfo(&available, &total)));
  *bytes = (double)available;
  return TW_OK;
}

static tw_status copy(tw_gpu *gpu, bool at_mark, void *to, const void *from, size_t bytes) {
  cudaStream_t stream = at_mark ? ((cuda_gpu *)gpu)->aside : NULL;
  TW_TRY(checked(gpu, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream)));
  return checked(gpu, cudaStreamSynchronize(stream));
}

static tw_status mark(tw_gpu *gpu) {
  cuda_gpu *cuda = (cuda_gpu *)gpu;
  cuda->marked = true;
  TW_TRY(checked(gpu, cudaEventRecord(cuda->mark, NULL)));
  return checked(gpu, cudaStreamWaitEvent(cuda->aside, cuda->mark, 0));
}

static tw_status load(tw_gpu *gpu, const tw_kernels *kernels) {
  for (int kind = 0; kind < TW_PASS_KINDS && kernels->on_gpu[kind].entry; kind++) {
    const tw_gpu_kernel *kernel = &kernels->on_gpu[kind];
    const int limit = ((cuda_gpu *)gpu)->work_limit;
    const int bytes = kernels->general && limit > kernel->curved_bytes ? limit : kernel->curved_bytes;
    if (checked(gpu, cudaFuncSetAttribute(kernel->entry, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)) != TW_OK)
      return TW_FAIL(gpu->context, TW_DEVICE,
                     "%s cannot run the kernels of order %d, which need %d KiB of shared memory (%s); use a lower "
                     "order, single precision or the back end cpu",
                     gpu->name, kernels->order, kernel->curved_bytes >> 10, tw_context_error(gpu->context));
  }
  /* A new GPU may be running code that was compiled for an older one. */
  struct cudaFuncAttributes compiled;
  TW_TRY(checked(gpu, cudaFuncGetAttributes(&compiled, kernels->on_gpu[0].entry)));
  ((cuda_gpu *)gpu)->overlaps = compiled.ptxVersion >= 90;
  return TW_OK;
}

static tw_status launch_kernel(tw_gpu *gpu, const tw_kernels *kernels, tw_pass_kind kind, tw_launch *launch,
                               bool alongside) {
  cuda_gpu *cuda = (cuda_gpu *)gpu;
  const tw_gpu_kernel *kernel = &kernels->on_gpu[kind];
  const dim3 grid = {(unsigned)launch->count, 1, 1}, block = {(unsigned)kernel->threads, 1, 1};
  const size_t least = launch->traits.metrics ? kernel->curved_bytes : kernel->shared_bytes;
  const size_t with_work = least + (size_t)launch->rows.work * kernels->layout.lanes * kernels->layout.real_bytes;
  launch->work_in_scratch = kernels->general && kind != TW_STAGE_PASS && with_work <= (size_t)cuda->work_limit;
  const size_t shared_bytes = launch->work_in_scratch ? with_work : least;
  /* Overlapping costs each block a little, and saves each launch a few microseconds. */
  tw_overlap turn = launch->count > MOST_OVERLAPPING_BLOCKS ? TW_ALONE : alongside ? TW_ALONGSIDE : TW_FIRST;
  cudaLaunchAttribute early = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                               .val.programmaticStreamSerializationAllowed = 1};
  const cudaLaunchConfig_t config = {grid, block, shared_bytes, .attrs = &early,
                                     .numAttrs = cuda->overlaps && !cuda->marked && turn != TW_ALONE};
  cuda->marked = false;
  void *arguments[] = {launch, &turn};
  return checked(gpu, cudaLaunchKernelExC(&config, kernel->entry, arguments));
}

tw_status tw_gpu_open(tw_pool *pool, int node_rank, int node_ranks, tw_gpu **gpu) {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error != cudaSuccess) {
    cudaGetLastError();
    return TW_FAIL(pool->context, TW_DEVICE, "no GPU can be used: %s; use the back end cpu", cudaGetErrorString(error));
  }
  cuda_gpu *cuda;
  TW_NEW(pool, cuda, 1);
  const int device = node_rank % count;
  cuda->gpu = (tw_gpu){.context = pool->context,
                       .sharers = (node_ranks - device + count - 1) / count,
                       .close = close_gpu,
                       .allocate = allocate,
                       .release = release,
                       .free_bytes = free_bytes,
                       .copy = copy,
                       .wait = wait_for,
                       .mark = mark,
                       .load = load,
                       .launch = launch_kernel};
  *gpu = &cuda->gpu;
  struct cudaDeviceProp properties;
  TW_TRY(checked(*gpu, cudaGetDeviceProperties(&properties, device)));
  if (!((*gpu)->name = tw_pool_printf(pool, "%s", properties.name))) return TW_NO_MEMORY;
  cuda->work_limit = (int)(properties.sharedMemPerMultiprocessor / 2 - properties.reservedSharedMemPerBlock);
  TW_TRY(checked(*gpu, cudaSetDevice(device)));
  TW_TRY(checked(*gpu, cudaStreamCreateWithFlags(&cuda->aside, cudaStreamNonBlocking)));
  return checked(*gpu, cudaEventCreateWithFlags(&cuda->mark, cudaEventDisableTiming));
}
