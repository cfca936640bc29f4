#include "solver/saved.h"

#include "basis/bernstein.h"
#include "solver/face_list.h"
#include "solver/fields.h"

#include <string.h>

typedef enum { COUNT, SAVE, RESTORE } direction;

static void move_rows(const tw_solver *solver, direction way, int lanes, void *array, int64_t index, int fields,
                      int count, double *values) {
  if (way == SAVE) tw_get_rows(solver, lanes, array, index, fields, count, values);
  if (way == RESTORE) tw_put_rows(solver, lanes, array, index, fields, count, values);
}

/* Returns how many numbers the element's walls remember. */
static int64_t move_walls(const tw_solver *solver, direction way, int64_t element, double *values) {
  const int dimension = solver->mesh->dimension, count = tw_coefficient_count(dimension - 1, solver->problem->order);
  int64_t moved = 0;
  for (int64_t side = 4 * element; side <= 4 * element + dimension; side++) {
    const int64_t start = tw_find_key(solver->remembering, solver->remembering_count, (uint64_t)side);
    if (start < 0) continue;
    const tw_side s = tw_meet_side(solver, side);
    for (int64_t i = 0; i < tw_wall_variables(&s); i++)
      for (int tangent = 3 - dimension; tangent < 2; tangent++, moved += count)
        move_rows(solver, way, 1, solver->wall_memory.host,
                  start + i * tw_layout_of(solver)->slot_words + tw_word_of(solver, tangent, 0), 1, count,
                  way == COUNT ? NULL : values + moved);
  }
  return moved;
}

/* `index` is that of the element's first number in `array`. */
static void move_element(const tw_solver *solver, direction way, int64_t element, void *array, int64_t index,
                         double *state, double *extra) {
  const tw_cohort *cohort = &solver->cohorts[solver->cohort_of[element]];
  const int fields = solver->plan.stored_fields, count = solver->plan.coefficients;
  const int rest = cohort->arrays.rows.rest;
  move_rows(solver, way, cohort->lanes, array, index, fields, count, state);
  if (!extra) return;
  move_rows(solver, way, cohort->lanes, array, index + (int64_t)fields * count * cohort->lanes, 1, rest, extra);
  if (solver->remembering_count) move_walls(solver, way, element, extra + rest);
}

int64_t tw_solver_extra_size(const tw_solver *solver, int64_t element) {
  if (solver->cohort_of[element] == TW_INERT) return 0;
  return solver->cohorts[solver->cohort_of[element]].arrays.rows.rest +
         (solver->remembering_count ? move_walls(solver, COUNT, element, NULL) : 0);
}

tw_status tw_download_wall_memory(tw_solver *solver) {
  if (!solver->wall_words || solver->wall_memory_step == solver->step) return TW_OK;
  solver->wall_memory_step = solver->step;
  return tw_mirror_download(solver->backend, &solver->wall_memory,
                            solver->wall_words * tw_layout_of(solver)->real_bytes);
}

void tw_save_element(const tw_solver *solver, int64_t element, void *out, int64_t word, double *state, double *extra) {
  if (solver->cohort_of[element] == TW_INERT) {
    memset(state, 0, sizeof *state * solver->plan.stored_fields * solver->plan.coefficients);
    return;
  }
  const tw_cohort *cohort = &solver->cohorts[solver->cohort_of[element]];
  const tw_rows *rows = &cohort->arrays.rows;
  move_element(solver, SAVE, element, out, word + (int64_t)(rows->out - rows->state) * cohort->lanes, state, extra);
}

void tw_solver_restore(tw_solver *solver, int64_t element, const double *state, const double *extra) {
  if (solver->cohort_of[element] == TW_INERT) return;
  const tw_cohort *cohort = &solver->cohorts[solver->cohort_of[element]];
  move_element(solver, RESTORE, element, cohort->state.host,
               tw_first_index(cohort, solver->place_of[element], cohort->arrays.rows.state), (double *)state,
               (double *)extra);
}
