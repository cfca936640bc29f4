#include "solver/sides.h"

tw_status tw_index_driven_sides(tw_solver *solver) {
  const tw_drive *drive = &solver->physics.drive;
  TW_NEW(&solver->pool, solver->driven_sides, drive->face_count);
  TW_NEW(&solver->pool, solver->has_driven_side, solver->mesh->element_count);
  for (int64_t i = 0; i < drive->face_count; i++) {
    solver->driven_sides[i] = (tw_keyed){(uint64_t)drive->faces[i].side, i};
    solver->has_driven_side[drive->faces[i].side / 4] = true;
  }
  return tw_sort(solver->context, solver->driven_sides, drive->face_count);
}

static const tw_driven_face *drive_at(const tw_solver *solver, int64_t side) {
  const tw_drive *drive = &solver->physics.drive;
  if (!drive->face_count || !solver->has_driven_side[side / 4]) return NULL;
  const int64_t index = tw_find_key(solver->driven_sides, drive->face_count, (uint64_t)side);
  return index < 0 ? NULL : &drive->faces[index];
}

/* A curved face needs its true metric unless it is a perfect conductor, electric or magnetic. */
static bool needs_load(const tw_solver *solver, int64_t side, const tw_side *s) {
  if (s->wall.kind == TW_PEC || s->wall.kind == TW_PMC) return false;
  return s->wall.kind == TW_CONDUCTING || s->drive || tw_face_is_curved(solver->mesh, side / 4, (int)(side % 4));
}

tw_side tw_meet_side(const tw_solver *solver, int64_t side) {
  const tw_mesh *mesh = solver->mesh;
  const tw_physics *physics = &solver->physics;
  const int64_t element = side / 4;
  const int face = (int)(side % 4);
  tw_side s = {.wall = physics->walls[mesh->face_label[element][face]],
               .own = tw_medium_of(solver, element),
               .other = -1,
               .halo = -1,
               .drive = drive_at(solver, side)};
  if (tw_is_halo_face(mesh, element, face)) {
    s.halo = tw_find_key(solver->halo.by_side, solver->halo.count, (uint64_t)side);
    s.beyond = &physics->media[solver->halo.label_beyond[s.halo]];
  } else if (mesh->neighbour[element][face] != TW_NO_NEIGHBOUR) {
    s.other = tw_local_side(mesh, element, face);
    s.beyond = tw_medium_of(solver, s.other / 4);
  } else if (!s.wall.given && tw_in_pml(&physics->pml, mesh, element) &&
             tw_is_behind_pml(&physics->pml, mesh, element, face)) {
    s.wall.kind = TW_ABSORBING;
  }
  if (s.beyond && s.beyond->conductor) {
    if (!s.wall.given) s.wall = (tw_wall){true, s.wall.dual, TW_CONDUCTING, .impedance = s.beyond->surface};
    s.beyond = NULL;
    s.other = -1;
  }
  if (s.wall.kind == TW_CONDUCTING && tw_in_pml(&physics->pml, mesh, element))
    s.stretch = tw_stretch_of_wall(&physics->pml, mesh, element, face, solver->pml_rates[element], s.wall.dual);
  s.kind = tw_kind_of_face(&s.wall, s.beyond);
  s.loaded = s.kind == TW_FACE_CLOSED && needs_load(solver, side, &s);
  return s;
}

bool tw_has_walls_from(const tw_solver *solver, tw_wall_kind kind) {
  const tw_mesh *mesh = solver->mesh;
  bool any = false;
  for (int label = 0; label < mesh->regions.label_count; label++) any |= solver->physics.media[label].conductor;
  for (int label = 0; label < mesh->face_groups.label_count; label++) any |= solver->physics.walls[label].kind >= kind;
  return any;
}

int tw_level_beyond(const tw_solver *solver, const tw_side *side) {
  return side->halo < 0 ? solver->level_of[side->other / 4] : solver->halo.level_beyond[side->halo];
}

bool tw_level_may_differ(const tw_solver *solver, int64_t side) {
  const tw_mesh *mesh = solver->mesh;
  const int64_t element = side / 4;
  const int face = (int)(side % 4);
  if (mesh->neighbour[element][face] == TW_NO_NEIGHBOUR) return false;
  return tw_is_halo_face(mesh, element, face) ||
         solver->level_of[tw_local_side(mesh, element, face) / 4] != solver->level_of[element];
}

static int64_t element_near(const tw_solver *solver, int64_t place) {
  return place < solver->places ? solver->element_at[place] : -1;
}

/* An element's rows come first, and some turns later what they point to. */
void tw_prefetch_place(const tw_solver *solver, int64_t place) {
  const tw_mesh *mesh = solver->mesh;
  const int64_t far = element_near(solver, place + 12), near = element_near(solver, place + 4);
  if (far < 0 || near < 0) return;
  __builtin_prefetch(&mesh->region_label[far]);
  __builtin_prefetch(&solver->place_of[far]);
  __builtin_prefetch(&solver->cohort_of[far]);
  for (int i = 0; i < 4; i += 3) { /* a row may lie in two cache lines */
    __builtin_prefetch(&mesh->corner[far][i]);
    __builtin_prefetch(&mesh->neighbour[far][i]);
    __builtin_prefetch(&mesh->face_label[far][i]);
  }
  for (int i = 0; i <= mesh->dimension; i++) {
    __builtin_prefetch(mesh->position[mesh->corner[near][i]]);
    if (mesh->neighbour[near][i] == TW_NO_NEIGHBOUR || tw_is_halo_face(mesh, near, i)) continue;
    const int64_t beyond = tw_local_side(mesh, near, i) / 4;
    __builtin_prefetch(&mesh->region_label[beyond]);
    __builtin_prefetch(&solver->place_of[beyond]);
  }
}
