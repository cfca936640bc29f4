#include "solver/spectra.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "basis/operators.h"
#include "mesh/geometry.h"
#include "solver/fields.h"
#include "solver/prediction.h"
#include "solver/selection.h"

#include <string.h>

static const double on_step = 1e-6; /* a time that is so near to a step, in steps, differs by rounding */

struct tw_spectra {
  tw_solver *solver;
  tw_spectra *next;
  bool on_faces;
  int64_t *items, count;
  double *frequencies;
  int frequency_count, coefficients; /* of an item */

  tw_selection selection;
  tw_sampling sampling;
  tw_mirror weights, peaks, totals;
  tw_mirror history;         /* the last samples, each in the slot of its number modulo the capacity */
  int pending;               /* how many of those the totals lack */
  bool downloaded, restored; /* the host's totals and history are as new as the kernels', or newer */
  double interval;
  int64_t next_sample;
};

static int64_t element_of(const tw_spectra *s, int64_t item) {
  return s->on_faces ? s->items[item] / 4 : s->items[item];
}
static int real_bytes(const tw_spectra *s) { return tw_layout_of(s->solver)->real_bytes; }
static int64_t total_words(const tw_spectra *s) { return (int64_t)s->sampling.sums * s->sampling.words; }
static int64_t history_words(const tw_spectra *s) { return (int64_t)s->sampling.capacity * s->sampling.words; }
int64_t tw_spectra_state_size(const tw_spectra *s) { return 1 + total_words(s) + history_words(s); }
static size_t total_bytes(const tw_spectra *s) { return s->count * total_words(s) * real_bytes(s); }
static size_t history_bytes(const tw_spectra *s) { return s->count * history_words(s) * real_bytes(s); }

/* The pulse's spectrum must not fold back into the band. Initial fields have no such limit. Samples fall on
 * steps, where the fields hold all their faces' terms, unless a resumed run has another time.step. */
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
                    .coefficients = tw_coefficient_count(solver->mesh->dimension - on_faces, solver->problem->order)};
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
  for (int64_t i = 0; i < s->count; i++) elements[i] = element_of(s, i);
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
  const size_t bytes = real_bytes(s);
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

static int slot_before_last(const tw_spectra *s, int age) {
  return (int)((s->next_sample - 1 - age + s->sampling.capacity) % s->sampling.capacity);
}

static double complex phase_of(const tw_spectra *s, int64_t frequency, int64_t sample) {
  return cexp(2 * M_PI * I * s->frequencies[frequency] * s->interval * (double)sample);
}

/* Adds the pending samples to the totals, or else the future that `fit` predicts. The interval is left for reading, so
 * that they stay near the fields' size. */
static tw_status transform(tw_spectra *s, const tw_recurrence *fit) {
  tw_sampling *sampling = &s->sampling;
  const int64_t last = s->next_sample - 1;
  if (!s->pending && !fit) return TW_OK;
  TW_TRY(upload_restored(s));
  s->downloaded = false;
  for (int64_t f = 0; f < s->frequency_count; f++) {
    double complex weight[TW_MOST_SAMPLES] = {0};
    if (fit) tw_future_weights(fit, phase_of(s, f, 1), weight);
    for (int age = 0; fit && age < fit->order; age++) weight[age] *= phase_of(s, f, last);
    for (int age = 0; age < s->pending; age++) weight[age] = phase_of(s, f, last - age) * (age < last ? 1 : 0.5);
    for (int age = 0; age < sampling->capacity; age++) {
      const int64_t at = 2 * f * sampling->capacity + slot_before_last(s, age);
      tw_put_real(s->weights.host, real_bytes(s), at, creal(weight[age]));
      tw_put_real(s->weights.host, real_bytes(s), at + sampling->capacity, cimag(weight[age]));
    }
  }
  TW_TRY(
      tw_mirror_upload(s->solver->backend, &s->weights, (size_t)real_bytes(s) * sampling->sums * sampling->capacity));
  sampling->samples = sampling->capacity;
  s->pending = 0;
  return launch(s, TW_TRANSFORM_PASS);
}

tw_status tw_sample_spectra(tw_solver *solver, int64_t tick) {
  for (tw_spectra *s = solver->spectra; s; s = s->next) {
    const double delay = (double)s->next_sample * s->interval - tw_step_time(&solver->plan, solver->step);
    if (!s->count || delay >= (1 - on_step) * solver->plan.dt) continue;
    s->selection.delay = delay < on_step * solver->plan.dt ? 0 : delay;
    TW_TRY(tw_observe(solver, &s->selection, tick));
    if (tick + 1 < tw_ticks_per_step(solver)) continue;
    TW_TRY(upload_restored(s));
    s->next_sample++;
    s->sampling.samples = slot_before_last(s, 0);
    TW_TRY(launch(s, TW_GATHER_PASS));
    if (++s->pending == s->sampling.capacity) TW_TRY(transform(s, NULL));
  }
  return TW_OK;
}

