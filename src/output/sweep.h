/* Visiting the fields of this rank's elements on the host, a batch at a time. Neither the batches nor their order
 * depend on the thread count. All ranks have as many batches, some perhaps empty, so handling one may be collective. */
#ifndef TW_OUTPUT_SWEEP_H
#define TW_OUTPUT_SWEEP_H

#include "output/scene.h"

typedef struct {
  int64_t element;            /* in the mesh */
  int64_t position;           /* in the sweep */
  int slot, thread;           /* below tw_batch_capacity and plan.threads */
  const double *coefficients; /* [field][coefficient] */
} tw_visit;

/* Called from many threads. It writes only to its own slot, and to its own thread's scratch space. */
typedef void tw_visitor(void *user, const tw_visit *visit);
/* Called from one thread after each batch, whose `count` slots hold the positions from `first` on. */
typedef tw_status tw_collector(void *user, int64_t first, int count);

/* How many of `count` elements to read from the solver at once. */
int tw_batch_size(const tw_scene *scene, int64_t count);

static inline int tw_batch_capacity(const tw_scene *scene) { return tw_batch_size(scene, scene->mesh->element_count); }

/* Is given the `count` elements at the positions from `first` on. */
typedef tw_status tw_batch_handler(void *user, const int64_t *elements, int64_t first, int count);
tw_status tw_each_batch(const tw_scene *scene, tw_batch_handler *handle, void *user);

/* Visits the fields at `delay` after the current step. `collect` may be NULL. */
tw_status tw_sweep(const tw_scene *scene, double delay, tw_visitor *visit, tw_collector *collect, void *user);

/* Other fields than the solver's: `read` sets values[count][fields][plan.coefficients] for some elements. */
typedef struct {
  int fields;
  tw_status (*read)(const void *source, const int64_t *elements, int count, double *values);
  const void *source;
} tw_field_source;

/* The same as tw_sweep where `source` is NULL. */
tw_status tw_sweep_from(const tw_scene *scene, double delay, const tw_field_source *source, tw_visitor *visit,
                        tw_collector *collect, void *user);

#endif
