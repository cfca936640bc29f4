#include "mesh/lattice.h"

int tw_node_count(int dimension, int order) {
  int count = 1;
  for (int d = 1; d <= dimension; d++) count = count * (order + d) / d;
  return count;
}

int tw_node_index(int dimension, const int weight[4]) {
  int index = 0, total = 0;
  for (int corner = dimension; corner > 0; corner--) {
    total += weight[corner];
    index += tw_node_count(dimension + 1 - corner, total - 1);
  }
  return index;
}

void tw_node_weights(int dimension, int order, int index, int weight[4]) {
  weight[0] = order;
  weight[1] = weight[2] = weight[3] = 0;
  for (int corner = 1; corner <= dimension; corner++) {
    int total = 0;
    while (tw_node_count(dimension + 1 - corner, total) <= index) total++;
    index -= tw_node_count(dimension + 1 - corner, total - 1);
    weight[corner - 1] -= total;
    weight[corner] = total;
  }
}

int tw_corner_node(int dimension, int order, int corner) {
  int weight[4] = {0};
  weight[corner] = order;
  return tw_node_index(dimension, weight);
}
