/* The longer the record, the more and the narrower are the windows, so the cost of a fit follows the length. Narrow
 * windows miss the modes that die early; those come from the record's first quarter, sixteenth, and so on. */
#include "output/ringdown/modes.h"

#include "output/ringdown/window.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_SAMPLES = 48, MOST_SAMPLES = 160, SHORTENING = 4 };

static const double most_doubt = 2e-4;
static const double overlap = 0.05; /* of a window's width, on each side */

static void measure(tw_window *window) {
  const tw_record *record = window->record;
  double all = 0, shown = 0;
  for (int64_t row = 0; row < window->length; row++)
    for (int64_t c = 0; c < record->channels - window->goal->passive; c++) {
      const double value = record->values[row * record->channels + c];
      all += value * value;
      if (c < 3 * window->goal->shown_vectors) shown += value * value;
    }
  window->size = sqrt(all / (double)window->length);
  window->shown_size = sqrt(shown / (double)window->length);
}

/* The rate that just holds the band, unless that leaves too few samples or too many. */
static int64_t thinning_factor(const tw_window *window) {
  const double length = (double)window->length, band = window->goal->most - window->goal->least;
  const double for_band = floor(1 / (2 * band * tw_record_spacing(window->record)));
  return (int64_t)fmax(ceil(length / MOST_SAMPLES), fmin(floor(length / LEAST_SAMPLES), for_band));
}

/* Of the modes that other windows have found, the one that this is, or NULL. */
static tw_mode *find_twin(const tw_fit_goal *goal, const tw_modes *modes, int64_t count, const tw_mode *mode) {
  const double blur = goal->sharpness(goal->user, mode->frequency).blur * mode->frequency;
  tw_mode *twin = NULL;
  double nearest = INFINITY;
  for (tw_mode *other = modes->mode; other < modes->mode + count; other++) {
    const double distance = hypot(other->frequency - mode->frequency, other->decay - mode->decay);
    const double reach =
        blur + 3 * (mode->error + other->error + mode->spread + other->spread) + fabs(mode->decay) / 10;
    if (distance > reach || distance >= nearest) continue;
    nearest = distance;
    twin = other;
  }
  return twin;
}

static tw_status take_modes(tw_pool *pool, const tw_window *window, const tw_modes *found, tw_modes *modes) {
  const int64_t earlier = modes->count;
  const bool is_whole = window->length == tw_record_length(window->record);
  const double duration = (double)window->length * tw_record_spacing(window->record);
  for (const tw_mode *mode = found->mode; mode < found->mode + found->count; mode++) {
    if (!is_whole && 2 * M_PI * mode->decay * duration < 0.5) continue; /* a longer part sees it better */
    tw_mode *twin = find_twin(window->goal, modes, earlier, mode);
    if (twin && mode->error + mode->spread < twin->error + twin->spread) *twin = *mode;
    if (twin) continue;
    TW_RESERVE(pool, modes->mode, modes->capacity, modes->count + 1);
    modes->mode[modes->count++] = *mode;
  }
  if (!is_whole) return TW_OK;
  modes->verdict.shortfall = fmax(modes->verdict.shortfall, found->verdict.shortfall);
  modes->verdict.doubt = fmax(modes->verdict.doubt, found->verdict.doubt);
  modes->verdict.crowded |= found->verdict.crowded;
  return TW_OK;
}

static tw_status fit_window(tw_pool *pool, const tw_window *window, tw_modes *modes) {
  tw_pool scratch = {.context = pool->context};
  tw_modes found;
  tw_status status = tw_fit_window(&scratch, window, &found);
  if (status == TW_OK) status = take_modes(pool, window, &found, modes);
  tw_pool_free(&scratch);
  return status;
}

static tw_status fit_first_part(tw_pool *pool, tw_window window, tw_modes *modes) {
  const tw_fit_goal *goal = window.goal;
  measure(&window);
  if (window.size == 0) return TW_OK;
  TW_TRY(tw_thinning_create(pool, thinning_factor(&window), &window.thinning));
  const double spacing = tw_record_spacing(window.record), band = fmin(goal->most, 0.5 / spacing) - goal->least;
  const int count = (int)fmax(1, ceil(2 * band * spacing * (double)window.thinning.factor));
  for (int i = 0; i < count; i++) {
    window.least = fmax(goal->least, goal->least + band * (i - overlap) / count);
    window.most = goal->least + band * fmin(1, (i + 1 + overlap) / count);
    TW_TRY(fit_window(pool, &window, modes));
  }
  return TW_OK;
}

static int compare_frequencies(const void *a, const void *b) {
  const double first = ((const tw_mode *)a)->frequency, second = ((const tw_mode *)b)->frequency;
  return (first > second) - (first < second);
}

static tw_status fit_whole(tw_pool *pool, const tw_record *record, const tw_fit_goal *goal, tw_modes *modes) {
  const int64_t length = tw_record_length(record);
  tw_verdict *verdict = &modes->verdict;
  *modes = (tw_modes){.verdict.crowded = length < TW_LEAST_RECORD};
  if (!verdict->crowded)
    TW_TRY(fit_first_part(pool, (tw_window){.record = record, .goal = goal, .length = length}, modes));
  verdict->shortfall = verdict->crowded ? INFINITY : fmax(verdict->shortfall, verdict->doubt / most_doubt);
  return TW_OK;
}

tw_status tw_fit_modes(tw_pool *pool, const tw_record *record, const tw_fit_goal *goal, tw_modes *modes) {
  TW_TRY(fit_whole(pool, record, goal, modes));
  for (int64_t length = tw_record_length(record) / SHORTENING; length >= TW_LEAST_RECORD; length /= SHORTENING)
    TW_TRY(fit_first_part(pool, (tw_window){.record = record, .goal = goal, .length = length}, modes));
  if (modes->count) qsort(modes->mode, (size_t)modes->count, sizeof *modes->mode, compare_frequencies);
  return TW_OK;
}

tw_status tw_judge_fit(tw_context *context, const tw_record *record, const tw_fit_goal *goal, tw_verdict *verdict) {
  tw_pool pool = {.context = context};
  tw_modes modes;
  const tw_status status = fit_whole(&pool, record, goal, &modes);
  *verdict = modes.verdict;
  tw_pool_free(&pool);
  return status;
}
