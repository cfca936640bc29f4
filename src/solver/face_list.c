#include "solver/face_list.h"

#include "basis/bernstein.h"
#include "solver/shape.h"

#include <string.h>

tw_status tw_extend_tables(tw_face_tables *tables, int64_t count, int64_t *start) {
  TW_RESERVE(&tables->pool, tables->numbers, tables->capacity, tables->count + count + 1);
  memset(tables->numbers + tables->count, 0, count * sizeof *tables->numbers);
  *start = tables->count;
  tables->count += count;
  return TW_OK;
}

/* Makes a drive of electric E + magnetic n x H, from a side's impressed fields. */
static tw_status make_drive(tw_face_tables *tables, const tw_driven_face *given, double electric, double magnetic,
                            tw_face_drive *drive) {
  const tw_solver *solver = tables->solver;
  const int dimension = solver->mesh->dimension, words = tw_layout_of(solver)->slot_words;
  const ptrdiff_t count = tw_coefficient_count(dimension - 1, solver->problem->order);
  *drive = (tw_face_drive){given->first_signal, given->signal_count, 0};
  TW_TRY(tw_extend_tables(tables, (int64_t)drive->count * words, &drive->shapes));
  double edges[3][3];
  tw_scaled_edges(solver, given->side / 4, edges);
  const tw_face_frame frame = tw_frame_of_face(dimension, (int)(given->side % 4), edges);
  const double along = 1 / (solver->field_scale * solver->length_scale);
  const double scale[2] = {along, dimension == 3 ? along : 1 / solver->field_scale};
  const bool dual = tw_is_dual(solver->problem, solver->mesh);
  for (ptrdiff_t i = 0; i < drive->count * count; i++) {
    const double *fields = given->fields + i / count * TW_TANGENTIAL_FIELDS * count + i % count;
    double e[2], h[2], turned[2];
    for (int t = 0; t < 2; t++) {
      e[t] = scale[t] * fields[(dual ? 2 + t : t) * count];
      h[t] = scale[t] * (dual ? -fields[t * count] : fields[(2 + t) * count]);
    }
    tw_normal_cross(frame, h, turned);
    for (int t = 3 - dimension; t < 2; t++)
      tables->numbers[drive->shapes + i / count * words + tw_word_of(solver, t, (int)(i % count))] =
          electric * e[t] + magnetic * turned[t];
  }
  return TW_OK;
}

/* Sets the drive of the wave that arrives at side i of a mixer. A film acts on the leaving waves less the impressed
 * ones, which are E - Z n x H here and E + Z n x H beyond. */
static tw_status drive_mixer(tw_face_tables *tables, const tw_side *s, int i, tw_face *face) {
  if (!s->drive) return TW_OK;
  const double z = s->own->impedance, z_beyond = s->beyond->impedance;
  const double reflected = face->weight[1 - i][i], passed = face->weight[1 - i][1 - i];
  if (s->kind == TW_FACE_OPEN) return make_drive(tables, s->drive, 1, z_beyond, &face->drive[1 - i]);
  return make_drive(tables, s->drive, 1 - reflected - passed, z * (1 + reflected) - z_beyond * passed,
                    &face->drive[1 - i]);
}

static tw_status describe_mixer(tw_face_tables *tables, const tw_side *s, tw_face *face) {
  face->weight[0][0] = face->weight[1][1] = 1;
  if (s->kind == TW_FACE_MIXED)
    tw_face_weights(&s->wall, (double[]){s->own->impedance, s->beyond->impedance}, face->weight);
  TW_TRY(drive_mixer(tables, s, 0, face));
  if (s->other < 0) return TW_OK;
  const tw_side other = tw_meet_side(tables->solver, s->other);
  return drive_mixer(tables, &other, 1, face);
}