static tw_status download(tw_spectra *s) {
  TW_TRY(transform(s, NULL));
  if (!s->count || s->downloaded || s->restored) return TW_OK;
  s->downloaded = true;
  TW_TRY(tw_mirror_download(s->solver->backend, &s->history, history_bytes(s)));
  return tw_mirror_download(s->solver->backend, &s->totals, total_bytes(s));
}

static void add_products(const tw_spectra *s, int64_t item, int count, double products[][TW_MOST_SAMPLES]) {
  const int words = s->sampling.words;
  for (int word = 0; word < words; word++) {
    double x[TW_MOST_SAMPLES] = {0};
    for (int age = 0; age < count; age++)
      x[age] = tw_get_real(s->history.host, real_bytes(s),
                           item * history_words(s) + slot_before_last(s, age) * words + word);
    for (int i = 0; i < count; i++)
      for (int j = 0; j < TW_MOST_SAMPLES; j++) products[i][j] += x[i] * x[j];
  }
}

/* Sums the products of the last samples that no source drove. Their count is 0 if they are too few for a fit. */
static tw_status multiply_samples(tw_spectra *s, double products[TW_MOST_SAMPLES][TW_MOST_SAMPLES], int *count) {
  const tw_solver *solver = s->solver;
  const double sources_end = solver->physics.drive.end / tw_light_time(&solver->problem->units, 1);
  double undriven = s->count ? (double)s->next_sample - ceil(sources_end / s->interval) : 0;
  TW_TRY(tw_max_reals(solver->context, &undriven, 1));
  *count = (int)fmin(undriven, s->sampling.capacity);
  if (*count < TW_LEAST_SAMPLES) *count = 0;
  if (!*count) return TW_OK;
  TW_TRY(download(s));
  for (int64_t item = 0; item < s->count; item++) add_products(s, item, *count, products);
  return tw_sum_reals(solver->context, products[0], TW_MOST_SAMPLES * TW_MOST_SAMPLES);
}

tw_status tw_spectra_complete(tw_spectra *s) {
  double products[TW_MOST_SAMPLES][TW_MOST_SAMPLES] = {{0}};
  int count;
  TW_TRY(multiply_samples(s, products, &count));
  if (!count) return TW_OK;
  tw_recurrence fit;
  TW_TRY(tw_fit_recurrence(s->solver->context, products, count, &fit));
  return s->count ? transform(s, &fit) : TW_OK;
}

/* The squared distance between two fits' futures, over all words. */
static double disagreement(const tw_recurrence fit[2], double products[][TW_MOST_SAMPLES], double complex turn) {
  double complex weight[2][TW_MOST_SAMPLES] = {{0}};
  for (int i = 0; i < 2; i++) tw_future_weights(&fit[i], turn, weight[i]);
  double sum = 0;
  for (int i = 0; i < fit[0].order; i++)
    for (int j = 0; j < fit[0].order; j++)
      sum += products[i][j] * creal((weight[0][i] - weight[1][i]) * conj(weight[0][j] - weight[1][j]));
  return sum;
}

static tw_status raise_doubt(tw_spectra *s, double *doubt) {
  tw_context *context = s->solver->context;
  double products[TW_MOST_SAMPLES][TW_MOST_SAMPLES] = {{0}}, size = 0, worst = 0;
  int count;
  TW_TRY(multiply_samples(s, products, &count));
  if (!count) return TW_OK;
  tw_recurrence fit[2];
  TW_TRY(tw_fit_recurrence(context, products, count, &fit[0]));
  TW_TRY(tw_fit_recurrence(context, products, count * 3 / 4, &fit[1]));
  for (int f = 0; s->count && f < s->frequency_count; f++)
    worst = fmax(worst, disagreement(fit, products, phase_of(s, f, 1)));
  for (int64_t i = 0; i < s->count * total_words(s); i++) size += pow(tw_get_real(s->totals.host, real_bytes(s), i), 2);
  TW_TRY(tw_max_reals(context, &worst, 1));
  TW_TRY(tw_sum_reals(context, &size, 1));
  if (size > 0) *doubt = fmax(*doubt, sqrt(worst * s->frequency_count / size));
  return TW_OK;
}

tw_status tw_doubt_spectra(tw_solver *solver, double *doubt) {
  *doubt = 0;
  for (tw_spectra *s = solver->spectra; s; s = s->next) TW_TRY(raise_doubt(s, doubt));
  return TW_OK;
}

