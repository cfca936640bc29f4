/* An element's shape, in the forms that kernels use. */
#ifndef TW_SOLVER_SHAPE_H
#define TW_SOLVER_SHAPE_H

#include "mesh/side.h"
#include "solver/matrix.h"
#include "solver/state.h"

/* In the kernels' unit of length. */
void tw_scaled_edges(const tw_solver *solver, int64_t element, double edges[3][3]);
void tw_scaled_tangents(const tw_solver *solver, int64_t element, const tw_node_shapes *at, double tangents[3][3]);
/* Replaces the edges by orthogonal axes, and sets the entries of L below its diagonal of ones: edges = L axes. */
void tw_orthogonalise(double edges[3][3], double lower[3][3]);
/* A, as in mesh/curved.h. */
tw_matrix tw_deformation(const tw_mesh *mesh, int64_t element, const tw_node_shapes *at);

/* The factors of n x, as in kernel/launch.h. */
typedef struct {
  double stretch, shear;
} tw_face_frame;

tw_face_frame tw_frame_of_face(int dimension, int face, double edges[3][3]);
void tw_normal_cross(tw_face_frame frame, const double u[2], double turned[2]);
/* The true n x times the inverse of the straight one. It is 1 on a flat face. */
void tw_frame_ratio(tw_face_frame curved, tw_face_frame straight, double ratio[2][2]);

#endif
