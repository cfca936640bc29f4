/* A line's cross-section: what each pixel is made of, and how it couples to its neighbours. */
#ifndef TW_LINE_SECTION_H
#define TW_LINE_SECTION_H

#include "base/pool.h"

#include <math.h>

typedef enum { TW_DIELECTRIC, TW_GROUND, TW_LIVE, TW_SECOND, TW_OUTSIDE } tw_pixel_kind;

/* As 0xrrggbb, by kind. */
extern const uint32_t tw_conductor_colours[TW_OUTSIDE];

/* Its cells are the pixels within a border that lies outside, so the pixel (x, y) is in row y + 1 and column x + 1. */
typedef struct {
  int64_t rows, columns;
  uint8_t *kinds;
  double *epsilon;
  bool coupler;
  double uniform_epsilon; /* 0 if the dielectrics differ */
} tw_section;

/* Refuses an unknown colour, a missing conductor and a short. `name` starts the message. The pool owns the arrays. */
tw_status tw_section_create(tw_pool *pool, const char *name, const tw_image *image, const tw_dielectric *dielectrics,
                            int dielectric_count, tw_section *section);

/* Whether a conductor is one pixel thick at this cell, along `step`. */
static inline bool tw_section_is_sheet(const tw_section *section, int64_t cell, int64_t step) {
  return section->kinds[cell - step] == TW_DIELECTRIC && section->kinds[cell + step] == TW_DIELECTRIC;
}

/* The flux for a volt between a dielectric's cell and the one `step` away, over eps0. With `vacuum`, as if no
 * dielectric were there. No flux leaves the image.
 *
 * A conductor begins at its pixel's face, half a cell away. Where it is one pixel thick, it is a sheet through that
 * pixel's centre. The field at a sheet's edge goes as 1 / sqrt(r); a coupling of sqrt(2) makes the grid see that edge
 * at the pixel's face. */
static inline double tw_section_coupling(const tw_section *section, int64_t cell, int64_t step, bool vacuum) {
  const int64_t next = cell + step;
  const double own = vacuum ? 1 : section->epsilon[cell];
  if (section->kinds[next] == TW_DIELECTRIC) {
    const double other = vacuum ? 1 : section->epsilon[next];
    return own == other ? own : 2 * (own * other) / (own + other);
  }
  if (section->kinds[next] == TW_OUTSIDE) return 0;
  if (tw_section_is_sheet(section, next, step)) return own;
  return own * (tw_section_is_sheet(section, next, step == 1 || step == -1 ? section->columns : 1) ? M_SQRT2 : 2);
}

#endif
