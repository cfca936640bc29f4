#include "line/draw.h"

#include "line/image.h"

#include <math.h>
#include <stdlib.h>

/* The palette holds the shades, and then the conductors by kind. */
enum { SHADES = 240, STOPS = 5, BANDS = 20 };

static const uint32_t potential_stops[STOPS] = {0x1c3f94, 0x7fb2e0, 0xfafafa, 0xf2a46b, 0x9c1c1c};
static const uint32_t field_stops[STOPS] = {0x000000, 0x4b1478, 0xc03c64, 0xfaa03c, 0xffffdc};

static double channel(uint32_t colour, int which) { return colour >> (16 - 8 * which) & 0xff; }

/* With `banded`, every other one of the BANDS is darker, so that their edges are equipotentials. */
static void fill_palette(tw_picture *picture, const uint32_t stops[STOPS], bool banded) {
  for (int which = 0; which < 3; which++) {
    for (int shade = 0; shade < SHADES; shade++) {
      const double place = (shade + 0.5) / SHADES * (STOPS - 1), part = place - floor(place);
      const double blend =
          (1 - part) * channel(stops[(int)place], which) + part * channel(stops[(int)place + 1], which);
      picture->palette[shade][which] =
          (uint8_t)(blend * (banded && abs(2 * shade + 1 - SHADES) * BANDS / (2 * SHADES) % 2 ? 0.9 : 1));
    }
    for (tw_pixel_kind kind = TW_GROUND; kind < TW_OUTSIDE; kind++)
      picture->palette[SHADES + kind][which] = (uint8_t)channel(tw_conductor_colours[kind], which);
  }
}

/* Shades each dielectric's cell by its level, from 0 to 1, which is offset + scale * value. */
static void shade_cells(const tw_section *section, const double *values, double offset, double scale,
                        tw_picture *picture) {
  for (int64_t y = 0; y < picture->height; y++)
    for (int64_t x = 0; x < picture->width; x++) {
      const int64_t cell = (y + 1) * section->columns + x + 1;
      const int shade = (int)(SHADES * (offset + scale * values[cell]));
      picture->indices[y * picture->width + x] = section->kinds[cell] != TW_DIELECTRIC ? SHADES + section->kinds[cell]
                                                 : shade < 0                           ? 0
                                                 : shade < SHADES                      ? shade
                                                                                       : SHADES - 1;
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
  return name ? tw_picture_write(pool->context, picture, folder, name) : TW_NO_MEMORY;
}

tw_status tw_line_draw(tw_pool *pool, const tw_section *section, const tw_line_mode *mode, const char *folder) {
  tw_picture picture = {.width = section->columns - 2, .height = section->rows - 2};
  TW_NEW(pool, picture.indices, picture.width * picture.height);
  fill_palette(&picture, potential_stops, true);
  shade_cells(section, mode->potential, 0.5, 0.5, &picture);
  TW_TRY(write_picture(pool, &picture, "potential", mode, folder));

  double *roots;
  TW_NEW(pool, roots, section->rows * section->columns);
  const double greatest = find_field(section, mode->potential, roots);
  fill_palette(&picture, field_stops, false);
  shade_cells(section, roots, 0, greatest > 0 ? 1 / greatest : 0, &picture);
  return write_picture(pool, &picture, "field", mode, folder);
}