/* The tangents of the straight twin go with its fields. */
static void to_tangential(const tw_spectra *s, int64_t side, const double *stored, double *out) {
  const ptrdiff_t count = s->coefficients;
  double twin[TW_FIELD_COUNT * TW_MAX_ON_FACE], edges[3][3], tangent[2][3];
  tw_to_twin(s->solver, side / 4, stored, s->coefficients, twin);
  tw_element_edges(s->solver->mesh, side / 4, edges);
  tw_face_tangents(s->solver->mesh->dimension, (int)(side % 4), edges, tangent);
  for (int i = 0; i < TW_TANGENTIAL_FIELDS; i++)
    for (int g = 0; g < count; g++) {
      const double *vector = twin + i / 2 * count * 3 + g;
      out[i * count + g] = tw_dot(tangent[i % 2], (double[]){vector[0], vector[count], vector[2 * count]});
    }
}

tw_status tw_spectra_read(tw_spectra *s, int frequency, int64_t first, int64_t count, double complex *values) {
  TW_TRY(download(s));
  const tw_solver *solver = s->solver;
  const int size = (s->on_faces ? TW_TANGENTIAL_FIELDS : TW_FIELD_COUNT) * s->coefficients;
#pragma omp parallel for num_threads(solver->plan.threads) if (count >= 64)
  for (int64_t item = first; item < first + count; item++) {
    double stored[TW_FIELD_COUNT * TW_MAX_COEFFICIENTS], part[2][TW_FIELD_COUNT * TW_MAX_COEFFICIENTS];
    for (int i = 0; i < 2; i++) {
      tw_get_rows(solver, 1, s->totals.host, (item * s->sampling.sums + (int64_t)2 * frequency + i) * s->sampling.words,
                  solver->plan.stored_fields, s->coefficients, stored);
      if (s->on_faces)
        to_tangential(s, s->items[item], stored, part[i]);
      else
        tw_to_cartesian(solver, s->items[item], stored, part[i]);
    }
    for (int i = 0; i < size; i++) values[(item - first) * size + i] = s->interval * CMPLX(part[0][i], part[1][i]);
  }
  return TW_OK;
}

/* A plain element's fields are products with its axes. */
tw_status tw_spectra_loudness(tw_spectra *s, double *loudness) {
  const tw_solver *solver = s->solver;
  const int fields = s->sampling.watched_words;
  const size_t bytes = (size_t)s->count * fields * real_bytes(s);
  *loudness = 0;
  if (bytes) TW_TRY(tw_mirror_download(solver->backend, &s->peaks, bytes));
  for (int64_t item = 0; item < s->count; item++) {
    double peaks[TW_FIELD_COUNT], cartesian[TW_FIELD_COUNT];
    tw_get_rows(solver, 1, s->peaks.host, item * fields, fields, 1, peaks);
    for (int i = 0; i < fields; i++) peaks[i] = sqrt(peaks[i]);
    tw_to_twin(solver, element_of(s, item), peaks, 1, cartesian);
    *loudness +=
        tw_dot(cartesian, cartesian) + pow(solver->problem->units.impedance, 2) * tw_dot(cartesian + 3, cartesian + 3);
  }
  if (bytes) {
    memset(s->peaks.host, 0, bytes);
    TW_TRY(tw_mirror_upload(solver->backend, &s->peaks, bytes));
  }
  return tw_sum_reals(solver->context, loudness, 1);
}

/* An item's state is the interval, its totals, and its history. */
tw_status tw_spectra_save(tw_spectra *s, int64_t first, int64_t count, double *state) {
  TW_TRY(download(s));
  const int64_t totals = total_words(s), history = history_words(s);
  for (int64_t item = first; item < first + count; item++) {
    *state++ = s->interval;
    for (int64_t i = 0; i < totals; i++) *state++ = tw_get_real(s->totals.host, real_bytes(s), item * totals + i);
    for (int64_t i = 0; i < history; i++) *state++ = tw_get_real(s->history.host, real_bytes(s), item * history + i);
  }
  return TW_OK;
}

tw_status tw_spectra_restore(tw_spectra *s, int64_t first, int64_t count, const double *state) {
  const int64_t totals = total_words(s), history = history_words(s);
  for (int64_t item = first; item < first + count; item++) {
    if (!(*state >= (1 - on_step) * s->solver->plan.dt))
      return TW_FAIL(s->solver->context, TW_BAD_INPUT,
                     "its spectra are sampled more often than this run steps; give it a shorter time.step");
    set_interval(s, *state++);
    for (int64_t i = 0; i < totals; i++) tw_put_real(s->totals.host, real_bytes(s), item * totals + i, *state++);
    for (int64_t i = 0; i < history; i++) tw_put_real(s->history.host, real_bytes(s), item * history + i, *state++);
  }
  s->restored = true;
  return TW_OK;
}
