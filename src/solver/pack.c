/* What kernels know of the mesh: each element's geometry, and the slots through which its waves travel. */
#include "mesh/geometry.h"
#include "solver/fields.h"

#include <math.h>

typedef struct {
  tw_solver *solver;
  int faces;
  tw_layout layout;
  int64_t first_halo_slot;
  tw_mirror geometry, slots[2];
} packing;

/* An element's face has the slot with the index of its entry in the table of slots. */
static int64_t own_slot(const packing *p, int64_t place, int face) {
  return (place / p->layout.lanes * p->faces + face) * p->layout.lanes + place % p->layout.lanes;
}

static int64_t slot_of_side(const packing *p, int64_t side) {
  return own_slot(p, p->solver->place_of[side / 4], (int)(side % 4));
}

static void put_row(const packing *p, int64_t place, int row, double value) {
  const int64_t lanes = p->layout.lanes, rows = TW_GEOMETRY_ROWS(p->faces - 1);
  tw_put_real(p->geometry.host, p->layout.real_bytes, (place / lanes * rows + row) * lanes + place % lanes, value);
}

static void put_slots(const packing *p, int64_t entry, int64_t even, int64_t odd) {
  ((uint32_t *)p->slots[0].host)[entry] = (uint32_t)even;
  ((uint32_t *)p->slots[1].host)[entry] = (uint32_t)odd;
}

/* Orthogonalising the edges gives the factors of their Gram matrix without forming it. Overwrites the edges. */
static void pack_metric(const packing *p, int64_t place, double edges[3][3], double scale) {
  double lower[3][3];
  tw_orthogonalise(edges, lower);
  for (int i = 0; i < 3; i++) put_row(p, place, TW_D0 + i, scale * tw_dot(edges[i], edges[i]));
  for (int j = 1; j < p->faces - 1; j++)
    for (int i = 0; i < j; i++) put_row(p, place, TW_L10 + i + j - 1, lower[j][i]);
}

static void pack_frame(const packing *p, int64_t place, int face, double edges[3][3], double handedness) {
  const int dimension = p->faces - 1;
  double tangent[2][3] = {{0}, {0, 0, 1}}, normal[3];
  for (int t = 0; t < dimension - 1; t++)
    for (int c = 0; c < 3; c++) tangent[t][c] = edges[tw_face_corner(face, t + 1) - 1][c] - (face ? 0 : edges[0][c]);
  tw_cross(tangent[0], tangent[1], normal);
  const double square = tw_dot(tangent[0], tangent[0]);
  const double stretch = (face % 2 ? -handedness : handedness) * square / sqrt(tw_dot(normal, normal));
  put_row(p, place, TW_FACE_ROW(dimension, face, TW_STRETCH), stretch);
  put_row(p, place, TW_FACE_ROW(dimension, face, TW_INVERSE_STRETCH), 1 / stretch);
  if (dimension == 3)
    put_row(p, place, TW_FACE_ROW(dimension, face, TW_SHEAR), tw_dot(tangent[0], tangent[1]) / square);
}

static void pack_shape(const packing *p, int64_t place) {
  const int64_t element = p->solver->element_at[place];
  double edges[3][3];
  tw_scaled_edges(p->solver, element, edges);
  const double jacobian = tw_determinant(edges);
  for (int face = 0; face < p->faces; face++) pack_frame(p, place, face, edges, copysign(1, jacobian));
  pack_metric(p, place, edges, tw_medium_of(p->solver, element)->speed / jacobian);
}

static const tw_wall *wall_of(const tw_solver *solver, int64_t side) {
  return &solver->walls[solver->mesh->face_label[side / 4][side % 4]];
}

/* `beyond` is the neighbour's medium, or NULL on the outside; `slot` has this side's for the two parities. */
static tw_face_kind connect_face(const packing *p, int64_t side, const tw_medium *beyond, const int64_t slot[2]) {
  const tw_wall *wall = wall_of(p->solver, side);
  const tw_face_kind kind = tw_kind_of_face(wall, beyond);
  const double z = tw_medium_of(p->solver, side / 4)->impedance;
  const double coupling = tw_face_coupling(wall, kind, z, beyond ? beyond->impedance : 0);
  put_row(p, p->solver->place_of[side / 4], TW_FACE_ROW(p->faces - 1, (int)(side % 4), TW_COUPLING),
          kind == TW_FACE_CLOSED ? -coupling : coupling);
  const int64_t own = slot_of_side(p, side);
  put_slots(p, own, kind == TW_FACE_CLOSED ? own : slot[0], kind == TW_FACE_CLOSED ? own : slot[1]);
  return kind;
}

/* The lanes past the last element have no geometry, so their fields stay zero. Returns the number of mixed sides. */
static int pack_place(const packing *p, int64_t place) {
  const tw_solver *solver = p->solver;
  const tw_mesh *mesh = solver->mesh;
  for (int face = 0; face < p->faces; face++) {
    const int64_t own = own_slot(p, place, face);
    put_slots(p, own, own, own);
  }
  if (place >= mesh->element_count) return 0;
  pack_shape(p, place);
  const int64_t element = solver->element_at[place];
  int mixed = 0;
  for (int face = 0; face < p->faces; face++) {
    if (tw_is_halo_face(mesh, element, face)) continue;
    const bool inner = mesh->neighbour[element][face] != TW_NO_NEIGHBOUR;
    const int64_t other = tw_local_side(mesh, element, face);
    const int64_t slot[2] = {own_slot(p, place, face), inner ? slot_of_side(p, other) : 0};
    mixed += connect_face(p, 4 * element + face, inner ? tw_medium_of(solver, other / 4) : NULL, slot) == TW_FACE_MIXED;
  }
  return mixed;
}

