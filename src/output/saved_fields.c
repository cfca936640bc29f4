#include "output/saved_fields.h"

#include "output/gather.h"
#include "output/sweep.h"

#include <stdlib.h>

typedef struct {
  const tw_scene *scene;
  tw_array origins, values;
  int64_t per_element;
  /* Of one batch: */
  int64_t *origin, *element;
  double *state;
  void *stored; /* in the run's precision */
} field_stream;

static tw_status save_batch(void *user, const int64_t *elements, int64_t first, int count) {
  (void)first;
  field_stream *stream = user;
  const tw_scene *scene = stream->scene;
  const bool single = stream->values.type == TW_SINGLES;
  if (count) TW_TRY(tw_solver_save(scene->solver, elements, count, single ? stream->state : stream->stored));
  for (int64_t i = 0; single && i < count * stream->per_element; i++)
    ((float *)stream->stored)[i] = (float)stream->state[i];
  for (int slot = 0; slot < count; slot++) stream->origin[slot] = scene->mesh->origin[elements[slot]];
  TW_TRY(tw_gather_rows(scene->context, &stream->origins, stream->origin, count));
  return tw_gather_rows(scene->context, &stream->values, stream->stored, count);
}

static int compare_origins(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Returns how many of the batch's elements are this rank's. */
static int restore_own(const field_stream *stream, int count) {
  const tw_mesh *mesh = stream->scene->mesh;
  int own = 0;
  for (int slot = 0; slot < count; slot++) {
    const int64_t *found =
        bsearch(&stream->origin[slot], mesh->origin, (size_t)mesh->element_count, sizeof *found, compare_origins);
    if (!found) continue;
    double *state = stream->state + own * stream->per_element;
    for (int64_t i = 0, at = slot * stream->per_element; i < stream->per_element; i++, at++)
      state[i] = stream->values.type == TW_SINGLES ? ((float *)stream->stored)[at] : ((double *)stream->stored)[at];
    stream->element[own++] = found - mesh->origin;
  }
  if (own) tw_solver_restore(stream->scene->solver, stream->element, own, stream->state);
  return own;
}

static tw_status restore(field_stream *stream, int64_t *restored) {
  for (int64_t left = stream->scene->mesh->total.elements; left > 0;) {
    const int count = tw_batch_size(stream->scene, left);
    TW_TRY(tw_array_read(&stream->origins, count, stream->origin));
    TW_TRY(tw_array_read(&stream->values, count, stream->stored));
    *restored += restore_own(stream, count);
    left -= count;
  }
  return TW_OK;
}

static tw_status keep(tw_pool *pool, const tw_scene *scene, tw_archive *archive) {
  const tw_plan *plan = scene->plan;
  const int64_t total = scene->mesh->total.elements, capacity = tw_batch_size(scene, total);
  const tw_item_type type = scene->problem->precision == TW_SINGLE ? TW_SINGLES : TW_DOUBLES;
  field_stream stream = {.scene = scene,
                         .origins = {"fields/origin", TW_INTEGERS, 1, .shape = {total}},
                         .values = {"fields/state", type, 3, .shape = {total, plan->stored_fields, plan->coefficients}},
                         .per_element = (int64_t)plan->stored_fields * plan->coefficients};
  TW_NEW(pool, stream.origin, capacity);
  TW_NEW(pool, stream.element, capacity);
  TW_NEW(pool, stream.state, capacity * stream.per_element);
  if (!(stream.stored = tw_pool_alloc(pool, capacity, tw_array_row_bytes(&stream.values)))) return TW_NO_MEMORY;

  int64_t restored = 0;
  TW_TRY(tw_array_begin(archive, &stream.origins));
  TW_TRY(tw_array_begin(archive, &stream.values));
  TW_TRY(archive->reading ? restore(&stream, &restored) : tw_each_batch(scene, save_batch, &stream));
  TW_TRY(tw_array_end(&stream.origins));
  TW_TRY(tw_array_end(&stream.values));
  if (archive->reading && restored != scene->mesh->element_count)
    return TW_FAIL(scene->context, TW_BAD_INPUT, "it does not hold each element once");
  return TW_OK;
}

tw_status tw_keep_fields(const tw_scene *scene, tw_archive *archive) {
  tw_pool pool = {.context = scene->context};
  const tw_status status = keep(&pool, scene, archive);
  tw_pool_free(&pool);
  return status;
}
