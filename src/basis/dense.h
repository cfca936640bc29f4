/* Dense linear algebra on the small, row-major tables of one element. */
#ifndef TW_BASIS_DENSE_H
#define TW_BASIS_DENSE_H

#include "base/pool.h"

/* Replaces right[size][columns] by the solution x of matrix x = right. The matrix is overwritten. */
tw_status tw_dense_solve(tw_context *context, int size, double *matrix, int columns, double *right);

/* The Gauss rule of `count` points on [0, 1] for the weight (1 - x)^power. The weights sum to 1. */
enum { TW_MAX_GAUSS_POINTS = 16 };
tw_status tw_gauss_rule(tw_context *context, int count, int power, double *points, double *weights);

#endif
