#include "solver/selection.h"

#include "solver/signals.h"

#include <stdlib.h>

static int64_t first_place_in_block(const tw_solver *solver, int64_t element) {
  const tw_cohort *cohort = &solver->cohorts[solver->cohort_of[element]];
  return solver->place_of[element] - (solver->place_of[element] - cohort->first_place) % cohort->lanes;
}

static tw_status list_blocks(tw_solver *solver, const int64_t *elements, int64_t count, tw_selection *s) {
  int64_t listed = 0;
  bool rising = true;
  for (int64_t i = 0; i < count; i++) {
    if (solver->cohort_of[elements[i]] == TW_INERT) continue;
    const int64_t place = first_place_in_block(solver, elements[i]);
    if (listed && s->first_place[listed - 1] == place) continue;
    TW_RESERVE(&solver->pool, s->first_place, s->place_capacity, listed + 1);
    rising &= !listed || s->first_place[listed - 1] < place;
    s->first_place[listed++] = place;
  }
  if (!rising) qsort(s->first_place, (size_t)listed, sizeof *s->first_place, tw_compare_integers);
  s->block_count = 0;
  for (int64_t i = 0; i < listed; i++)
    if (!i || s->first_place[i] != s->first_place[i - 1]) s->first_place[s->block_count++] = s->first_place[i];
  return TW_OK;
}

static tw_status make_room(tw_backend *backend, size_t bytes, bool for_host, tw_mirror *mirror, size_t *allocated) {
  if (bytes <= *allocated) return TW_OK;
  if (mirror->host != mirror->kernel) tw_backend_release(backend, mirror->host);
  tw_backend_release(backend, mirror->kernel);
  *mirror = (tw_mirror){0};
  *allocated = *allocated ? bytes + bytes / 2 : bytes;
  return for_host ? tw_mirror_allocate(backend, *allocated, mirror)
                  : tw_backend_allocate(backend, TW_KERNEL_MEMORY, *allocated, &mirror->kernel);
}

tw_status tw_select(tw_solver *solver, const int64_t *elements, int64_t count, bool for_host, tw_selection *s) {
  TW_TRY(list_blocks(solver, elements, count, s));
  const size_t list_bytes = s->block_count * sizeof(uint32_t);
  TW_TRY(make_room(solver->backend, list_bytes, true, &s->list, &s->list_bytes));
  s->run_count = s->words = 0;
  for (int64_t i = 0; i < s->block_count; i++) {
    const int64_t element = solver->element_at[s->first_place[i]];
    const tw_cohort *cohort = &solver->cohorts[solver->cohort_of[element]];
    const int level = solver->level_of[element];
    if (!i || s->runs[s->run_count - 1].cohort != cohort || s->runs[s->run_count - 1].level != level) {
      TW_RESERVE(&solver->pool, s->runs, s->run_capacity, s->run_count + 1);
      s->runs[s->run_count++] = (tw_block_run){cohort, level, i, 0, s->words};
    }
    s->runs[s->run_count - 1].count++;
    s->words += (int64_t)cohort->arrays.rows.out * cohort->lanes;
    ((uint32_t *)s->list.host)[i] = (uint32_t)((s->first_place[i] - cohort->first_place) / cohort->lanes);
  }
  TW_TRY(make_room(solver->backend, s->words * tw_layout_of(solver)->real_bytes, for_host, &s->out, &s->out_bytes));
  return list_bytes ? tw_mirror_upload(solver->backend, &s->list, list_bytes) : TW_OK;
}

int64_t tw_selected_word(const tw_solver *solver, const tw_selection *s, int64_t element) {
  if (solver->cohort_of[element] == TW_INERT || !s->block_count) return -1;
  const int64_t place = first_place_in_block(solver, element);
  const int64_t *found = bsearch(&place, s->first_place, (size_t)s->block_count, sizeof place, tw_compare_integers);
  if (!found) return -1;
  const tw_block_run *run = s->runs;
  while (found - s->first_place >= run->first + run->count) run++;
  return run->first_word + (found - s->first_place - run->first) * run->cohort->arrays.rows.out * run->cohort->lanes +
         solver->place_of[element] - place;
}

tw_status tw_observe(tw_solver *solver, const tw_selection *s, int64_t tick) {
  const double tick_time = tw_tick_time(solver, solver->step), since = (double)tick * tick_time;
  const int64_t wanted = (int64_t)fmin(fmax(s->delay / tick_time, 0), (double)(tw_ticks_per_step(solver) - 1));
  tw_launch_group group = {0};
  for (const tw_block_run *run = s->runs; run < s->runs + s->run_count; run++) {
    if (wanted >> run->level << run->level != tick) continue;
    const double delay = fmax(s->delay - since, 0);
    tw_launch launch = tw_launch_over(solver, run->cohort, run->first, run->count);
    launch.list = s->list.kernel;
    launch.out = (char *)s->out.kernel + run->first_word * tw_layout_of(solver)->real_bytes;
    launch.dt = tw_scaled_time(solver, delay);
    TW_TRY(tw_cue_reading(solver, tw_step_time(&solver->plan, solver->step) + since, delay, &launch));
    TW_TRY(tw_engine_launch_in(&solver->engine, &group, TW_FIELDS_PASS, &launch));
  }
  return TW_OK;
}
