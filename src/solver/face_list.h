/* The faces of the face pass, and their tables. */
#ifndef TW_SOLVER_FACE_LIST_H
#define TW_SOLVER_FACE_LIST_H

#include "solver/sides.h"

/* The tables while they are made. */
typedef struct {
  tw_solver *solver;
  tw_pool pool;
  double *numbers;
  int64_t count, capacity;
  tw_points face_points; /* of faces with a matrix, made when the first is met */
  double *projection;
  tw_node_shapes *shapes[4];
  struct tw_known_filter *known;
} tw_face_tables;

/* Adds zeros, and says where they start. */
tw_status tw_extend_tables(tw_face_tables *tables, int64_t count, int64_t *start);
/* Sets a load's sign, weights, filter and matrix. */
tw_status tw_describe_load(tw_face_tables *tables, int64_t side, const tw_side *s, tw_face *face);
/* The word of a slot that holds a coefficient of the component along a or b. A triangle's waves have only b. */
static inline int tw_word_of(const tw_solver *solver, int tangent, int coefficient) {
  return (tangent - (3 - solver->mesh->dimension)) * tw_layout_of(solver)->wave_words + coefficient;
}

/* A side's slots, as slots.h counts them, but for a middle one on this rank. */
void tw_find_slots(const tw_solver *solver, int64_t side, const tw_side *s, int64_t slot[3]);
tw_status tw_list_faces(tw_solver *solver);

#endif
