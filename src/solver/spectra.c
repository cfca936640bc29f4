/* Summing spectra while the solver steps, and carrying the sums through checkpoints. */
#include "basis/bernstein.h"
#include "basis/operators.h"
#include "solver/spectra_state.h"

#include <string.h>

static const double on_step = 1e-6; /* a time that is so near to a step, in steps, differs by rounding */

int64_t tw_spectra_state_size(const tw_spectra *s) { return 1 + tw_total_words(s) + tw_history_words(s); }
static size_t total_bytes(const tw_spectra *s) { return s->count * tw_total_words(s) * s->real_bytes; }
static size_t history_bytes(const tw_spectra *s) { return s->count * tw_history_words(s) * s->real_bytes; }

/* The pulse's spectrum must not fold back into the band. Initial fields have no such limit. Samples fall on
 * steps, where the fields hold all their faces' terms. */
static double sample_interval(const tw_spectra *s) {
  const tw_case *problem = s->solver->problem;
  const double margin = 1.2; /* a structure may answer more strongly above the band than in it */
  double most = problem->band.most;
  for (int i = 0; i < s->frequency_count; i++) most = fmax(most, s->frequencies[i]);
  double highest = margin * s->solver->physics.drive.pulse.highest / tw_light_frequency(&problem->units, 1);
  for (int field = 0; field < TW_FIELD_COUNT; field++)
    if (problem->initial.text[field]) highest = 16 * most;
  const double dt = s->solver->plan.dt;
  return dt * fmax(floor(1 / (most + fmax(highest, 1.5 * most)) / dt), 1);
}

static void set_interval(tw_spectra *s, double interval) {
  s->interval = interval;
  s->next_sample =
      (int64_t)ceil((tw_step_time(&s->solver->plan, s->solver->step) - on_step * s->solver->plan.dt) / interval);
}

tw_status tw_spectra_create(tw_solver *solver, bool on_faces, const int64_t *items, int64_t count,
                            const double *frequencies, int frequency_count, tw_spectra **spectra) {
  tw_spectra *s;
  TW_NEW(&solver->pool, s, 1);
  *s = (tw_spectra){solver,
                    solver->spectra,
                    on_faces,
                    .count = count,
                    .frequency_count = frequency_count,
                    .coefficients = tw_coefficient_count(solver->mesh->dimension - on_faces, solver->problem->order),
                    .real_bytes = tw_layout_of(solver)->real_bytes};
  TW_NEW(&solver->pool, s->items, count);
  TW_NEW(&solver->pool, s->frequencies, frequency_count);
  for (int64_t i = 0; i < count; i++) s->items[i] = items[i];
  memcpy(s->frequencies, frequencies, frequency_count * sizeof *frequencies);
  s->sampling =
      (tw_sampling){.words = s->coefficients * solver->plan.stored_fields,
                    .watched_words = solver->plan.stored_fields,
                    .capacity = on_faces || frequency_count >= TW_LEAST_SAMPLES ? TW_MOST_SAMPLES : frequency_count,
                    .sums = 2 * frequency_count};
  *spectra = solver->spectra = s;
  const double bytes = (double)(total_bytes(s) + history_bytes(s));
  solver->plan.host_bytes += bytes;
  solver->plan.device_bytes += solver->backend->gpu ? bytes : 0;
  return tw_require_planned_memory(solver);
}

/* The rows of a whole element, or those of each face in turn. */
static tw_status list_rows(tw_spectra *s) {
  const tw_solver *solver = s->solver;
  const int dimension = solver->mesh->dimension, fields = solver->plan.stored_fields, words = s->sampling.words;
  const int count = words * (s->on_faces ? dimension + 1 : 1), off_face = solver->plan.coefficients - s->coefficients;
  tw_mirror rows;
  TW_TRY(tw_draft_allocate(solver->backend, count * sizeof(int32_t), &rows));
  for (int i = 0; i < count; i++)
    ((int32_t *)rows.host)[i] =
        tw_turned_index(dimension, solver->problem->order, i / words, off_face + i % words / fields) * fields +
        i % fields;
  s->sampling.rows = rows.kernel;
  return tw_draft_publish(solver->backend, &rows, count * sizeof(int32_t));
}

static tw_status list_items(tw_spectra *s) {
  tw_solver *solver = s->solver;
  int64_t *elements;
  TW_NEW(&solver->pool, elements, s->count);
  for (int64_t i = 0; i < s->count; i++) elements[i] = tw_element_of_item(s, i);
  TW_TRY(tw_select(solver, elements, s->count, false, &s->selection));
  tw_mirror items;
  TW_TRY(tw_draft_allocate(solver->backend, s->count * sizeof(tw_sampled_item), &items));
  for (int64_t i = 0; i < s->count; i++) {
    const int64_t word = tw_selected_word(solver, &s->selection, elements[i]);
    const int first_row = s->on_faces ? (int)(s->items[i] % 4) * s->sampling.words : 0;
    ((tw_sampled_item *)items.host)[i] =
        (tw_sampled_item){word, word < 0 ? 0 : solver->cohorts[solver->cohort_of[elements[i]]].lanes, first_row};
  }
  tw_pool_release(&solver->pool, elements);
  s->sampling.items = items.kernel;
  return tw_draft_publish(solver->backend, &items, s->count * sizeof(tw_sampled_item));
}

