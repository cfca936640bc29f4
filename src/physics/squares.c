/* With orthonormal columns, the weights are the nearest point of a cone. Its dual is a least-squares problem in
 * multipliers that are not negative, one per bounded row, for Lawson and Hanson's active set method. */
#include "physics/squares.h"

#include "base/vector.h"

#include <lapacke.h>
#include <math.h>
#include <stdbool.h>

enum { MOST = TW_SQUARES_COLUMNS };

typedef struct {
  int size, active;
  double unbounded[MOST], weight[MOST];
  double normal[MOST][MOST], multiplier[MOST]; /* of the active bounds */
} cone;

static void add(int rows, double factor, const double *from, double *to) {
  for (int r = 0; r < rows; r++) to[r] += factor * from[r];
}

static void orthonormalise(tw_squares *p) {
  const int rows = p->fitted + p->bounded;
  for (int i = 0; i < p->count; i++) {
    double *column = p->column[i];
    for (int j = 0; j < i; j++) add(rows, -tw_dot_product(p->fitted, column, p->column[j]), p->column[j], column);
    const double scale = 1 / sqrt(tw_dot_product(p->fitted, column, column));
    for (int r = 0; r < rows; r++) column[r] *= scale;
  }
}

/* Moves the multipliers towards those that meet the active bounds. Returns true if one fell to zero and left. */
static bool relax(cone *c) {
  double gram[MOST][MOST], goal[MOST];
  for (int i = 0; i < c->active; i++) {
    goal[i] = -tw_dot_product(c->size, c->normal[i], c->unbounded);
    for (int j = 0; j <= i; j++) gram[i][j] = tw_dot_product(c->size, c->normal[i], c->normal[j]) + (i == j) * 1e-14;
  }
  if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', c->active, 1, gram[0], MOST, goal, MOST) != 0) return false;
  double share = 1;
  int leaving = -1;
  for (int i = 0; i < c->active; i++) {
    const double x = c->multiplier[i];
    if (goal[i] >= 0 || x / (x - goal[i]) >= share) continue;
    share = x / (x - goal[i]);
    leaving = i;
  }
  for (int i = 0; i < c->active; i++) c->multiplier[i] += share * (goal[i] - c->multiplier[i]);
  if (leaving < 0) return false;
  c->multiplier[leaving] = c->multiplier[--c->active];
  for (int i = 0; i < c->size; i++) c->normal[leaving][i] = c->normal[c->active][i];
  return true;
}

static void activate(const tw_squares *p, int row, cone *c) {
  double *normal = c->normal[c->active];
  for (int i = 0; i < c->size; i++) normal[i] = p->column[i][row];
  const double scale = 1 / sqrt(tw_dot_product(c->size, normal, normal));
  for (int i = 0; i < c->size; i++) normal[i] *= scale;
  c->multiplier[c->active++] = 0;
  while (relax(c)) continue;
  for (int i = 0; i < c->size; i++) c->weight[i] = c->unbounded[i];
  for (int i = 0; i < c->active; i++) add(c->size, c->multiplier[i], c->normal[i], c->weight);
}

void tw_solve_squares(tw_squares *problem, const double *target, double *sum) {
  const int rows = problem->fitted + problem->bounded;
  orthonormalise(problem);
  cone c = {.size = problem->count};
  for (int i = 0; i < c.size; i++)
    c.weight[i] = c.unbounded[i] = tw_dot_product(problem->fitted, problem->column[i], target);
  for (int round = 0;; round++) {
    for (int r = 0; r < rows; r++) sum[r] = 0;
    for (int i = 0; i < c.size; i++) add(rows, c.weight[i], problem->column[i], sum);
    int worst = problem->fitted;
    for (int r = worst; r < rows; r++)
      if (sum[r] < sum[worst]) worst = r;
    if (worst == rows || sum[worst] > -1e-7 || c.active == c.size || round == 20 * c.size) return;
    activate(problem, worst, &c);
  }
}
