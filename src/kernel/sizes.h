/* The sizes that follow from TW_DIMENSION, TW_ORDER, TW_REAL_BYTES and TW_GENERAL. The kernels are compiled once for
 * each choice of these, and each target. */
#ifndef TW_KERNEL_SIZES_H
#define TW_KERNEL_SIZES_H

#include "kernel/launch.h"

#if TW_REAL_BYTES == 4
typedef float real;
#else
typedef double real;
#endif

#define ROUNDS(count, at_a_time) (((count) + (at_a_time)-1) / (at_a_time))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
/* The coefficients of a polynomial of this degree on the element; none for a negative degree. */
#define COUNT(degree) (((degree) >= 0) * ((degree) + 1) * ((degree) + 2) * (3 + (TW_DIMENSION - 2) * (degree)) / 6)

enum {
  DIMENSION = TW_DIMENSION,
  ORDER = TW_ORDER,
  FIELDS = TW_STORED_FIELDS(DIMENSION),
  FIRST_FIELD = TW_FIRST_STORED_FIELD(DIMENSION),
  GEOMETRY_ROWS = TW_GEOMETRY_ROWS(DIMENSION),
  COEFFICIENTS = COUNT(ORDER),
  OFF_FACE = COUNT(ORDER - 1), /* the coefficients of face 0 come after these */
  ON_FACE = COEFFICIENTS - OFF_FACE,
  STATE_ROWS = COEFFICIENTS * FIELDS,
  FACES = DIMENSION + 1,
  FACE_WAVES = DIMENSION - 1, /* the tangential components of a wave: a and b, or b alone */
  WAVES = FACES * FACE_WAVES,
  TERMS = ORDER < 3 ? ORDER : 3, /* of the expansion in time, after the first */
  /* Whether a plain element's change over a step is summed from its Taylor terms and one more, or is the curl of their
   * mean. The first saves a curl at the full degree, but its sums outgrow the registers. */

  FROM_TERMS = ORDER <= 5,
  POINTS = TW_METRIC_POINTS(DIMENSION, ORDER),
  CHUNK = 16 / TW_REAL_BYTES /* mailboxes are moved in chunks of this many words */
};

/* Scratch space has an area for each field: the field's rows, and after them a plain element's curl or Taylor terms,
 * or a general one's flux. The lifted waves overlay the fields, and those that do not fit follow the last area. So do
 * a curved element's planes. Odd strides keep neighbouring tasks in different banks of a GPU's shared memory. */
enum {
  TERM_ROWS = TW_GENERAL ? 0 : COUNT(ORDER - 1) + COUNT(ORDER - 2) + COUNT(ORDER - 3) + FROM_TERMS * COUNT(ORDER - 4),
  AREA_ROWS = (COEFFICIENTS + LARGER(TERM_ROWS, COEFFICIENTS)) | 1,
  WAVE_ROWS = COEFFICIENTS | 1,
  PLANES_ROWS = LARGER(POINTS * ON_FACE, COEFFICIENTS) | 1,
  SCRATCH_ROWS = FIELDS * AREA_ROWS + (WAVES - FIELDS) * WAVE_ROWS,
  CURVED_SCRATCH_ROWS = TW_GENERAL ? FIELDS * AREA_ROWS + 6 * PLANES_ROWS : SCRATCH_ROWS
};

#endif