static void add_mixer(const packing *p, int64_t side, const tw_medium *beyond, tw_mixer *const mixers[2]) {
  tw_solver *solver = p->solver;
  const int64_t entry = slot_of_side(p, side);
  const double z[2] = {tw_medium_of(solver, side / 4)->impedance, beyond->impedance};
  for (int parity = 0; parity < 2; parity++) {
    tw_mixer *mixer = &mixers[parity][solver->mixer_count];
    for (int i = 0; i < 2; i++) mixer->slot[i] = ((const uint32_t *)p->slots[parity ^ i].host)[entry];
    tw_face_weights(wall_of(solver, side), z, mixer->weight);
  }
  solver->mixer_count++;
}

static bool is_mixed(const tw_solver *solver, int64_t side) {
  return tw_kind_of_face(wall_of(solver, side), true) == TW_FACE_MIXED;
}

static tw_status list_mixers(const packing *p, int64_t count) {
  tw_solver *solver = p->solver;
  const tw_mesh *mesh = solver->mesh;
  tw_mirror list;
  TW_TRY(tw_draft_allocate(solver->backend, 2 * count * sizeof(tw_mixer), &list));
  tw_mixer *const mixers[2] = {list.host, (tw_mixer *)list.host + count};
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face < p->faces; face++) {
      const int64_t side = 4 * element + face, other = tw_local_side(mesh, element, face);
      if (other >= 0 && other < side && is_mixed(solver, side))
        add_mixer(p, side, tw_medium_of(solver, other / 4), mixers);
    }
  for (int64_t i = 0; i < solver->halo.count; i++)
    if (is_mixed(solver, solver->halo.side[i]))
      add_mixer(p, solver->halo.side[i], &solver->media[solver->halo.label_beyond[i]], mixers);
  for (int parity = 0; parity < 2; parity++) solver->mixers[parity] = (tw_mixer *)list.kernel + parity * count;
  return tw_draft_publish(solver->backend, &list, 2 * count * sizeof(tw_mixer));
}

static tw_status fill_tables(const packing *p) {
  const tw_solver *solver = p->solver;
  const tw_halo *halo = &solver->halo;
  int64_t mixed_sides = 0;
#pragma omp parallel for num_threads(solver->plan.threads) reduction(+ : mixed_sides)
  for (int64_t place = 0; place < solver->blocks * p->layout.lanes; place++) mixed_sides += pack_place(p, place);
  int64_t mixers = mixed_sides / 2;
  for (int64_t i = 0; i < halo->count; i++) {
    const int64_t slot[2] = {p->first_halo_slot + i, p->first_halo_slot + halo->count + i};
    mixers += connect_face(p, halo->side[i], &solver->media[halo->label_beyond[i]], slot) == TW_FACE_MIXED;
  }
  return mixers ? list_mixers(p, mixers) : TW_OK;
}

tw_status tw_pack_elements(tw_solver *solver) {
  tw_backend *backend = solver->backend;
  packing p = {.solver = solver, .faces = solver->mesh->dimension + 1, .layout = solver->engine.kernels.layout};
  const size_t slot_bytes = (size_t)p.layout.slot_words * p.layout.real_bytes, places = solver->blocks * p.layout.lanes;
  TW_TRY(tw_halo_create(&solver->pool, backend, solver->mesh, slot_bytes, &solver->halo));
  p.first_halo_slot = (int64_t)places * p.faces;
  const int64_t slots = p.first_halo_slot + 2 * solver->halo.count;
  if (slots > UINT32_MAX)
    return TW_FAIL(solver->context, TW_NO_MEMORY, "%s: one rank cannot hold %zu elements; use more ranks",
                   solver->mesh->name, places);

  const size_t geometry_bytes = places * TW_GEOMETRY_ROWS(p.faces - 1) * p.layout.real_bytes;
  const size_t table_bytes = places * p.faces * sizeof(uint32_t);
  TW_TRY(tw_draft_allocate(backend, geometry_bytes, &p.geometry));
  for (int parity = 0; parity < 2; parity++) TW_TRY(tw_draft_allocate(backend, table_bytes, &p.slots[parity]));
  TW_TRY(fill_tables(&p));
  TW_TRY(tw_draft_publish(backend, &p.geometry, geometry_bytes));
  solver->arrays.geometry = p.geometry.kernel;
  for (int parity = 0; parity < 2; parity++) {
    TW_TRY(tw_draft_publish(backend, &p.slots[parity], table_bytes));
    solver->slots[parity] = p.slots[parity].kernel;
  }
  TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, slots * slot_bytes, &solver->arrays.mailboxes));
  solver->halo.stretches = (char *)solver->arrays.mailboxes + p.first_halo_slot * slot_bytes;
  return TW_OK;
}
