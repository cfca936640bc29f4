/* Where waves wait between passes. A pass reads the arriving wave in a slot, and writes the leaving one in its place.
 *
 * Two sides of one level swap their two slots after each pass. Between levels there are three: the coarse side always
 * has the middle one for the first half of its step, and the others in turn for the second; the fine side goes back and
 * forth over all three, and so meets each half when it needs it. */
#ifndef TW_SOLVER_SLOTS_H
#define TW_SOLVER_SLOTS_H

/* A side's level, against its neighbour's. */
typedef enum { TW_SAME_LEVEL, TW_FINER, TW_COARSER, TW_ROLES } tw_role;

static inline tw_role tw_role_of(int level, int beyond) {
  return level == beyond ? TW_SAME_LEVEL : level < beyond ? TW_FINER : TW_COARSER;
}

enum { TW_MIDDLE_SLOT = 2 };

/* Slot 0 is the one that the side begins with, and 1 the one that its neighbour does. */
static inline int tw_slot_in_phase(tw_role role, int phase) {
  return role != TW_FINER ? phase % 2 : phase % 2 ? TW_MIDDLE_SLOT : phase / 2 % 2;
}

#endif
