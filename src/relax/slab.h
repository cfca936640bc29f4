/* A grid's rows, split among the ranks. Each rank's arrays also hold a halo of rows on either side of its own. A rank
 * may have fewer rows than a halo, or none. */
#ifndef TW_RELAX_SLAB_H
#define TW_RELAX_SLAB_H

#include "backend/backend.h"
#include "base/comm.h"
#include "relax/launch.h"

typedef struct {
  /* Set these, then call tw_slab_open. */
  tw_backend *backend;
  int64_t rows, columns;
  int real_bytes, halo;
  bool whole;            /* every rank has all the rows */
  const int64_t *starts; /* each rank's first row, then `rows`; NULL for equal parts */

  int64_t first, end; /* this rank's rows */
  int64_t top, pitch; /* as in launch.h */
  tw_exchange *exchange;
  char *staging; /* the rows sent up and down, then those received from above and below */
} tw_slab;

/* The back end owns the slab's memory. Close the slab before it, whether this succeeds or not. Collective. */
tw_status tw_slab_open(tw_slab *slab);
void tw_slab_close(tw_slab *slab);

int tw_slab_ranks(const tw_slab *slab);
size_t tw_slab_bytes(const tw_slab *slab, int64_t rows);
size_t tw_slab_array_bytes(const tw_slab *slab);
/* A zeroed array in kernel memory. */
tw_status tw_slab_allocate(const tw_slab *slab, void **array);
void *tw_slab_row(const tw_slab *slab, void *array, int64_t row);

/* These fill the halo from the ranks that own its rows. Between the first two, launch only kernels that leave the array
 * alone and do without its halo; on a GPU they run meanwhile. */
tw_status tw_halo_rows_begin(tw_slab *slab, void *array);
tw_status tw_halo_rows_end(tw_slab *slab, void *array);
tw_status tw_halo_rows_fill(tw_slab *slab, void *array);

#endif
