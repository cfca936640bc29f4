#include "base/picture.h"

#include <math.h>
#include <png.h>

enum { STOPS = 5 };

static const uint32_t stops[][STOPS] = {[TW_SIGNED_SHADES] = {0x1c3f94, 0x7fb2e0, 0xfafafa, 0xf2a46b, 0x9c1c1c},
                                        [TW_RISING_SHADES] = {0x000000, 0x4b1478, 0xc03c64, 0xfaa03c, 0xffffdc}};

void tw_fill_shades(tw_picture *picture, tw_shading shading) {
  for (int shade = 0; shade < TW_SHADES; shade++) {
    const double place = (shade + 0.5) / TW_SHADES * (STOPS - 1), part = place - floor(place);
    const uint32_t *stop = stops[shading] + (int)place;
    for (int which = 0; which < 3; which++)
      picture->palette[shade][which] =
          (uint8_t)((1 - part) * tw_colour_channel(stop[0], which) + part * tw_colour_channel(stop[1], which));
  }
}

tw_status tw_picture_encode(tw_pool *pool, const tw_picture *picture, uint8_t **bytes, size_t *count) {
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = (png_uint_32)picture->width,
                   .height = (png_uint_32)picture->height,
                   .format = PNG_FORMAT_RGB_COLORMAP,
                   .flags = PNG_IMAGE_FLAG_FAST,
                   .colormap_entries = TW_PALETTE_COLOURS};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  TW_NEW(pool, *bytes, (int64_t)size);
  if (!png_image_write_to_memory(&png, *bytes, &size, false, picture->indices, 0, picture->palette))
    return TW_FAIL(pool->context, TW_NO_MEMORY, "cannot make a picture: %s", png.message);
  *count = size;
  return TW_OK;
}
