/* The slots of each face, in each phase. The mailboxes hold a slot for each face of each place, then the halo's, and
 * then the middle ones. */
#include "solver/face_list.h"

typedef struct {
  tw_solver *solver;
  int phases;
  int64_t entries, first_middle, middles;
  uint32_t *table; /* [phase][entry], and with levels [phase][early or not][entry] */
} wiring;

/* A side's entry in a table, and so its own slot. */
static int64_t entry_of(const tw_solver *solver, int64_t side) {
  const tw_cohort *cohort = &solver->cohorts[solver->cohort_of[side / 4]];
  const int faces = solver->mesh->dimension + 1;
  return cohort->first_place * faces + tw_first_index(cohort, solver->place_of[side / 4], faces) +
         side % 4 * cohort->lanes;
}

static int64_t phase_entries(const wiring *w) { return w->entries * (w->phases / 2); }

static void wire(const wiring *w, int64_t entry, tw_role role, const int64_t slot[3]) {
  for (int phase = 0; phase < w->phases; phase++) {
    uint32_t *at = w->table + phase * phase_entries(w) + entry;
    *at = (uint32_t)slot[tw_slot_in_phase(role, phase)];
    if (w->phases > 2) at[w->entries] = role == TW_COARSER ? (uint32_t)slot[TW_MIDDLE_SLOT] : *at;
  }
}

static tw_role role_of(const tw_solver *solver, int64_t side, const tw_side *s) {
  return s->kind == TW_FACE_CLOSED ? TW_SAME_LEVEL : tw_role_of(solver->level_of[side / 4], tw_level_beyond(solver, s));
}

void tw_find_slots(const tw_solver *solver, int64_t side, const tw_side *s, int64_t slot[3]) {
  const int64_t first_halo = solver->places * (solver->mesh->dimension + 1);
  slot[0] = slot[1] = slot[2] = entry_of(solver, side);
  if (s->kind == TW_FACE_CLOSED) return;
  if (s->halo < 0) slot[1] = entry_of(solver, s->other);
  for (int which = 0; s->halo >= 0 && which < 3; which++)
    slot[which] = first_halo + tw_halo_slot(&solver->halo, s->halo, which);
}

/* The coarser of two sides on this rank wires both, if it is given the number of the next middle slot. */
static void wire_side(wiring *w, int64_t side, bool numbers_middles) {
  const tw_solver *solver = w->solver;
  const tw_side s = tw_meet_side(solver, side);
  const tw_role role = role_of(solver, side, &s);
  const bool needs_middle = role != TW_SAME_LEVEL && s.halo < 0;
  if (needs_middle != numbers_middles || (needs_middle && role == TW_FINER)) return;
  int64_t slot[3];
  tw_find_slots(solver, side, &s, slot);
  if (needs_middle) {
    slot[TW_MIDDLE_SLOT] = w->first_middle + w->middles++;
    wire(w, slot[1], TW_FINER, (int64_t[]){slot[1], slot[0], slot[TW_MIDDLE_SLOT]});
  }
  wire(w, entry_of(solver, side), role, slot);
}

static void wire_all(wiring *w) {
  const tw_solver *solver = w->solver;
#pragma omp parallel num_threads(solver->plan.threads)
  {
#pragma omp for
    for (int64_t entry = 0; entry < w->entries; entry++)
      wire(w, entry, TW_SAME_LEVEL, (int64_t[]){entry, entry, entry});
#pragma omp for
    for (int64_t place = 0; place < solver->places; place++) {
      tw_prefetch_place(solver, place);
      for (int face = 0; solver->element_at[place] >= 0 && face <= solver->mesh->dimension; face++)
        wire_side(w, 4 * solver->element_at[place] + face, false);
    }
  }
  for (int64_t place = 0; w->phases > 2 && place < solver->places; place++) {
    tw_prefetch_place(solver, place);
    const int64_t element = solver->element_at[place];
    for (int face = 0; element >= 0 && solver->level_of[element] && face <= solver->mesh->dimension; face++)
      if (tw_level_may_differ(solver, 4 * element + face)) wire_side(w, 4 * element + face, true);
  }
}

static tw_status connect_halo(tw_solver *solver, size_t slot_bytes) {
  tw_halo *halo = &solver->halo;
  for (int64_t i = 0; i < halo->count; i++) {
    const int64_t element = halo->side[i] / 4;
    halo->channel_of[i] = -1;
    if (solver->cohort_of[element] == TW_INERT) continue;
    const tw_side s = tw_meet_side(solver, halo->side[i]);
    const tw_role role = role_of(solver, halo->side[i], &s);
    if (s.kind != TW_FACE_CLOSED)
      halo->channel_of[i] = (solver->level_of[element] - (role == TW_COARSER)) * TW_ROLES + (int)role;
  }
  return tw_halo_connect(&solver->pool, solver->backend, slot_bytes, solver->plan.levels, halo);
}

tw_status tw_connect_elements(tw_solver *solver) {
  tw_backend *backend = solver->backend;
  const int faces = solver->mesh->dimension + 1;
  const size_t slot_bytes = (size_t)tw_layout_of(solver)->slot_words * tw_layout_of(solver)->real_bytes;
  TW_TRY(connect_halo(solver, slot_bytes));
  wiring w = {solver, solver->plan.levels > 1 ? TW_PHASES : 2, solver->places * faces, .middles = 0};
  w.first_middle = w.entries + solver->halo.slots;
  const size_t table_bytes = w.phases * phase_entries(&w) * sizeof *w.table;
  tw_mirror table;
  TW_TRY(tw_draft_allocate(backend, table_bytes, &table));
  w.table = table.host;
  wire_all(&w);
  if (w.first_middle + w.middles > UINT32_MAX)
    return TW_FAIL(solver->context, TW_NO_MEMORY, "%s: one rank cannot hold %lld elements; use more ranks",
                   solver->mesh->name, (long long)solver->places);
  TW_TRY(tw_draft_publish(backend, &table, table_bytes));
  for (int i = 0; i < solver->cohort_count; i++)
    for (int phase = 0; phase < TW_PHASES; phase++)
      solver->cohorts[i].arrays.slots[phase] =
          (uint32_t *)table.kernel + phase % w.phases * phase_entries(&w) + solver->cohorts[i].first_place * faces;
  solver->arrays.early = w.phases > 2 ? w.entries : 0;
  TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, (w.first_middle + w.middles) * slot_bytes,
                             &solver->arrays.mailboxes));
  solver->halo.mailboxes = (char *)solver->arrays.mailboxes + w.entries * slot_bytes;
  return tw_list_faces(solver);
}
