/* The slots of each face, in each phase. The mailboxes hold a slot for each face of each place, then the halo's, and
 * then the middle ones. */
#include "solver/face_list.h"

typedef struct {
  tw_solver *solver;
  int phases;
  int64_t entries, first_middle, middles;
  uint8_t *coarser_faces; /* of each place, a bit for each that has a finer neighbour on this rank */
  uint32_t *table;        /* [phase][entry], and with levels [phase][early or not][entry] */
} wiring;

/* A face's entry in a table, and so its own slot. */
static int64_t entry_at(const tw_solver *solver, const tw_cohort *cohort, int64_t place, int face) {
  const int faces = solver->mesh->dimension + 1;
  return cohort->first_place * faces + tw_first_index(cohort, place, faces) + (int64_t)face * cohort->lanes;
}

static int64_t entry_of(const tw_solver *solver, int64_t side) {
  return entry_at(solver, &solver->cohorts[solver->cohort_of[side / 4]], solver->place_of[side / 4], (int)(side % 4));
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

/* Leaves out the faces between levels on this rank, and says whether the side is the coarser one of those. */
static bool wire_side(const wiring *w, int64_t side) {
  const tw_solver *solver = w->solver;
  const tw_side s = tw_meet_side(solver, side);
  const tw_role role = role_of(solver, side, &s);
  if (role != TW_SAME_LEVEL && s.halo < 0) return role == TW_COARSER;
  int64_t slot[3];
  tw_find_slots(solver, side, &s, slot);
  wire(w, entry_of(solver, side), role, slot);
  return false;
}

/* An empty place has its own slots. */
static void wire_place(const wiring *w, const tw_cohort *cohort, int64_t place) {
  const int64_t element = w->solver->element_at[place];
  for (int face = 0; face <= w->solver->mesh->dimension; face++) {
    const int64_t own = entry_at(w->solver, cohort, place, face);
    if (element < 0)
      wire(w, own, TW_SAME_LEVEL, (int64_t[]){own, own, own});
    else if (wire_side(w, 4 * element + face))
      w->coarser_faces[place] |= (uint8_t)(1 << face);
  }
}

/* The coarser side wires both, through the next middle slot. */
static void wire_between_levels(wiring *w, int64_t side) {
  const tw_solver *solver = w->solver;
  const int64_t own = entry_of(solver, side), middle = w->first_middle + w->middles++;
  const int64_t finer = entry_of(solver, tw_local_side(solver->mesh, side / 4, (int)(side % 4)));
  wire(w, own, TW_COARSER, (int64_t[]){own, finer, middle});
  wire(w, finer, TW_FINER, (int64_t[]){finer, own, middle});
}

static tw_status wire_all(wiring *w) {
  tw_solver *solver = w->solver;
  TW_NEW(&solver->pool, w->coarser_faces, solver->places);
  for (const tw_cohort *cohort = solver->cohorts; cohort < solver->cohorts + solver->cohort_count; cohort++) {
#pragma omp parallel for num_threads(solver->plan.threads)
    for (int64_t place = cohort->first_place; place < cohort->first_place + cohort->blocks * cohort->lanes; place++) {
      tw_prefetch_place(solver, place);
      wire_place(w, cohort, place);
    }
  }
  for (int64_t place = 0; place < solver->places; place++)
    for (int face = 0; w->coarser_faces[place] >> face; face++)
      if (w->coarser_faces[place] >> face & 1) wire_between_levels(w, 4 * solver->element_at[place] + face);
  tw_pool_release(&solver->pool, w->coarser_faces);
  return TW_OK;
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
  TW_TRY(wire_all(&w));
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
