/* Bernstein polynomials on a simplex of dimension 1, 2 or 3.
 *
 * Coefficients are graded: ordered by the sum of their exponents past the first, so that those of a lower degree are a
 * prefix of those of a higher one. */
#ifndef TW_BASIS_BERNSTEIN_H
#define TW_BASIS_BERNSTEIN_H

enum { TW_MAX_DEGREE = 8, TW_MAX_COEFFICIENTS = 165 };

int tw_coefficient_count(int dimension, int degree);
/* The dimension + 1 barycentric exponents of a coefficient; the rest of the four are 0. Divided by the degree, they are
 * its lattice point. */
void tw_exponents(int dimension, int degree, int index, int exponents[4]);
int tw_coefficient_index(int dimension, const int exponents[4]);
/* The coefficient that lies to `face` as coefficient `index` lies to face 0. The last coefficients are those on face 0,
 * in the order of the face's own basis. */
int tw_turned_index(int dimension, int degree, int face, int index);

/* The factor of a basis polynomial's product of powers. */
double tw_multinomial(const int exponents[4]);
/* The value of every basis polynomial at a point. */
void tw_bernstein_values(int dimension, int degree, const double barycentric[4], double *values);
/* The mass matrix on a simplex of unit measure. */
void tw_bernstein_mass(int dimension, int degree, double *mass);

/* out[r][j] = sum over i of in[r][i] * matrix[i][j]: applies a table of `inner` x `columns` to `rows` polynomials. */
void tw_apply_table(const double *matrix, int inner, int columns, int rows, const double *in, double *out);

#endif
