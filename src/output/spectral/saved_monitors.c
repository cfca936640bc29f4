/* Monitors in a checkpoint: a row for each item, under a key that does not depend on the ranks. */
#include "base/comm.h"
#include "mesh/map.h"
#include "output/gather.h"
#include "output/spectral/monitor.h"

enum { BATCH_VALUES = 1 << 20 };

typedef struct {
  const tw_monitor *monitor;
  tw_context *context;
  tw_array keys, rows;
  int64_t size, batch; /* of a row, and in rows */
  int64_t *key;        /* of one batch */
  double *state;
} row_stream;

static int64_t key_of(const tw_monitor *monitor, int64_t index) {
  const int64_t item = monitor->item[index], *origin = monitor->scene->mesh->origin;
  return monitor->on_faces ? 4 * origin[item / 4] + item % 4 : origin[item];
}

static int64_t next_batch(const row_stream *stream, int64_t left) {
  return left > stream->batch ? stream->batch : left > 0 ? left : 0;
}

static tw_status save(row_stream *stream) {
  const tw_monitor *monitor = stream->monitor;
  double most = (double)monitor->count;
  TW_TRY(tw_max_reals(stream->context, &most, 1));
  for (int64_t first = 0; first < (int64_t)most; first += stream->batch) {
    const int64_t count = next_batch(stream, monitor->count - first);
    if (count) TW_TRY(tw_spectra_save(monitor->spectra, first, count, stream->state));
    for (int64_t i = 0; i < count; i++) stream->key[i] = key_of(monitor, first + i);
    TW_TRY(tw_gather_rows(stream->context, &stream->keys, stream->key, count));
    TW_TRY(tw_gather_rows(stream->context, &stream->rows, stream->state, count));
  }
  return TW_OK;
}

/* An item may be listed twice, so a row goes to all that have its key. */
static tw_status restore(row_stream *stream, tw_pool *pool, int64_t *restored) {
  const tw_monitor *monitor = stream->monitor;
  tw_map last = {.pool = pool};
  int64_t *earlier; /* the item before this one with the same key, or -1 */
  bool *done;
  TW_NEW(pool, earlier, monitor->count);
  TW_NEW(pool, done, monitor->count);
  for (int64_t i = 0; i < monitor->count; i++) {
    earlier[i] = tw_map_get(&last, key_of(monitor, i));
    TW_TRY(tw_map_set(&last, key_of(monitor, i), i));
  }
  for (int64_t left = stream->keys.shape[0]; left > 0; left -= stream->batch) {
    const int64_t count = next_batch(stream, left);
    TW_TRY(tw_array_read(&stream->keys, count, stream->key));
    TW_TRY(tw_array_read(&stream->rows, count, stream->state));
    for (int64_t row = 0; row < count; row++)
      for (int64_t i = stream->key[row] < 0 ? -1 : tw_map_get(&last, stream->key[row]); i >= 0 && !done[i];
           i = earlier[i]) {
        TW_TRY(tw_spectra_restore(monitor->spectra, i, 1, stream->state + row * stream->size));
        done[i] = true;
        ++*restored;
      }
  }
  return TW_OK;
}

static tw_status keep(tw_pool *pool, const tw_monitor *monitor, int index, tw_archive *archive) {
  int64_t total = monitor->count, restored = 0;
  TW_TRY(tw_sum(pool->context, &total, 1));
  if (!total) return TW_OK;
  const int64_t size = tw_spectra_state_size(monitor->spectra);
  row_stream stream = {monitor,
                       pool->context,
                       {tw_pool_printf(pool, "keys%d", index), TW_INTEGERS, 1, .shape = {total}},
                       {tw_pool_printf(pool, "spectra%d", index), TW_DOUBLES, 2, .shape = {total, size}},
                       size,
                       .batch = 1 + BATCH_VALUES / size / tw_rank_count(pool->context)};
  if (!stream.keys.name || !stream.rows.name) return TW_NO_MEMORY;
  TW_NEW(pool, stream.key, stream.batch);
  TW_NEW(pool, stream.state, stream.batch * size);
  TW_TRY(tw_array_begin(archive, &stream.keys));
  TW_TRY(tw_array_begin(archive, &stream.rows));
  TW_TRY(archive->reading ? restore(&stream, pool, &restored) : save(&stream));
  TW_TRY(tw_array_end(&stream.keys));
  TW_TRY(tw_array_end(&stream.rows));
  if (archive->reading && restored != monitor->count)
    return TW_FAIL(pool->context, TW_BAD_INPUT, "its spectra are not those of this case's outputs");
  return TW_OK;
}

tw_status tw_monitors_keep(tw_output *output, tw_archive *archive) {
  int index = 0;
  for (const tw_monitor *monitor = output->monitors; monitor; monitor = monitor->next) {
    tw_pool pool = {.context = output->scene->context};
    const tw_status status = keep(&pool, monitor, index++, archive);
    tw_pool_free(&pool);
    TW_TRY(status);
  }
  return TW_OK;
}
