#include "backend/engine.h"

#include "backend/gpu.h"
#include "backend/reference.h"
#include "basis/bernstein.h"
#include "basis/dense.h"

#include <omp.h>
#include <string.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

static tw_status find_kernels(tw_engine *engine, int dimension, int order, int real_bytes) {
  for (const tw_kernels *const *kernels = tw_kernel_list; *kernels; kernels++) {
    engine->kernels = **kernels;
    if (strcmp(engine->kernels.target, engine->backend->target) == 0 && engine->kernels.dimension == dimension &&
        engine->kernels.order == order && engine->kernels.layout.real_bytes == real_bytes)
      return TW_OK;
  }
  return TW_FAIL(engine->backend->pool.context, TW_BAD_INPUT, "there are no kernels of order %d in %dD", order,
                 dimension);
}

static tw_status load_mass_factor(tw_engine *engine) {
  tw_backend *backend = engine->backend;
  const tw_kernels *kernels = &engine->kernels;
  const int count = tw_coefficient_count(kernels->dimension, kernels->order), real_bytes = kernels->layout.real_bytes;
  double *factor, *rounded;
  TW_TRY(tw_mass_factor(&backend->pool, kernels->dimension, kernels->order, &factor));
  TW_NEW(&backend->pool, rounded, count * count);
  for (int i = 0; i < count * count; i++) tw_put_real(rounded, real_bytes, i, factor[i]);
  void *table;
  TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, (size_t)real_bytes * count * count, &table));
  engine->tables = table;
  return tw_backend_copy(backend, table, rounded, (size_t)real_bytes * count * count);
}

tw_status tw_engine_init(tw_backend *backend, int dimension, int order, int real_bytes, tw_engine *engine) {
  *engine = (tw_engine){.backend = backend, .threads = backend->threads};
  if (backend->kind == TW_BACKEND_REFERENCE)
    return tw_reference_kernels(&backend->pool, dimension, order, &engine->kernels, &engine->tables);
  TW_TRY(find_kernels(engine, dimension, order, real_bytes));
  if (backend->gpu) TW_TRY(backend->gpu->load(backend->gpu, &engine->kernels));
  return load_mass_factor(engine);
}

/* A pulse's leading edge is full of denormal numbers, which are many times slower on x86. */
static void run_without_denormals(const tw_engine *engine, tw_pass_kind kind, const tw_launch *launch, int64_t begin,
                                  int64_t end) {
#ifdef __x86_64__
  const unsigned callers_flags = _mm_getcsr();
  _mm_setcsr(callers_flags | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
  engine->kernels.run(kind, launch, begin, end);
#ifdef __x86_64__
  _mm_setcsr(callers_flags);
#endif
}

tw_status tw_engine_launch(const tw_engine *engine, tw_pass_kind kind, tw_launch launch) {
  if (launch.count == 0) return TW_OK;
  launch.tables = engine->tables;
  tw_gpu *gpu = engine->backend->gpu;
  if (gpu) return gpu->launch(gpu, &engine->kernels, kind, &launch);
#pragma omp parallel num_threads(engine->threads) if (launch.count > 1)
  {
    const int64_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
    run_without_denormals(engine, kind, &launch, launch.count * thread / threads,
                          launch.count * (thread + 1) / threads);
  }
  return TW_OK;
}
