#include "output/sweep.h"

#include <omp.h>

/* Enough to occupy many threads and hide a transfer from the device, and little enough to stay in the cache. Rank 0 may
 * receive a batch of every rank at once, so ranks share this. */
enum { BATCH_VALUES = 1 << 19, LEAST_BATCH = 64 };

int tw_batch_size(const tw_scene *scene, int64_t count) {
  const int share = BATCH_VALUES / (TW_FIELD_COUNT * scene->plan->coefficients) / tw_rank_count(scene->context);
  const int most = share > LEAST_BATCH ? share / LEAST_BATCH * LEAST_BATCH : LEAST_BATCH;
  return count < most ? (int)count : most;
}

static int64_t most_elements_of_a_rank(const tw_scene *scene) {
  const int64_t *first = scene->mesh->first_of_rank;
  int64_t most = 0;
  for (int rank = 0; rank < tw_rank_count(scene->context); rank++)
    if (first[rank + 1] - first[rank] > most) most = first[rank + 1] - first[rank];
  return most;
}

tw_status tw_each_batch(const tw_scene *scene, tw_batch_handler *handle, void *user) {
  const int64_t *elements = tw_solver_element_order(scene->solver);
  const int64_t own = scene->mesh->element_count, most = most_elements_of_a_rank(scene);
  for (int64_t first = 0; first < most; first += tw_batch_size(scene, most)) {
    const int count = first < own ? tw_batch_size(scene, own - first) : 0;
    TW_TRY(handle(user, count ? elements + first : NULL, first, count));
  }
  return TW_OK;
}

typedef struct {
  const tw_scene *scene;
  double delay;
  const tw_field_source *source;
  int64_t values; /* of an element */
  tw_visitor *visit;
  tw_collector *collect;
  void *user;
  double *coefficients;
} sweeper;

static tw_status sweep_batch(void *user, const int64_t *elements, int64_t first, int count) {
  const sweeper *sweep = user;
  const tw_scene *scene = sweep->scene;
  if (count)
    TW_TRY(sweep->source ? sweep->source->read(sweep->source->source, elements, count, sweep->coefficients)
                         : tw_solver_read(scene->solver, elements, count, sweep->delay, sweep->coefficients));
#pragma omp parallel for num_threads(scene->plan->threads) schedule(static)
  for (int slot = 0; slot < count; slot++)
    sweep->visit(sweep->user, &(tw_visit){elements[slot], first + slot, slot, omp_get_thread_num(),
                                          sweep->coefficients + slot * sweep->values});
  return sweep->collect ? sweep->collect(sweep->user, first, count) : TW_OK;
}

tw_status tw_sweep_from(const tw_scene *scene, double delay, const tw_field_source *source, tw_visitor *visit,
                        tw_collector *collect, void *user) {
  tw_pool pool = {.context = scene->context};
  const int64_t values = (int64_t)(source ? source->fields : TW_FIELD_COUNT) * scene->plan->coefficients;
  sweeper sweep = {scene, delay, source, values, visit, collect, user, NULL};
  TW_NEW(&pool, sweep.coefficients, tw_batch_capacity(scene) * values);
  const tw_status status = tw_each_batch(scene, sweep_batch, &sweep);
  tw_pool_free(&pool);
  return status;
}

tw_status tw_sweep(const tw_scene *scene, double delay, tw_visitor *visit, tw_collector *collect, void *user) {
  return tw_sweep_from(scene, delay, NULL, visit, collect, user);
}
