#include "line/draw.h"

#include "base/file.h"
#include "base/picture.h"

#include <math.h>
#include <stdlib.h>

/* The palette holds the shades, and then the conductors by kind. */
enum { BANDS = 20 };

/* Every other one of a signed scale's BANDS is darker, so that their edges are equipotentials. */
static void fill_palette(tw_picture *picture, tw_shading shading) {
  tw_fill_shades(picture, shading);
  for (int which = 0; which < 3; which++) {
    for (int shade = 0; shading == TW_SIGNED_SHADES && shade < TW_SHADES; shade++)
      if (abs(2 * shade + 1 - TW_SHADES) * BANDS / (2 * TW_SHADES) % 2)
        picture->palette[shade][which] = (uint8_t)(picture->palette[shade][which] * 0.9);
    for (tw_pixel_kind kind = TW_GROUND; kind < TW_OUTSIDE; kind++)
      picture->palette[TW_SHADES + kind][which] = tw_colour_channel(tw_conductor_colours[kind], which);
  }
}

/* Shades each dielectric's cell by its level, from 0 to 1, which is offset + scale * value. */
static void shade_cells(const tw_section *section, const double *values, double offset, double scale,
                        tw_picture *picture) {
  for (int64_t y = 0; y < picture->height; y++)
    for (int64_t x = 0; x < picture->width; x++) {
      const int64_t cell = (y + 1) * section->columns + x + 1;
      const int shade = (int)(TW_SHADES * (offset + scale * values[cell]));
      picture->indices[y * picture->width + x] = section->kinds[cell] != TW_DIELECTRIC
                                                     ? TW_SHADES + section->kinds[cell]
                                                 : shade < 0         ? 0
                                                 : shade < TW_SHADES ? shade
                                                                     : TW_SHADES - 1;
    }
}

/* From the fluxes through two opposite faces, which stay right next to another dielectric. */
static double field_along(const tw_section *section, const double *potential, int64_t cell, int64_t step) {
  const double out = tw_section_coupling(section, cell, step, false) * (potential[cell] - potential[cell + step]);
  const double in = tw_section_coupling(section, cell, -step, false) * (potential[cell - step] - potential[cell]);
  return (in + out) / (2 * section->epsilon[cell]);
}

/* Sets the square root of the field's strength, in which weak fields still show, and gives the greatest. */
static double find_field(const tw_section *section, const double *potential, double *roots) {
  double greatest = 0;
  for (int64_t cell = 0; cell < section->rows * section->columns; cell++) {
    if (section->kinds[cell] != TW_DIELECTRIC) continue;
    const double x = field_along(section, potential, cell, 1),
                 y = field_along(section, potential, cell, section->columns);
    roots[cell] = sqrtf(sqrtf((float)(x * x + y * y)));
    if (roots[cell] > greatest) greatest = roots[cell];
  }
  return greatest;
}

static tw_status write_picture(tw_pool *pool, const tw_picture *picture, const char *quantity, const tw_line_mode *mode,
                               const char *folder) {
  const char *name = tw_pool_printf(pool, "%s%s%s.png", quantity, mode->name ? "_" : "", mode->name ? mode->name : "");
  if (!name) return TW_NO_MEMORY;
  uint8_t *bytes;
  size_t count;
  tw_file file;
  TW_TRY(tw_picture_encode(pool, picture, &bytes, &count));
  TW_TRY(tw_file_open(pool->context, folder, name, &file));
  tw_file_write(&file, bytes, count);
  tw_pool_release(pool, bytes);
  return tw_file_commit(&file);
}

tw_status tw_line_draw(tw_pool *pool, const tw_section *section, const tw_line_mode *mode, const char *folder) {
  tw_picture picture = {.width = section->columns - 2, .height = section->rows - 2};
  TW_NEW(pool, picture.indices, picture.width * picture.height);
  fill_palette(&picture, TW_SIGNED_SHADES);
  shade_cells(section, mode->potential, 0.5, 0.5, &picture);
  TW_TRY(write_picture(pool, &picture, "potential", mode, folder));

  double *roots;
  TW_NEW(pool, roots, section->rows * section->columns);
  const double greatest = find_field(section, mode->potential, roots);
  fill_palette(&picture, TW_RISING_SHADES);
  shade_cells(section, roots, 0, greatest > 0 ? 1 / greatest : 0, &picture);
  return write_picture(pool, &picture, "field", mode, folder);
}
