/* What an element meets at one of its faces. A side is 4 * element + face. */
#ifndef TW_SOLVER_SIDES_H
#define TW_SOLVER_SIDES_H

#include "solver/state.h"

typedef struct {
  tw_face_kind kind;
  bool loaded; /* a closed face on which the face pass makes the arriving wave */
  tw_wall wall;
  tw_wall_stretch stretch;       /* of a conducting wall in the PML */
  const tw_medium *own, *beyond; /* the latter is NULL without a neighbour that has fields */
  int64_t other;                 /* that neighbour's side, if it is on this rank; else -1 */
  int64_t halo;                  /* the side's index in the halo, or -1 */
  const tw_driven_face *drive;   /* or NULL */
} tw_side;

/* The element must have fields. */
tw_side tw_meet_side(const tw_solver *solver, int64_t side);
static inline bool tw_is_stretched(const tw_side *side) { return side->stretch.along != side->stretch.across; }
/* Of a conducting wall: those of its impedance, and then one for a stretch. */
static inline int tw_wall_variables(const tw_side *side) { return side->wall.impedance.count + tw_is_stretched(side); }
/* Whether any wall is of this kind or a later one. A good conductor's surface is of the last. */
bool tw_has_walls_from(const tw_solver *solver, tw_wall_kind kind);
/* Of the neighbour, on a face that is not closed. */
int tw_level_beyond(const tw_solver *solver, const tw_side *side);
/* Far cheaper than meeting the side, and false for most. */
bool tw_level_may_differ(const tw_solver *solver, int64_t side);
/* For a loop over places, which takes the mesh's elements in no order: fetches what a later turn will read. */
void tw_prefetch_place(const tw_solver *solver, int64_t place);
tw_status tw_index_driven_sides(tw_solver *solver);

#endif
