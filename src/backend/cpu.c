#include "backend/cpu.h"

#include "base/comm.h"

#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_THREADS = 1024 };

#ifdef __x86_64__
#define SUPPORTS(feature) __builtin_cpu_supports(feature)
#else
#define SUPPORTS(feature) false
#endif

tw_status tw_cpu_target(tw_context *context, const char **target, const char **description) {
  const bool avx2 = SUPPORTS("avx2") && SUPPORTS("fma") && SUPPORTS("bmi2");
  const struct {
    const char *name, *description;
    bool runs;
  } sets[] = {{"native", "native instructions", true},
              {"avx512", "AVX-512", avx2 && SUPPORTS("avx512vl") && SUPPORTS("avx512bw") && SUPPORTS("avx512dq")},
              {"avx2", "AVX2", avx2},
              {"baseline", "baseline instructions", true}};
  const char *widest = getenv("TETWAVE_ISA");
  bool allowed = !widest || !*widest;
  for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
    allowed = allowed || strcasecmp(widest, sets[i].name) == 0;
    if (!allowed || !sets[i].runs || !strstr(TW_BUILT_ISAS, sets[i].name)) continue;
    *target = sets[i].name;
    *description = sets[i].description;
    return TW_OK;
  }
  if (!allowed) return TW_FAIL(context, TW_BAD_INPUT, "TETWAVE_ISA is \"%s\"; give avx512, avx2 or baseline", widest);
  return TW_FAIL(context, TW_DEVICE,
                 "this tetwave was built for the instruction sets %s, which the processor or TETWAVE_ISA rules out",
                 TW_BUILT_ISAS);
}

typedef struct {
  char host[64];
  cpu_set_t cores;
} placement;

/* A launcher may bind ranks to cores, to sockets or to nothing. So count the ranks that may use this one's cores. */
static tw_status count_sharers(tw_pool *pool, int *sharers) {
  placement own = {0};
  gethostname(own.host, sizeof own.host - 1);
  sched_getaffinity(0, sizeof own.cores, &own.cores);
  tw_parcel all;
  TW_TRY(tw_all_gather(pool, &own, 1, sizeof own, &all));
  *sharers = 1;
  for (int rank = 0; rank < all.count; rank++) {
    placement *other = (placement *)all.items + rank;
    CPU_AND(&other->cores, &other->cores, &own.cores);
    *sharers += rank != tw_rank(pool->context) && CPU_COUNT(&other->cores) && strcmp(other->host, own.host) == 0;
  }
  return TW_OK;
}

tw_status tw_cpu_threads(tw_context *context, int asked, int *threads) {
  if (asked < 0 || asked > MAX_THREADS)
    return TW_FAIL(context, TW_BAD_INPUT, "the number of threads cannot be %d; give 1 to %d", asked, MAX_THREADS);
  tw_pool pool = {.context = context};
  int sharers;
  const tw_status status = count_sharers(&pool, &sharers);
  tw_pool_free(&pool);
  TW_TRY(status);
  const int share = omp_get_num_procs() > sharers ? omp_get_num_procs() / sharers : 1;
  *threads = asked ? asked : share < omp_get_max_threads() ? share : omp_get_max_threads();
  return TW_OK;
}
