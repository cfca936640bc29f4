#include "output/sweep.h"

#include <omp.h>

/* Enough to occupy many threads and hide a transfer from the device, and little enough to stay in the cache. */
enum { BATCH_VALUES = 1 << 19 };

int tw_batch_size(const tw_scene *scene, int64_t count) {
  const int most = BATCH_VALUES / (TW_FIELD_COUNT * scene->plan->coefficients);
  return count < most ? (int)count : most;
}

static tw_status sweep(tw_pool *pool, const tw_scene *scene, double delay, tw_visitor *visit, tw_collector *collect,
                       void *user) {
  const int64_t *elements = tw_solver_element_order(scene->solver);
  const int64_t total = scene->mesh->element_count, values = (int64_t)TW_FIELD_COUNT * scene->plan->coefficients;
  double *coefficients;
  TW_NEW(pool, coefficients, tw_batch_capacity(scene) * values);
  for (int64_t first = 0; first < total; first += tw_batch_capacity(scene)) {
    const int count = tw_batch_size(scene, total - first);
    TW_TRY(tw_solver_read(scene->solver, elements + first, count, delay, coefficients));
#pragma omp parallel for num_threads(scene->plan->threads) schedule(static)
    for (int slot = 0; slot < count; slot++)
      visit(user, &(tw_visit){elements[first + slot], first + slot, slot, omp_get_thread_num(),
                              coefficients + slot * values});
    TW_TRY(collect(user, first, count));
  }
  return TW_OK;
}

tw_status tw_sweep(const tw_scene *scene, double delay, tw_visitor *visit, tw_collector *collect, void *user) {
  tw_pool pool = {.context = scene->context};
  const tw_status status = sweep(&pool, scene, delay, visit, collect, user);
  tw_pool_free(&pool);
  return status;
}
