#include "basis/bernstein.h"

#include "base/vector.h"

#include <stddef.h>
#include <string.h>

static double factorial(int n) {
  double product = 1;
  for (int i = 2; i <= n; i++) product *= i;
  return product;
}

double tw_multinomial(const int exponents[4]) {
  double value = factorial(exponents[0] + exponents[1] + exponents[2] + exponents[3]);
  for (int v = 0; v < 4; v++) value /= factorial(exponents[v]);
  return value;
}

int tw_coefficient_count(int dimension, int degree) {
  int count = 1;
  for (int d = 1; d <= dimension; d++) count = count * (degree + d) / d;
  return count;
}

void tw_exponents(int dimension, int degree, int index, int exponents[4]) {
  memset(exponents, 0, 4 * sizeof *exponents);
  for (int v = 0; v < dimension; v++) {
    int rest = 0;
    while (index >= tw_coefficient_count(dimension - v, rest)) rest++;
    index -= tw_coefficient_count(dimension - v, rest - 1);
    exponents[v] = degree - rest;
    degree = rest;
  }
  exponents[dimension] = degree;
}

int tw_coefficient_index(int dimension, const int exponents[4]) {
  int index = 0, rest = 0;
  for (int v = dimension; v > 0; v--) {
    rest += exponents[v];
    index += tw_coefficient_count(dimension - v + 1, rest - 1);
  }
  return index;
}

int tw_turned_index(int dimension, int degree, int face, int index) {
  int exponents[4];
  tw_exponents(dimension, degree, index, exponents);
  const int depth = exponents[0];
  for (int v = 0; v < face; v++) exponents[v] = exponents[v + 1];
  exponents[face] = depth;
  return tw_coefficient_index(dimension, exponents);
}

void tw_bernstein_values(int dimension, int degree, const double barycentric[4], double *values) {
  double scaled_power[4][TW_MAX_DEGREE + 1] = {{1}, {1}, {1}, {1}}; /* x^k / k! */
  for (int v = 0; v <= dimension; v++)
    for (int k = 1; k <= degree; k++) scaled_power[v][k] = scaled_power[v][k - 1] * barycentric[v] / k;
  const double scale = factorial(degree);
  for (int rest1 = 0; rest1 <= degree; rest1++)
    for (int rest2 = 0; rest2 <= (dimension > 1 ? rest1 : 0); rest2++)
      for (int rest3 = 0; rest3 <= (dimension > 2 ? rest2 : 0); rest3++)
        *values++ = scale * scaled_power[0][degree - rest1] * scaled_power[1][rest1 - rest2] *
                    scaled_power[2][rest2 - rest3] * scaled_power[3][rest3];
}

void tw_bernstein_mass(int dimension, int degree, double *mass) {
  const int count = tw_coefficient_count(dimension, degree);
  for (int i = 0; i < count; i++)
    for (int j = 0; j <= i; j++) {
      int a[4], b[4], sum[4];
      tw_exponents(dimension, degree, i, a);
      tw_exponents(dimension, degree, j, b);
      for (int v = 0; v < 4; v++) sum[v] = a[v] + b[v];
      mass[i * count + j] = mass[j * count + i] =
          tw_multinomial(a) * tw_multinomial(b) / tw_multinomial(sum) / tw_coefficient_count(dimension, 2 * degree);
    }
}

TW_WIDE static void apply_to_row(const double *matrix, int inner, int columns, const double *in, double *restrict out) {
  memset(out, 0, (size_t)columns * sizeof *out);
  int i = 0;
  for (; i + 4 <= inner; i += 4) { /* four rows at a time, to load and store `out` less often */
    const double *a = matrix + (ptrdiff_t)i * columns, *b = a + columns, *c = b + columns, *d = c + columns;
#pragma omp simd
    for (int j = 0; j < columns; j++) out[j] += in[i] * a[j] + in[i + 1] * b[j] + in[i + 2] * c[j] + in[i + 3] * d[j];
  }
  for (; i < inner; i++)
#pragma omp simd
    for (int j = 0; j < columns; j++) out[j] += in[i] * matrix[i * columns + j];
}

void tw_apply_table(const double *matrix, int inner, int columns, int rows, const double *in, double *out) {
  for (ptrdiff_t r = 0; r < rows; r++) apply_to_row(matrix, inner, columns, in + r * inner, out + r * columns);
}