static tw_status prepare(tw_spectra *s) {
  tw_backend *backend = s->solver->backend;
  tw_sampling *sampling = &s->sampling;
  const size_t bytes = s->real_bytes;
  set_interval(s, sample_interval(s));
  TW_TRY(list_rows(s));
  TW_TRY(list_items(s));
  TW_TRY(tw_draft_allocate(backend, history_bytes(s), &s->history));
  TW_TRY(tw_mirror_allocate(backend, s->count * bytes * sampling->watched_words, &s->peaks));
  TW_TRY(tw_mirror_allocate(backend, bytes * sampling->sums * sampling->capacity, &s->weights));
  TW_TRY(tw_draft_allocate(backend, total_bytes(s), &s->totals));
  sampling->history = s->history.kernel;
  sampling->peaks = s->peaks.kernel;
  sampling->weights = s->weights.kernel;
  sampling->totals = s->totals.kernel;
  return TW_OK;
}

tw_status tw_prepare_spectra(tw_solver *solver) {
  for (tw_spectra *s = solver->spectra; s; s = s->next)
    if (s->count) TW_TRY(prepare(s));
  return TW_OK;
}

static tw_status launch(const tw_spectra *s, tw_pass_kind kind) {
  tw_launch over_items = {.count = s->count, .sampling = s->sampling, .out = s->selection.out.kernel};
  return tw_engine_launch(&s->solver->engine, kind, &over_items);
}

static tw_status upload_restored(tw_spectra *s) {
  if (!s->restored) return TW_OK;
  s->restored = false;
  TW_TRY(tw_mirror_upload(s->solver->backend, &s->history, history_bytes(s)));
  return tw_mirror_upload(s->solver->backend, &s->totals, total_bytes(s));
}

tw_status tw_add_to_sums(tw_spectra *s, const tw_recurrence *fit) {
  tw_sampling *sampling = &s->sampling;
  const int64_t last = s->next_sample - 1;
  if (!s->pending && !fit) return TW_OK;
  TW_TRY(upload_restored(s));
  s->downloaded = false;
  for (int64_t f = 0; f < s->frequency_count; f++) {
    double complex weight[TW_MOST_SAMPLES] = {0};
    if (fit) tw_future_weights(fit, tw_phase_of(s, f, 1), weight);
    for (int age = 0; fit && age < fit->order; age++) weight[age] *= tw_phase_of(s, f, last);
    for (int age = 0; age < s->pending; age++) weight[age] = tw_phase_of(s, f, last - age) * (age < last ? 1 : 0.5);
    for (int age = 0; age < sampling->capacity; age++) {
      const int64_t at = 2 * f * sampling->capacity + tw_slot_before_last(s, age);
      tw_put_real(s->weights.host, s->real_bytes, at, creal(weight[age]));
      tw_put_real(s->weights.host, s->real_bytes, at + sampling->capacity, cimag(weight[age]));
    }
  }
  TW_TRY(
      tw_mirror_upload(s->solver->backend, &s->weights, (size_t)s->real_bytes * sampling->sums * sampling->capacity));
  sampling->samples = sampling->capacity;
  s->pending = 0;
  return launch(s, TW_TRANSFORM_PASS);
}

tw_status tw_sample_spectra(tw_solver *solver, int64_t tick) {
  for (tw_spectra *s = solver->spectra; s; s = s->next) {
    const double delay = (double)s->next_sample * s->interval - tw_step_time(&solver->plan, solver->step);
    if (!s->count || delay > solver->plan.dt / 2) continue;
    TW_TRY(tw_observe(solver, &s->selection, tick));
    if (tick + 1 < tw_ticks_per_step(solver)) continue;
    TW_TRY(upload_restored(s));
    s->next_sample++;
    s->sampling.samples = tw_slot_before_last(s, 0);
    TW_TRY(launch(s, TW_GATHER_PASS));
    if (++s->pending == s->sampling.capacity) TW_TRY(tw_add_to_sums(s, NULL));
  }
  return TW_OK;
}

tw_status tw_download_sums(tw_spectra *s) {
  TW_TRY(tw_add_to_sums(s, NULL));
  if (!s->count || s->downloaded || s->restored) return TW_OK;
  s->downloaded = true;
  TW_TRY(tw_mirror_download(s->solver->backend, &s->history, history_bytes(s)));
  return tw_mirror_download(s->solver->backend, &s->totals, total_bytes(s));
}

/* An item's state is the interval, its totals, and its history. */
tw_status tw_spectra_save(tw_spectra *s, int64_t first, int64_t count, double *state) {
  TW_TRY(tw_download_sums(s));
  const int64_t totals = tw_total_words(s), history = tw_history_words(s);
  for (int64_t item = first; item < first + count; item++) {
    *state++ = s->interval;
    for (int64_t i = 0; i < totals; i++) *state++ = tw_get_real(s->totals.host, s->real_bytes, item * totals + i);
    for (int64_t i = 0; i < history; i++) *state++ = tw_get_real(s->history.host, s->real_bytes, item * history + i);
  }
  return TW_OK;
}

tw_status tw_spectra_restore(tw_spectra *s, int64_t first, int64_t count, const double *state) {
  const int64_t totals = tw_total_words(s), history = tw_history_words(s);
  for (int64_t item = first; item < first + count; item++) {
    if (!(*state >= (1 - on_step) * s->solver->plan.dt))
      return TW_FAIL(s->solver->context, TW_BAD_INPUT, "its spectra are damaged");
    set_interval(s, *state++);
    for (int64_t i = 0; i < totals; i++) tw_put_real(s->totals.host, s->real_bytes, item * totals + i, *state++);
    for (int64_t i = 0; i < history; i++) tw_put_real(s->history.host, s->real_bytes, item * history + i, *state++);
  }
  s->restored = true;
  return TW_OK;
}
