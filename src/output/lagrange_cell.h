/* The order in which VTK lists the nodes of a Lagrange triangle or tetrahedron. */
#ifndef TW_OUTPUT_LAGRANGE_CELL_H
#define TW_OUTPUT_LAGRANGE_CELL_H

enum { TW_VTK_LAGRANGE_TRIANGLE = 69, TW_VTK_LAGRANGE_TETRAHEDRON = 71 };

/* The lattice point of each node, for a cell whose corners are the element's corners[0], corners[1], ... */
void tw_lagrange_cell_nodes(int dimension, int order, const int corners[4], int *lattice_points);

#endif
