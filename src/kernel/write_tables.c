/* A build tool: `write_tables DIMENSION ORDER FILE` writes the index tables that kernel/shape.h describes. */
#include "basis/bernstein.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int dimension, order, count;
} shape;

/* An entry for a coefficient, and an axis or a face. */
typedef int entry_function(shape element, int coefficient, int column);

static int exponent(shape element, int coefficient, int axis) {
  int exponents[4];
  tw_exponents(element.dimension, element.order, coefficient, exponents);
  return exponents[axis + 1];
}

static int moved(shape element, int coefficient, int axis, int step) {
  int exponents[4];
  tw_exponents(element.dimension, element.order, coefficient, exponents);
  exponents[axis + 1] += step;
  return exponents[axis + 1] < 0 ? 0 : tw_coefficient_index(element.dimension, exponents);
}

static int raised(shape element, int coefficient, int axis) { return moved(element, coefficient, axis, 1); }
static int lowered(shape element, int coefficient, int axis) { return moved(element, coefficient, axis, -1); }

static int turned(shape element, int face, int coefficient) {
  return tw_turned_index(element.dimension, element.order, face, coefficient);
}

static void write_table(FILE *file, shape element, const char *declaration, const char *unit, int rows, int columns,
                        entry_function *entry) {
  fprintf(file, "%s[%d][%d] = {\n", declaration, rows, columns);
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      fprintf(file, "%s%d%s%s", column ? "" : "{", entry(element, row, column), unit,
              column + 1 < columns ? ", " : "},\n");
  fprintf(file, "};\n");
}

int main(int argc, char **argv) {
  FILE *file = argc == 4 ? fopen(argv[3], "w") : NULL;
  if (!file) return EXIT_FAILURE;
  const int dimension = (int)strtol(argv[1], NULL, 10), order = (int)strtol(argv[2], NULL, 10);
  const shape element = {dimension, order, tw_coefficient_count(dimension, order)};
  write_table(file, element, "FOLDED exponent", "", element.count, dimension, exponent);
  write_table(file, element, "FOLDED raised", "", element.count, dimension, raised);
  write_table(file, element, "FOLDED lowered", "", element.count, dimension, lowered);
  write_table(file, element, "LOOKED_UP raised_offset", " * ROW_BYTES", element.count, dimension, raised);
  write_table(file, element, "LOOKED_UP turned_offset", " * ROW_BYTES", dimension + 1, element.count, turned);
  return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
