#include "output/saved_fields.h"

#include "output/gather.h"
#include "output/sweep.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const tw_scene *scene;
  tw_pool *pool;
  tw_array origins, values, extra_sizes, extras;
  int64_t per_element;
  /* Of one batch: */
  int64_t *origin, *extra_size;
  double *state, *extra;
  int64_t extra_capacity;
} field_stream;

/* Both convert in place, between doubles and the array's type. */
static void narrow(const tw_array *array, double *values, int64_t count) {
  for (int64_t i = 0; array->type == TW_SINGLES && i < count; i++)
    memcpy((char *)values + i * sizeof(float), &(float){(float)values[i]}, sizeof(float));
}

static void widen(const tw_array *array, double *values, int64_t count) {
  for (int64_t i = count - 1; array->type == TW_SINGLES && i >= 0; i--) {
    float value;
    memcpy(&value, (char *)values + i * sizeof value, sizeof value);
    values[i] = value;
  }
}

static tw_status save_batch(void *user, const int64_t *elements, int64_t first, int count) {
  (void)first;
  field_stream *stream = user;
  const tw_scene *scene = stream->scene;
  int64_t extras = 0;
  for (int slot = 0; slot < count; slot++) {
    stream->origin[slot] = scene->mesh->origin[elements[slot]];
    extras += stream->extra_size[slot] = tw_solver_extra_size(scene->solver, elements[slot]);
  }
  TW_RESERVE(stream->pool, stream->extra, stream->extra_capacity, extras + 1);
  if (count) TW_TRY(tw_solver_save(scene->solver, elements, count, stream->state, stream->extra));
  narrow(&stream->values, stream->state, count * stream->per_element);
  narrow(&stream->extras, stream->extra, extras);
  TW_TRY(tw_gather_rows(scene->context, &stream->origins, stream->origin, count));
  TW_TRY(tw_gather_rows(scene->context, &stream->values, stream->state, count));
  TW_TRY(tw_gather_rows(scene->context, &stream->extra_sizes, stream->extra_size, count));
  return tw_gather_rows(scene->context, &stream->extras, stream->extra, extras);
}

/* Returns how many of the batch's elements are this rank's, and as large as they should be. */
static int restore_own(const field_stream *stream, int count) {
  const tw_scene *scene = stream->scene;
  const double *extra = stream->extra;
  int own = 0;
  for (int slot = 0; slot < count; extra += stream->extra_size[slot++]) {
    const int64_t element = tw_element_of_origin(scene->mesh, stream->origin[slot]);
    if (element < 0 || tw_solver_extra_size(scene->solver, element) != stream->extra_size[slot]) continue;
    tw_solver_restore(scene->solver, element, stream->state + slot * stream->per_element, extra);
    own++;
  }
  return own;
}

static tw_status restore(field_stream *stream, int64_t *restored) {
  int64_t extras_left = stream->extras.shape[0];
  for (int64_t left = stream->scene->mesh->total.elements; left > 0;) {
    const int count = tw_batch_size(stream->scene, left);
    TW_TRY(tw_array_read(&stream->origins, count, stream->origin));
    TW_TRY(tw_array_read(&stream->values, count, stream->state));
    TW_TRY(tw_array_read(&stream->extra_sizes, count, stream->extra_size));
    int64_t extras = 0;
    for (int slot = 0; slot < count; extras += stream->extra_size[slot++])
      if (stream->extra_size[slot] < 0 || stream->extra_size[slot] > extras_left - extras)
        return TW_FAIL(stream->scene->context, TW_BAD_INPUT, "it is damaged (%s does not add up)",
                       stream->extra_sizes.name);
    TW_RESERVE(stream->pool, stream->extra, stream->extra_capacity, extras + 1);
    TW_TRY(tw_array_read(&stream->extras, extras, stream->extra));
    widen(&stream->values, stream->state, count * stream->per_element);
    widen(&stream->extras, stream->extra, extras);
    *restored += restore_own(stream, count);
    extras_left -= extras;
    left -= count;
  }
  return TW_OK;
}

static tw_status keep(tw_pool *pool, const tw_scene *scene, tw_archive *archive) {
  const tw_plan *plan = scene->plan;
  const int64_t total = scene->mesh->total.elements, capacity = tw_batch_size(scene, total);
  int64_t extras = 0, restored = 0;
  for (int64_t element = 0; element < scene->mesh->element_count; element++)
    extras += tw_solver_extra_size(scene->solver, element);
  TW_TRY(tw_sum(scene->context, &extras, 1));
  const tw_item_type type = scene->problem->precision == TW_SINGLE ? TW_SINGLES : TW_DOUBLES;
  field_stream stream = {.scene = scene,
                         .pool = pool,
                         .origins = {"fields/origin", TW_INTEGERS, 1, .shape = {total}},
                         .values = {"fields/state", type, 3, .shape = {total, plan->stored_fields, plan->coefficients}},
                         .extra_sizes = {"fields/extra_size", TW_INTEGERS, 1, .shape = {total}},
                         .extras = {"fields/extra", type, 1, .shape = {extras}},
                         .per_element = (int64_t)plan->stored_fields * plan->coefficients};
  TW_NEW(pool, stream.origin, capacity);
  TW_NEW(pool, stream.extra_size, capacity);
  TW_NEW(pool, stream.state, capacity * stream.per_element);

  tw_array *const arrays[] = {&stream.origins, &stream.values, &stream.extra_sizes, &stream.extras, NULL};
  for (int i = 0; arrays[i]; i++) TW_TRY(tw_array_begin(archive, arrays[i]));
  TW_TRY(archive->reading ? restore(&stream, &restored) : tw_each_batch(scene, save_batch, &stream));
  for (int i = 0; arrays[i]; i++) TW_TRY(tw_array_end(arrays[i]));
  if (archive->reading && restored != scene->mesh->element_count)
    return TW_FAIL(scene->context, TW_BAD_INPUT, "it does not hold each element's state once");
  return TW_OK;
}

tw_status tw_keep_fields(const tw_scene *scene, tw_archive *archive) {
  tw_pool pool = {.context = scene->context};
  const tw_status status = keep(&pool, scene, archive);
  tw_pool_free(&pool);
  return status;
}