static tw_status describe_face(tw_face_tables *tables, int64_t side, tw_face *face) {
  tw_solver *solver = tables->solver;
  const tw_side s = tw_meet_side(solver, side);
  int64_t slot[3];
  tw_find_slots(solver, side, &s, slot);
  *face = (tw_face){{{slot[0], slot[1]}, {slot[1], slot[0]}}, solver->level_of[side / 4], .matrix = -1};
  if (!s.loaded) return describe_mixer(tables, &s, face);
  TW_TRY(tw_describe_load(tables, side, &s, face));
  face->memory = solver->wall_words;
  solver->wall_words += (int64_t)2 * face->variables * tw_layout_of(solver)->slot_words;
  if (face->variables) solver->remembering[solver->remembering_count++] = (tw_keyed){(uint64_t)side, face->memory};
  if (!s.drive) return TW_OK;
  if (s.wall.kind != TW_ABSORBING || face->matrix >= 0) /* else nothing is reflected */
    TW_TRY(make_drive(tables, s.drive, 1, -s.own->impedance, &face->drive[0]));
  return make_drive(tables, s.drive, 1, s.own->impedance, &face->drive[1]);
}

/* Of two sides on this rank, one stands for the face. */
static bool is_listed(const tw_solver *solver, int64_t side) {
  const tw_side s = tw_meet_side(solver, side);
  if (s.kind == TW_FACE_CLOSED) return s.loaded;
  if (s.kind == TW_FACE_MIXED) return s.other < side;
  return s.drive && (s.other < side || !tw_meet_side(solver, s.other).drive);
}

static bool has_listed_faces(const tw_solver *solver) {
  return solver->physics.drive.face_count || solver->mesh->node || tw_has_walls_from(solver, TW_RESISTIVE);
}

static tw_status publish_tables(const tw_face_tables *tables) {
  tw_solver *solver = tables->solver;
  const int real_bytes = tw_layout_of(solver)->real_bytes;
  tw_mirror numbers;
  TW_TRY(tw_draft_allocate(solver->backend, tables->count * real_bytes, &numbers));
  for (int64_t i = 0; i < tables->count; i++) tw_put_real(numbers.host, real_bytes, i, tables->numbers[i]);
  TW_TRY(tw_draft_publish(solver->backend, &numbers, tables->count * real_bytes));
  TW_TRY(tw_mirror_allocate(solver->backend, solver->wall_words * real_bytes, &solver->wall_memory));
  solver->arrays.faces.tables = numbers.kernel;
  solver->arrays.faces.memory = solver->wall_memory.kernel;
  return tw_sort(solver->context, solver->remembering, solver->remembering_count);
}

static tw_status list_faces(tw_face_tables *tables) {
  tw_solver *solver = tables->solver;
  tw_keyed *sides = NULL;
  int64_t count = 0, capacity = 0;
  for (int64_t place = 0; place < solver->places; place++)
    for (int face = 0; solver->element_at[place] >= 0 && face <= solver->mesh->dimension; face++) {
      const int64_t side = 4 * solver->element_at[place] + face;
      if (!is_listed(solver, side)) continue;
      TW_RESERVE(&tables->pool, sides, capacity, count + 1);
      sides[count++] = (tw_keyed){solver->level_of[side / 4], side};
    }
  if (!count) return TW_OK;
  TW_TRY(tw_sort(solver->context, sides, count));
  tw_mirror list;
  TW_TRY(tw_draft_allocate(solver->backend, count * sizeof(tw_face), &list));
  TW_NEW(&solver->pool, solver->remembering, count);
  for (int64_t i = 0; i < count; i++) {
    TW_TRY(describe_face(tables, sides[i].value, (tw_face *)list.host + i));
    for (uint64_t level = sides[i].key; level < TW_MAX_LEVELS; level++) solver->faces_due[level]++;
  }
  solver->arrays.faces.list = list.kernel;
  TW_TRY(tw_draft_publish(solver->backend, &list, count * sizeof(tw_face)));
  return publish_tables(tables);
}

tw_status tw_list_faces(tw_solver *solver) {
  if (!has_listed_faces(solver)) return TW_OK;
  tw_face_tables tables = {.solver = solver, .pool = {.context = solver->context}};
  const tw_status status = list_faces(&tables);
  tw_pool_free(&tables.pool);
  return status;
}
