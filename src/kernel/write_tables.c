/* A build tool: `write_tables DIMENSION ORDER FILE` writes the tables that kernel/shape.h and kernel/modes.h describe.
 *
 * Where it can, the first weight of a sum is made 1, which saves its product. A later table has that scale. */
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

/* The kernels leave out products with 0. */
static double cleaned(double value) { return fabs(value) < 1e-13 ? 0 : value; }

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

/* Steps 0 and 1 are both along axis 0. */
static int axis_of(int step) { return step ? step - 1 : 0; }

static double mode_row(shape element, int step, int entry) {
  const mode_entry e = find_entry(element, axis_of(step), &entry);
  return index_in_run(element, e.through, e.row);
}

static double mode_column(shape element, int step, int entry) {
  const mode_entry e = find_entry(element, axis_of(step), &entry);
  return index_in_run(element, e.through, e.column);
}

static double matrix_entry(shape element, run r, int row, int column, bool inverse) {
  double matrix[2][(TW_MAX_DEGREE + 1) * (TW_MAX_DEGREE + 1)];
  require(tw_mode_matrices(element.context, r.axis, r.lower, r.count, matrix[0], matrix[1]));
  return cleaned(matrix[inverse][row * r.count + column]);
}

/* Step 0 leaves the sums in the first half of a run, which the even modes take, and the differences in the rest. */
static double step_weight(shape element, int step, mode_entry e, bool inverse) {
  const int last = e.through.count - 1, mode = inverse ? e.column : e.row, place = inverse ? e.row : e.column;
  const bool difference = 2 * place > last;
  if (step == 0) return e.row == e.column ? (difference ? -1 : 1) : e.row + e.column == last;
  if (step == 1 && mode % 2 != difference) return 0;
  const int coefficient = step == 1 && difference ? last - place : place;
  return matrix_entry(element, e.through, inverse ? coefficient : mode, inverse ? mode : coefficient, inverse);
}

static double gauss_point(shape element, int point, int axis) {
  double x[TW_MAX_GAUSS_POINTS], weight[TW_MAX_GAUSS_POINTS];
  require(tw_gauss_rule(element.context, element.points, axis, x, weight));
  return x[point];
}

static double factor_at(shape element, int point, int mode, int axis) {
  const run r = run_through(element, mode, axis);
  return cleaned(tw_mode_factor(axis, r.lower, r.exponents[axis + 1], gauss_point(element, point, axis)));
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

static double bernstein_in_plane(shape element, int plane, int power) {
  const double x = gauss_point(element, plane, element.dimension - 1);
  double values[TW_MAX_DEGREE + 1];
  tw_bernstein_values(1, element.order, (double[4]){1 - x, x}, values);
  return values[power];
}

static double to_plane(shape element, int plane, int power) {
  return bernstein_in_plane(element, plane, power) / bernstein_in_plane(element, plane, 0);
}

/* The factors of the highest axis's modes and its matrix, in one. */
static double plane_weight(shape element, int plane, int p) {
  const run r = run_through(element, p, element.dimension - 1);
  double sum = 0;
  for (int mode = 0; mode < r.count; mode++)
    sum += matrix_entry(element, r, r.exponents[element.dimension], mode, true) *
           factor_at(element, plane, index_in_run(element, r, mode), r.axis);
  return sum * bernstein_in_plane(element, plane, 0);
}

static double from_plane(shape element, int plane, int p) {
  return plane_weight(element, plane, p) / plane_weight(element, 0, p);
}

/* With the scale of the planes, for the step that follows them. */
static double step_after_planes(shape element, int step, mode_entry e, bool inverse) {
  const bool follows = inverse && step == element.dimension - 1;
  return step_weight(element, step, e, inverse) *
         (follows ? plane_weight(element, 0, index_in_run(element, e.through, e.column)) : 1);
}

static double first_in_step(shape element, int step, int p, bool inverse) {
  mode_entry e = {run_through(element, p, axis_of(step)), 0, 0};
  e.row = e.through.exponents[e.through.axis + 1];
  while (step_after_planes(element, step, e, inverse) == 0) e.column++;
  return step_after_planes(element, step, e, inverse);
}

/* A tetrahedron takes steps 1 and 2 together, so the earlier one can leave its scale to the other. */
static double mode_weight(shape element, int step, int entry, bool inverse) {
  const mode_entry e = find_entry(element, axis_of(step), &entry);
  const double weight = step_after_planes(element, step, e, inverse);
  const int earlier = inverse ? 2 : 1;
  if (element.dimension == 2 || step == 0 || step == 3) return weight;
  const double first =
      first_in_step(element, earlier, index_in_run(element, e.through, step == earlier ? e.row : e.column), inverse);
  return step == earlier ? weight / first : weight * first;
}

static double to_mode(shape element, int step, int entry) { return mode_weight(element, step, entry, false); }
static double from_mode(shape element, int step, int entry) { return mode_weight(element, step, entry, true); }

static double first_in_line(shape element, int line, int line_mode) {
  const int exponents[4] = {0, line_mode};
  return element.dimension == 3 ? factor_at(one_less(element), line, tw_coefficient_index(2, exponents), 1) : 1;
}

static double line_factor(shape element, int line, int mode) {
  if (element.dimension == 2) return 1;
  return factor_at(one_less(element), line, mode, 1) / first_in_line(element, line, (int)in_line(element, mode, 0));
}

static double point_factor(shape element, int point, int mode) {
  const double first = first_in_line(element, point / element.points, mode);
  element.dimension = 1;
  return first * factor_at(element, point % element.points, mode, 0);
}

static void write_table(shape element, const char *declaration, const char *unit, int rows, int columns,
                        entry_function *entry) {
  fprintf(element.file, "%s[%d][%d] = {\n", declaration, rows, columns);
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++) {
      fprintf(element.file, "%s%.17g%s%s", column ? "" : "{", entry(element, row, column), unit,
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
  write_table(element, "FOLDED int mode_row", "", dimension + 1, entries, mode_row);
  write_table(element, "FOLDED int mode_column", "", dimension + 1, entries, mode_column);
  write_table(element, "FOLDED real to_mode", "", dimension + 1, entries, to_mode);
  fprintf(file, "#if TW_GENERAL\n");
  write_table(element, "FOLDED real from_mode", "", dimension + 1, entries, from_mode);
  write_table(element, "FOLDED int in_plane", "", count, 1, in_plane);
  write_table(element, "FOLDED int in_line", "", on_face, 1, in_line);
  write_table(element, "LOOKED_UP real to_plane", "", points, order + 1, to_plane);
  write_table(element, "FOLDED real from_plane", "", points, count, from_plane);
  write_table(element, "FOLDED real line_factor", "", dimension == 3 ? points : 1, on_face, line_factor);
  write_table(element, "LOOKED_UP real point_factor", "", dimension == 3 ? points * points : points, order + 1,
              point_factor);
  fprintf(file, "#endif\n");
  tw_context_free(element.context);
  return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
