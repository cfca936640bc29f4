/* The order in which a mesh keeps an element's nodes, whatever the file's was.
 *
 * A node has a whole weight on each corner, and the weights add up to the geometric order; on a straight element it
 * lies at their weighted mean. Nodes are counted and ordered as the Bernstein coefficients that have those weights as
 * their exponents. At order 1 they are the corners. */
#ifndef TW_MESH_LATTICE_H
#define TW_MESH_LATTICE_H

#include "basis/bernstein.h"

enum { TW_MAX_GEOMETRIC_ORDER = 4, TW_MAX_NODES = 35 };

/* Turns a node's weights into the next one's. The first has all on corner 0. */
static inline void tw_next_node(int dimension, int weight[4]) {
  int corner = dimension - 1;
  while (corner > 0 && !weight[corner]) corner--;
  const int last = weight[dimension];
  weight[dimension] = 0;
  weight[corner]--;
  weight[corner + 1] = last + 1;
}

static inline int tw_corner_node(int dimension, int order, int corner) {
  int weight[4] = {0};
  weight[corner] = order;
  return tw_coefficient_index(dimension, weight);
}

#endif
