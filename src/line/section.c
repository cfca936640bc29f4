#include "line/section.h"

#include <string.h>

const uint32_t tw_conductor_colours[TW_OUTSIDE] = {
    [TW_GROUND] = 0x00ff00, [TW_LIVE] = 0xff0000, [TW_SECOND] = 0x0000ff};

static const char *const conductor_names[TW_OUTSIDE] = {
    [TW_GROUND] = "green ground", [TW_LIVE] = "red conductor", [TW_SECOND] = "blue conductor"};

/* Those of atlc. */
static const tw_dielectric known[] = {{0xffffff, 1},    {0xffcaca, 1.0006}, {0x8235ef, 2.1},  {0x8e8e8e, 2.2},
                                      {0xff00ff, 2.33}, {0xffff00, 2.5},    {0xefcc1a, 3.3},  {0xbc7f60, 3.335},
                                      {0xdff788, 3.7},  {0x1aefb3, 4.8},    {0x696969, 6.15}, {0xdcdcdc, 10.2},
                                      {0xd5a04d, 100}};

static const double greatest_epsilon = 1e6;

static tw_pixel_kind kind_of(uint32_t colour) {
  for (tw_pixel_kind kind = TW_GROUND; kind < TW_OUTSIDE; kind++)
    if (colour == tw_conductor_colours[kind]) return kind;
  return TW_DIELECTRIC;
}

/* The last entry for the colour wins. Gives 0 if there is none. */
static double epsilon_among(uint32_t colour, const tw_dielectric *dielectrics, int count) {
  while (count-- > 0)
    if (dielectrics[count].colour == colour) return dielectrics[count].epsilon;
  return 0;
}

static tw_status check_dielectric(tw_context *context, tw_dielectric given) {
  const tw_pixel_kind kind = kind_of(given.colour);
  if (kind != TW_DIELECTRIC)
    return TW_FAIL(context, TW_BAD_INPUT, "the colour %06x is the %s, and cannot be a dielectric", given.colour,
                   conductor_names[kind]);
  if (given.epsilon >= 1 && given.epsilon <= greatest_epsilon) return TW_OK;
  return TW_FAIL(context, TW_BAD_INPUT, "the colour %06x cannot have the relative permittivity %g; give 1 to %g",
                 given.colour, given.epsilon, greatest_epsilon);
}

/* Counts the pixels of each kind. */
static tw_status read_colours(tw_context *context, const char *name, const tw_image *image,
                              const tw_dielectric *dielectrics, int dielectric_count, tw_section *section,
                              int64_t counts[TW_OUTSIDE]) {
  tw_pixel_kind kind = TW_DIELECTRIC;
  double epsilon = 0;
  for (int64_t y = 0; y < image->height; y++)
    for (int64_t x = 0; x < image->width; x++) {
      const uint32_t *colour = image->pixels + y * image->width + x;
      if (x == 0 || colour[0] != colour[-1]) {
        kind = kind_of(*colour);
        epsilon = epsilon_among(*colour, dielectrics, dielectric_count);
        if (epsilon == 0) epsilon = epsilon_among(*colour, known, sizeof known / sizeof *known);
      }
      const int64_t cell = (y + 1) * section->columns + x + 1;
      section->kinds[cell] = (uint8_t)kind;
      section->epsilon[cell] = epsilon;
      counts[kind]++;
      if (kind != TW_DIELECTRIC) continue;
      if (epsilon == 0)
        return TW_FAIL(context, TW_BAD_INPUT,
                       "%s: the pixel (%lld, %lld) has the unknown colour %06x; define it with -d %06x=EPSILON, or if "
                       "it blends two colours, draw without anti-aliasing",
                       name, (long long)x, (long long)y, *colour, *colour);
      section->uniform_epsilon = counts[kind] == 1 || epsilon == section->uniform_epsilon ? epsilon : 0;
    }
  return TW_OK;
}

static bool is_conductor(tw_pixel_kind kind) { return kind != TW_DIELECTRIC && kind != TW_OUTSIDE; }

/* Conductors that meet at a corner have no gap either. */
static tw_status check_for_shorts(tw_context *context, const char *name, const tw_section *section) {
  const int64_t columns = section->columns, steps[] = {1, columns, columns - 1, columns + 1};
  for (int64_t cell = columns; cell < (section->rows - 1) * columns; cell++) {
    const tw_pixel_kind kind = section->kinds[cell];
    for (size_t i = 0; is_conductor(kind) && i < sizeof steps / sizeof *steps; i++) {
      const int64_t next = cell + steps[i];
      if (section->kinds[next] == kind || !is_conductor(section->kinds[next])) continue;
      return TW_FAIL(context, TW_BAD_INPUT,
                     "%s: a short: the %s at the pixel (%lld, %lld) touches the %s at (%lld, %lld); leave a dielectric "
                     "between them",
                     name, conductor_names[kind], (long long)(cell % columns - 1), (long long)(cell / columns - 1),
                     conductor_names[section->kinds[next]], (long long)(next % columns - 1),
                     (long long)(next / columns - 1));
    }
  }
  return TW_OK;
}

tw_status tw_section_create(tw_pool *pool, const char *name, const tw_image *image, const tw_dielectric *dielectrics,
                            int dielectric_count, tw_section *section) {
  tw_context *context = pool->context;
  for (int i = 0; i < dielectric_count; i++) TW_TRY(check_dielectric(context, dielectrics[i]));
  *section = (tw_section){.rows = image->height + 2, .columns = image->width + 2};
  const int64_t cells = section->rows * section->columns;
  TW_NEW(pool, section->kinds, cells);
  TW_NEW(pool, section->epsilon, cells);
  memset(section->kinds, TW_OUTSIDE, (size_t)cells);
  int64_t counts[TW_OUTSIDE] = {0};
  TW_TRY(read_colours(context, name, image, dielectrics, dielectric_count, section, counts));
  for (tw_pixel_kind kind = TW_GROUND; kind <= TW_LIVE; kind++)
    if (!counts[kind])
      return TW_FAIL(context, TW_BAD_INPUT, "%s: the %s is missing: no pixel has the colour %06x", name,
                     conductor_names[kind], tw_conductor_colours[kind]);
  section->coupler = counts[TW_SECOND] > 0;
  return check_for_shorts(context, name, section);
}
