/* Small least-squares problems with inequalities. */
#ifndef TW_PHYSICS_SQUARES_H
#define TW_PHYSICS_SQUARES_H

enum { TW_SQUARES_COLUMNS = 16, TW_SQUARES_ROWS = 400 };

/* The first `fitted` rows are to match a target, and the `bounded` ones after them may not be negative. */
typedef struct {
  int count, fitted, bounded;
  double column[TW_SQUARES_COLUMNS][TW_SQUARES_ROWS]; /* independent in their fitted rows */
} tw_squares;

/* Sets all rows of the best sum of multiples of the columns, which it overwrites. */
void tw_solve_squares(tw_squares *problem, const double *target, double *sum);

#endif
