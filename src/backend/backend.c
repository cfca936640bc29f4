#include "backend/backend.h"

#include "backend/cpu.h"
#include "backend/gpu.h"
#include "base/comm.h"
#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>

typedef struct tw_buffer {
  struct tw_buffer *next;
  tw_memory_kind kind;
  void *memory;
  size_t bytes;
} tw_buffer;

static void close_gpu(tw_backend *backend) {
  if (backend->gpu) backend->gpu->close(backend->gpu);
  backend->gpu = NULL;
}

static tw_status open_gpu(tw_backend *backend) {
  tw_context *context = backend->pool.context;
  const tw_status status =
      tw_gpu_open(&backend->pool, tw_node_rank(context), tw_node_rank_count(context), &backend->gpu);
  if (status != TW_OK) close_gpu(backend);
  return status;
}

/* Ranks exchange waves in their kernels' layout, so they take a GPU only if all can. */
static tw_status try_gpu(tw_backend *backend) {
  int64_t failures = open_gpu(backend) != TW_OK;
  TW_TRY(tw_sum(backend->pool.context, &failures, 1));
  if (failures) close_gpu(backend);
  return TW_OK;
}

static tw_status open_backend(tw_backend *backend, tw_options options, bool worth_a_gpu) {
  static const char *const names[] = {
      [TW_BACKEND_CPU] = "cpu", [TW_BACKEND_CUDA] = "cuda", [TW_BACKEND_REFERENCE] = "reference"};
  tw_context *context = backend->pool.context;
  if ((unsigned)options.backend > TW_BACKEND_REFERENCE)
    return TW_FAIL(context, TW_BAD_INPUT, "there is no back end number %d", (int)options.backend);
  TW_TRY(tw_cpu_threads(context, options.threads, &backend->threads));
  TW_TRY(tw_cpu_target(context, &backend->target, &backend->device));
  if (options.backend == TW_BACKEND_CUDA) TW_TRY(open_gpu(backend));
  if (options.backend == TW_BACKEND_AUTO && worth_a_gpu) TW_TRY(try_gpu(backend));
  backend->kind = options.backend == TW_BACKEND_AUTO ? TW_BACKEND_CPU : options.backend;
  if (backend->kind == TW_BACKEND_REFERENCE) backend->device = "dense matrices";
  if (backend->gpu) {
    backend->kind = TW_BACKEND_CUDA;
    backend->target = "cuda";
    backend->device = backend->gpu->name;
  }
  backend->name = names[backend->kind];
  return TW_OK;
}

tw_status tw_backend_open(tw_context *context, const tw_options *options, bool worth_a_gpu, tw_backend **backend) {
  tw_pool pool = {.context = context};
  TW_NEW(&pool, *backend, 1);
  (*backend)->pool = pool;
  const tw_status status = open_backend(*backend, options ? *options : (tw_options){0}, worth_a_gpu);
  if (status == TW_OK) return TW_OK;
  tw_backend_close(*backend);
  *backend = NULL;
  return status;
}

static void release_next(tw_backend *backend, tw_buffer **link) {
  tw_buffer *buffer = *link;
  *link = buffer->next;
  if (buffer->memory && backend->gpu) backend->gpu->release(buffer->kind, buffer->memory);
  if (buffer->memory && !backend->gpu) munmap(buffer->memory, buffer->bytes);
  tw_pool_release(&backend->pool, buffer);
}

void tw_backend_close(tw_backend *backend) {
  if (!backend) return;
  while (backend->buffers) release_next(backend, &backend->buffers);
  close_gpu(backend);
  tw_pool_free(&backend->pool);
}

static tw_status map_pages(tw_context *context, tw_buffer *buffer) {
  void *pages = mmap(NULL, buffer->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return TW_FAIL(context, TW_NO_MEMORY, "out of memory: could not allocate %zu bytes", buffer->bytes);
  tw_memory_prefer_huge_pages(pages, buffer->bytes);
  buffer->memory = pages;
  return TW_OK;
}

tw_status tw_backend_allocate(tw_backend *backend, tw_memory_kind kind, size_t bytes, void **memory) {
  tw_buffer *buffer;
  TW_NEW(&backend->pool, buffer, 1);
  *buffer = (tw_buffer){.next = backend->buffers, .kind = kind, .bytes = bytes ? bytes : 1};
  backend->buffers = buffer;
  TW_TRY(backend->gpu ? backend->gpu->allocate(backend->gpu, kind, buffer->bytes, &buffer->memory)
                      : map_pages(backend->pool.context, buffer));
  *memory = buffer->memory;
  return TW_OK;
}

void tw_backend_release(tw_backend *backend, void *memory) {
  tw_buffer **link = &backend->buffers;
  while (*link && (*link)->memory != memory) link = &(*link)->next;
  if (*link) release_next(backend, link);
}

tw_status tw_backend_require(tw_backend *backend, double host_bytes, double kernel_bytes, const char *what) {
  tw_context *context = backend->pool.context;
  tw_gpu *gpu = backend->gpu;
  if (gpu) {
    double available;
    TW_TRY(gpu->free_bytes(gpu, &available));
    if (kernel_bytes * gpu->sharers > available)
      return TW_FAIL(context, TW_NO_MEMORY, "%s needs %.3g GB of the memory of %s, and %.3g GB are available", what,
                     1e-9 * kernel_bytes * gpu->sharers, gpu->name, 1e-9 * available);
  }
  return tw_memory_require(context, (host_bytes + (gpu ? 0 : kernel_bytes)) * tw_node_rank_count(context), what);
}

static tw_status copy(tw_gpu *gpu, bool at_mark, void *to, const void *from, size_t bytes) {
  if (!bytes) return TW_OK;
  if (gpu) return gpu->copy(gpu, at_mark, to, from, bytes);
  memcpy(to, from, bytes);
  return TW_OK;
}

tw_status tw_backend_copy(tw_backend *backend, void *to, const void *from, size_t bytes) {
  return copy(backend->gpu, false, to, from, bytes);
}

tw_status tw_backend_copy_at_mark(tw_backend *backend, void *to, const void *from, size_t bytes) {
  return copy(backend->gpu, true, to, from, bytes);
}

tw_status tw_backend_wait(tw_backend *backend) {
  return backend->gpu ? backend->gpu->wait(backend->gpu, false) : TW_OK;
}

tw_status tw_backend_wait_for_mark(tw_backend *backend) {
  return backend->gpu ? backend->gpu->wait(backend->gpu, true) : TW_OK;
}

tw_status tw_backend_mark(tw_backend *backend) { return backend->gpu ? backend->gpu->mark(backend->gpu) : TW_OK; }
