#include "backend/engine.h"

#include "backend/gpu.h"
#include "backend/reference.h"

#include <omp.h>
#include <string.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

static tw_status find_kernels(tw_engine *engine, int dimension, int order, int real_bytes, bool general) {
  tw_kernels *found = &engine->kernels[general];
  tw_gpu *gpu = engine->backend->gpu;
  for (const tw_kernels *const *kernels = tw_kernel_list; *kernels; kernels++) {
    *found = **kernels;
    if (strcmp(found->target, engine->backend->target) == 0 && found->dimension == dimension && found->order == order &&
        found->layout.real_bytes == real_bytes && found->general == general)
      return gpu ? gpu->load(gpu, found) : TW_OK;
  }
  return TW_FAIL(engine->backend->pool.context, TW_BAD_INPUT, "there are no kernels of order %d in %dD", order,
                 dimension);
}

tw_status tw_engine_init(tw_backend *backend, int dimension, int order, int real_bytes, bool with_general,
                         tw_engine *engine) {
  *engine = (tw_engine){.backend = backend, .team = tw_team_of(1, backend->threads)};
  if (backend->kind == TW_BACKEND_REFERENCE) {
    TW_TRY(tw_reference_kernels(&backend->pool, dimension, order, &engine->kernels[0], &engine->tables));
    engine->kernels[1] = engine->kernels[0];
    return TW_OK;
  }
  for (int general = 0; general <= with_general; general++)
    TW_TRY(find_kernels(engine, dimension, order, real_bytes, general));
  return TW_OK;
}

/* A pulse's leading edge is full of denormal numbers, which are many times slower on x86. */
static void run_without_denormals(const tw_kernels *kernels, tw_pass_kind kind, const tw_launch *launch, int64_t begin,
                                  int64_t end) {
#ifdef __x86_64__
  const unsigned callers_flags = _mm_getcsr();
  _mm_setcsr(callers_flags | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
  kernels->run(kind, launch, begin, end);
#ifdef __x86_64__
  _mm_setcsr(callers_flags);
#endif
}

static void run_on_team(tw_team *team, const tw_kernels *kernels, tw_pass_kind kind, const tw_launch *launch,
                        double began) {
  double work = 0;
#pragma omp parallel num_threads(team->size) reduction(+ : work)
  {
    const int64_t thread = omp_get_thread_num(), threads = omp_get_num_threads(), count = launch->count;
    const double own_start = omp_get_wtime();
    run_without_denormals(kernels, kind, launch, count * thread / threads, count * (thread + 1) / threads);
    work += omp_get_wtime() - own_start;
  }
  tw_team_note_pass(team, began, omp_get_wtime(), work);
}

tw_status tw_engine_launch_in(tw_engine *engine, tw_launch_group *group, tw_pass_kind kind, tw_launch *launch) {
  const int64_t count = launch->count;
  if (count == 0) return TW_OK;
  launch->tables = engine->tables;
  const tw_kernels *kernels = &engine->kernels[launch->traits.general];
  tw_gpu *gpu = engine->backend->gpu;
  const bool alongside = group->begun;
  group->begun = true;
  if (gpu) return gpu->launch(gpu, kernels, kind, launch, alongside);
  const double now = omp_get_wtime();
  /* A face is a small part of a block's work. */
  if (count <= (kind == TW_FACE_PASS ? 32 : 1) || tw_team_size(&engine->team, now) == 1)
    run_without_denormals(kernels, kind, launch, 0, count);
  else
    run_on_team(&engine->team, kernels, kind, launch, now);
  return TW_OK;
}

tw_status tw_engine_launch(tw_engine *engine, tw_pass_kind kind, tw_launch *launch) {
  return tw_engine_launch_in(engine, &(tw_launch_group){0}, kind, launch);
}
