/* A build tool: `write_tables DIMENSION ORDER FILE` writes the tables that kernel/shape.h and kernel/modes.h describe.
 */
#include "basis/dense.h"
#include "basis/modes.h"
#include "kernel/launch.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  tw_context *context;
  FILE *file;
  int dimension, order, count, points;
} shape;

/* A coefficient with one exponent replaced. */
typedef struct {
  int exponents[4], axis;
  int lower, count; /* as tw_mode_matrices takes them */
} run;

typedef double entry_function(shape element, int row, int column);

static void require(tw_status status) {
  if (status != TW_OK) exit(EXIT_FAILURE);
}

static run run_through(shape element, int coefficient, int axis) {
  run r = {.axis = axis};
  tw_exponents(element.dimension, element.order, coefficient, r.exponents);
  for (int below = 0; below < axis; below++) r.lower += r.exponents[below + 1];
  r.count = r.exponents[0] + r.exponents[axis + 1] + 1;
  return r;
}

static int index_in_run(shape element, run r, int value) {
  r.exponents[r.axis + 1] = value;
  return value < 0 ? 0 : tw_coefficient_index(element.dimension, r.exponents);
}

static double exponent(shape element, int p, int axis) { return run_through(element, p, axis).exponents[axis + 1]; }

static double moved(shape element, int p, int axis, int step) {
  return index_in_run(element, run_through(element, p, axis), (int)exponent(element, p, axis) + step);
}

static double raised(shape element, int p, int axis) { return moved(element, p, axis, 1); }
static double lowered(shape element, int p, int axis) { return moved(element, p, axis, -1); }
static double turned(shape element, int face, int p) {
  return tw_turned_index(element.dimension, element.order, face, p);
}

/* An entry of an axis's matrix. They come run by run. */
typedef struct {
  run through;
  int row, column;
} mode_entry;

/* Counts *entry down by those that come before it, or by all. */
static mode_entry find_entry(shape element, int axis, int *entry) {
  for (int p = 0; p < element.count; p++) {
    const run r = run_through(element, p, axis);
    if (r.exponents[axis + 1]) continue;
    if (*entry < r.count * r.count) return (mode_entry){r, *entry / r.count, *entry % r.count};
    *entry -= r.count * r.count;
  }
  return (mode_entry){0};
}

static int count_entries(shape element) {
  int left = INT_MAX;
  find_entry(element, 0, &left);
  return INT_MAX - left;
}

static double mode_row(shape element, int axis, int entry) {
  const mode_entry e = find_entry(element, axis, &entry);
  return index_in_run(element, e.through, e.row);
}

static double mode_column(shape element, int axis, int entry) {
  const mode_entry e = find_entry(element, axis, &entry);
  return index_in_run(element, e.through, e.column);
}

static double mode_weight(shape element, int axis, int entry, int inverse) {
  const mode_entry e = find_entry(element, axis, &entry);
  double matrix[2][(TW_MAX_DEGREE + 1) * (TW_MAX_DEGREE + 1)];
  require(tw_mode_matrices(element.context, axis, e.through.lower, e.through.count, matrix[0], matrix[1]));
  return matrix[inverse][entry];
}

static double to_mode(shape element, int axis, int entry) { return mode_weight(element, axis, entry, 0); }
static double from_mode(shape element, int axis, int entry) { return mode_weight(element, axis, entry, 1); }

static double factor_at(shape element, int point, int mode, int axis) {
  double x[TW_MAX_GAUSS_POINTS], weight[TW_MAX_GAUSS_POINTS];
  require(tw_gauss_rule(element.context, element.points, axis, x, weight));
  const run r = run_through(element, mode, axis);
  return tw_mode_factor(axis, r.lower, r.exponents[axis + 1], x[point]);
}

static shape one_less(shape element) {
  element.dimension--;
  return element;
}

static double in_plane(shape element, int mode, int column) {
  (void)column;
  return tw_coefficient_index(element.dimension - 1, run_through(element, mode, 0).exponents);
}

static double in_line(shape element, int mode, int column) { return exponent(one_less(element), mode, column); }
static double plane_factor(shape element, int point, int mode) {
  return factor_at(element, point, mode, element.dimension - 1);
}

static double line_factor(shape element, int point, int mode) {
  return element.dimension == 3 ? factor_at(one_less(element), point, mode, 1) : 1;
}

static double point_factor(shape element, int point, int mode) {
  element.dimension = 1;
  return factor_at(element, point, mode, 0);
}

static void write_table(shape element, const char *declaration, const char *unit, int rows, int columns,
                        entry_function *entry) {
  fprintf(element.file, "%s[%d][%d] = {\n", declaration, rows, columns);
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++) {
      const double value = entry(element, row, column);
      fprintf(element.file, "%s%.17g%s%s", column ? "" : "{", fabs(value) < 1e-13 ? 0 : value, unit,
              column + 1 < columns ? ", " : "},\n");
    }
  fprintf(element.file, "};\n");
}

int main(int argc, char **argv) {
  FILE *file = argc == 4 ? fopen(argv[3], "w") : NULL;
  if (!file) return EXIT_FAILURE;
  const int dimension = (int)strtol(argv[1], NULL, 10), order = (int)strtol(argv[2], NULL, 10);
  const int count = tw_coefficient_count(dimension, order), on_face = tw_coefficient_count(dimension - 1, order);
  const int points = TW_METRIC_POINTS(dimension, order);
  const shape element = {tw_context_create(), file, dimension, order, count, points};
  write_table(element, "FOLDED int exponent", "", count, dimension, exponent);
  write_table(element, "FOLDED int raised", "", count, dimension, raised);
  write_table(element, "FOLDED int lowered", "", count, dimension, lowered);
  write_table(element, "LOOKED_UP int raised_offset", " * ROW_BYTES", count, dimension, raised);
  write_table(element, "LOOKED_UP int turned_offset", " * ROW_BYTES", dimension + 1, count, turned);
  const int entries = count_entries(element);
  write_table(element, "FOLDED int mode_row", "", dimension, entries, mode_row);
  write_table(element, "FOLDED int mode_column", "", dimension, entries, mode_column);
  write_table(element, "FOLDED real to_mode", "", dimension, entries, to_mode);
  fprintf(file, "#if TW_GENERAL\n");
  write_table(element, "FOLDED real from_mode", "", dimension, entries, from_mode);
  write_table(element, "FOLDED int in_plane", "", count, 1, in_plane);
  write_table(element, "FOLDED int in_line", "", on_face, 1, in_line);
  write_table(element, "LOOKED_UP real plane_factor", "", points, count, plane_factor);
  write_table(element, "FOLDED real line_factor", "", dimension == 3 ? points : 1, on_face, line_factor);
  write_table(element, "FOLDED real point_factor", "", points, order + 1, point_factor);
  fprintf(file, "#endif\n");
  tw_context_free(element.context);
  return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
