/* A grid as its owner keeps it, and the way from there to a back end and back. */
#ifndef TW_RELAX_VIEW_H
#define TW_RELAX_VIEW_H

#include "relax/slab.h"

typedef struct {
  const char *name; /* for messages */
  const char *cells;
  int64_t rows, columns;
  int64_t row_stride, column_stride; /* in bytes */
  int real_bytes;
  bool swapped; /* its byte order is not the host's */
} tw_view;

/* "float32" or "float64" */
const char *tw_real_name(int real_bytes);

/* Copies this rank's rows into an array of the slab, and finds the largest magnitude of the whole grid. Refuses NaN and
 * infinity. Collective. */
tw_status tw_view_load(const tw_view *view, const tw_slab *slab, void *array, double *largest);

/* Takes the next rows of the result, without gaps. */
typedef tw_status tw_rows_callback(void *user, const void *cells, size_t bytes);
/* Hands every rank all the rows of an array, in order and in the view's precision. Collective. */
tw_status tw_view_unload(const tw_view *view, const tw_slab *slab, void *array, tw_rows_callback *take, void *user);

/* The failure of a grid whose sums have left the range of its precision. */
tw_status tw_view_overflow(tw_context *context, const tw_view *view);

#endif
