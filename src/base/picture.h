/* Pictures with a palette, as PNG. */
#ifndef TW_BASE_PICTURE_H
#define TW_BASE_PICTURE_H

#include "base/pool.h"

/* The palette starts with the shades of a colour scale. */
enum { TW_PALETTE_COLOURS = 256, TW_SHADES = 240 };

typedef struct {
  int64_t width, height;
  uint8_t *indices;
  uint8_t palette[TW_PALETTE_COLOURS][3];
} tw_picture;

/* From blue through white to red, or from black through red to white. */
typedef enum { TW_SIGNED_SHADES, TW_RISING_SHADES } tw_shading;
void tw_fill_shades(tw_picture *picture, tw_shading shading);

/* Red, green or blue, of 0xrrggbb. */
static inline uint8_t tw_colour_channel(uint32_t colour, int which) { return colour >> (16 - 8 * which) & 0xff; }

/* The pool owns *bytes. */
tw_status tw_picture_encode(tw_pool *pool, const tw_picture *picture, uint8_t **bytes, size_t *count);

#endif
