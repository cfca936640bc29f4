/* Fetching elements' fields and states: now, in batches, or from what was taken during the last step. */
#include "solver/fields.h"
#include "solver/saved.h"
#include "solver/selection.h"

#include <string.h>

enum { BATCH_BYTES = 8 << 20, LEAST_FOR_THREADS = 64 };

typedef struct {
  tw_selection selection;
  int64_t step; /* in which it is taken */
  bool downloaded;
} capture;

typedef struct tw_reader {
  tw_selection batch;
  capture *captures;
  int64_t count, capacity;
} reader;

static tw_status make_reader(tw_solver *solver) {
  if (!solver->reader) TW_NEW(&solver->pool, solver->reader, 1);
  return TW_OK;
}

static tw_status download(const tw_solver *solver, const tw_selection *s) {
  return s->words ? tw_mirror_download(solver->backend, &s->out, s->words * tw_layout_of(solver)->real_bytes) : TW_OK;
}

/* Fetches as many of the elements as fit in a batch, and says how many those are. */
static tw_status fetch_batch(tw_solver *solver, const int64_t *elements, double delay, int64_t *count) {
  TW_TRY(make_reader(solver));
  int64_t taken = 0;
  for (size_t bytes = 0; taken < *count && bytes < BATCH_BYTES; taken++) {
    if (solver->cohort_of[elements[taken]] == TW_INERT) continue;
    const tw_cohort *cohort = &solver->cohorts[solver->cohort_of[elements[taken]]];
    const bool follows = taken && solver->place_of[elements[taken]] == solver->place_of[elements[taken - 1]] + 1;
    bytes +=
        cohort->arrays.rows.out * (follows ? (size_t)tw_layout_of(solver)->real_bytes : tw_row_bytes(solver, cohort));
  }
  *count = taken;
  tw_selection *batch = &solver->reader->batch;
  TW_TRY(tw_select(solver, elements, taken, true, batch));
  batch->delay = delay;
  TW_TRY(tw_observe(solver, batch, 0));
  return download(solver, batch);
}

static void convert(const tw_solver *solver, const tw_selection *s, const int64_t *elements, int64_t count,
                    double *out) {
  const int64_t values = (int64_t)TW_FIELD_COUNT * solver->plan.coefficients;
#pragma omp parallel for num_threads(solver->plan.threads) if (count >= LEAST_FOR_THREADS)
  for (int64_t i = 0; i < count; i++) {
    double stored[TW_MOST_VALUES];
    const int64_t word = tw_selected_word(solver, s, elements[i]);
    if (word < 0) {
      memset(out + i * values, 0, values * sizeof *out);
      continue;
    }
    tw_get_rows(solver, solver->cohorts[solver->cohort_of[elements[i]]].lanes, s->out.host, word,
                solver->plan.stored_fields, solver->plan.coefficients, stored);
    tw_to_cartesian(solver, elements[i], stored, out + i * values);
  }
}

tw_status tw_solver_expect(tw_solver *solver, const int64_t *elements, int64_t count, double delay) {
  TW_TRY(make_reader(solver));
  reader *r = solver->reader;
  int64_t i = 0;
  while (i < r->count && r->captures[i].step + 1 >= solver->step) i++;
  if (i == r->count) {
    TW_RESERVE(&solver->pool, r->captures, r->capacity, i + 1);
    r->captures[r->count++] = (capture){0};
  }
  capture *c = &r->captures[i];
  c->step = solver->step;
  c->downloaded = false;
  c->selection.delay = delay;
  return tw_select(solver, elements ? elements : solver->order, elements ? count : solver->mesh->element_count, true,
                   &c->selection);
}

tw_status tw_observe_expected(tw_solver *solver, int64_t tick) {
  for (int64_t i = 0; solver->reader && i < solver->reader->count; i++)
    if (solver->reader->captures[i].step == solver->step)
      TW_TRY(tw_observe(solver, &solver->reader->captures[i].selection, tick));
  return TW_OK;
}

static bool holds(const tw_solver *solver, const capture *c, const int64_t *elements, int64_t count, double delay) {
  if (c->step + 1 != solver->step || fabs(c->selection.delay - solver->plan.dt - delay) > 1e-6 * solver->plan.dt)
    return false;
  for (int64_t i = 0; i < count; i++)
    if (solver->cohort_of[elements[i]] != TW_INERT && tw_selected_word(solver, &c->selection, elements[i]) < 0)
      return false;
  return true;
}

static tw_status read_expected(tw_solver *solver, const int64_t *elements, int64_t count, double delay, double *out) {
  for (int64_t i = 0; solver->reader && i < solver->reader->count; i++) {
    capture *c = &solver->reader->captures[i];
    if (!holds(solver, c, elements, count, delay)) continue;
    if (!c->downloaded) TW_TRY(download(solver, &c->selection));
    c->downloaded = true;
    convert(solver, &c->selection, elements, count, out);
    return TW_OK;
  }
  return TW_FAIL(solver->context, TW_BAD_INPUT, "the fields between two steps were read without notice");
}

tw_status tw_solver_read(tw_solver *solver, const int64_t *elements, int64_t count, double delay,
                         double *coefficients) {
  if (count && (delay < 0 || (delay > 0 && solver->plan.levels > 1)))
    return read_expected(solver, elements, count, delay, coefficients);
  for (int64_t first = 0, some; first < count; first += some) {
    some = count - first;
    TW_TRY(fetch_batch(solver, elements + first, delay, &some));
    convert(solver, &solver->reader->batch, elements + first, some,
            coefficients + first * TW_FIELD_COUNT * solver->plan.coefficients);
  }
  return TW_OK;
}

tw_status tw_solver_save(tw_solver *solver, const int64_t *elements, int64_t count, double *state, double *extra) {
  const int64_t values = (int64_t)solver->plan.stored_fields * solver->plan.coefficients;
  TW_TRY(tw_download_wall_memory(solver));
  for (int64_t first = 0, some; first < count; first += some) {
    some = count - first;
    TW_TRY(fetch_batch(solver, elements + first, 0, &some));
    const tw_selection *batch = &solver->reader->batch;
    for (int64_t i = first; i < first + some; i++) {
      tw_save_element(solver, elements[i], batch->out.host, tw_selected_word(solver, batch, elements[i]),
                      state + i * values, extra);
      extra += tw_solver_extra_size(solver, elements[i]);
    }
  }
  return TW_OK;
}
