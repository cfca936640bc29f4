/* Multigrid V-cycles, on any back end and ranks. */
#ifndef TW_RELAX_MULTIGRID_H
#define TW_RELAX_MULTIGRID_H

#include "relax/operator.h"
#include "relax/slab.h"

/* For A u = f. Cycles swap u with the spare array. */
typedef struct {
  tw_slab *slab;
  tw_table table; /* in kernel memory */
  tw_shift shift;
  void *u, *f, *spare;
} tw_level;

enum { TW_MOST_LEVELS = 64 };

typedef struct {
  const tw_step_kernel *kernel;
  int smoothings; /* before and after each correction */
  int count;
  tw_level levels[TW_MOST_LEVELS]; /* from the finest, whose slab and arrays the caller supplies */
  tw_slab coarse_slabs[TW_MOST_LEVELS];
  /* Every rank has the small levels whole. The f of the first lies in an array whose halo spans the grid. */
  const tw_level *first_whole;
  tw_slab gathering;
  void *gathered;
} tw_multigrid;

/* The back end of `slab` owns the memory. The multigrid starts as zeros; close it before the back end, whether this
 * succeeds or not. Collective, unless the slab is whole. */
tw_status tw_multigrid_open(tw_slab *slab, const tw_operator *finest, int smoothings, tw_multigrid *multigrid);
void tw_multigrid_close(tw_multigrid *multigrid);

/* A launch over this rank's inner cells of a level. Any array may be NULL if the step does without it. */
tw_step_launch tw_level_launch(const tw_level *level, void *to, void *u, void *f);
/* Runs a step within a level. The halo of u is filled first if the step reads it. */
tw_status tw_level_step(const tw_multigrid *multigrid, const tw_level *level, tw_step_kind kind, void *to, void *u);

/* With the residual of a level's u in its spare array, adds to u what one cycle of the coarser levels finds. */
tw_status tw_multigrid_correct(tw_multigrid *multigrid, int level);
/* Sets a level's u to one cycle's answer to A u = f. That is linear in f, symmetric and positive. */
tw_status tw_multigrid_cycle(tw_multigrid *multigrid, int level);

#endif
