/* NumPy's .npy files, versions 1 to 3, that hold a 2D array of float32 or float64. */
#ifndef TW_RELAX_NPY_H
#define TW_RELAX_NPY_H

#include "base/file.h"
#include "relax/view.h"

typedef struct {
  tw_view view;
  void *mapping;
  size_t bytes;
} tw_npy;

/* Maps the file, so that each rank reads only its own rows. Close it whether this succeeds or not. */
tw_status tw_npy_open(tw_context *context, const char *path, tw_npy *npy);
void tw_npy_close(tw_npy *npy);

/* For an array of the view's shape and precision, by rows and in the host's byte order. */
void tw_npy_write_header(tw_file *file, const tw_view *view);

#endif
