/* Reading BMP and PNG files. */
#ifndef TW_LINE_IMAGE_H
#define TW_LINE_IMAGE_H

#include "base/pool.h"

/* Fails unless the size is one that tetwave takes. `name` starts the message. */
tw_status tw_image_check_size(tw_context *context, const char *name, int64_t width, int64_t height);

/* Refuses a pixel that is not opaque. The pool owns the pixels. */
tw_status tw_image_read(tw_pool *pool, const char *path, tw_image *image);

#endif
