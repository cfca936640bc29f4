/* Writing one element's geometry. */
#ifndef TW_SOLVER_PACK_H
#define TW_SOLVER_PACK_H

#include "solver/state.h"

typedef struct {
  const tw_solver *solver;
  const tw_cohort *cohort;
  void *geometry; /* the cohort's, on the host */
  int64_t element, first_index;
} tw_packing;

static inline void tw_put_row(const tw_packing *p, int row, double value) {
  tw_put_real(p->geometry, tw_layout_of(p->solver)->real_bytes, p->first_index + (int64_t)row * p->cohort->lanes,
              value);
}

/* The rows after the faces', but for the currents. */
void tw_pack_general(const tw_packing *p);
/* `current` is the element's part of the drive's. */
void tw_pack_currents(const tw_packing *p, const double *current);

#endif
