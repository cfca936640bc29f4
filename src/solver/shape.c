#include "solver/shape.h"

#include "mesh/geometry.h"

static void scale_edges(const tw_solver *solver, double edges[3][3]) {
  const double scale = 1 / solver->length_scale;
  for (int i = 0; i < solver->mesh->dimension; i++)
    for (int c = 0; c < 3; c++) edges[i][c] *= scale;
}

void tw_scaled_edges(const tw_solver *solver, int64_t element, double edges[3][3]) {
  tw_element_edges(solver->mesh, element, edges);
  scale_edges(solver, edges);
}

void tw_scaled_tangents(const tw_solver *solver, int64_t element, const tw_node_shapes *at, double tangents[3][3]) {
  double point[3];
  tw_map_point(solver->mesh, element, at, point, tangents);
  scale_edges(solver, tangents);
}

void tw_orthogonalise(double edges[3][3], double lower[3][3]) {
  for (int i = 0; i < 2; i++) {
    const double inverse_square = 1 / tw_dot(edges[i], edges[i]);
    for (int j = i + 1; j < 3; j++) {
      lower[j][i] = tw_dot(edges[j], edges[i]) * inverse_square;
      for (int c = 0; c < 3; c++) edges[j][c] -= lower[j][i] * edges[i][c];
    }
  }
}

tw_matrix tw_deformation(const tw_mesh *mesh, int64_t element, const tw_node_shapes *at) {
  tw_matrix edges, tangents;
  double point[3];
  tw_element_edges(mesh, element, edges.of);
  tw_map_point(mesh, element, at, point, tangents.of);
  return tw_transposed(tw_product(tw_inverse(edges), tangents));
}

tw_face_frame tw_frame_of_face(int dimension, int face, double edges[3][3]) {
  double tangent[2][3], normal[3];
  tw_face_tangents(dimension, face, edges, tangent);
  tw_cross(tangent[0], tangent[1], normal);
  const double square = tw_dot(tangent[0], tangent[0]), handedness = copysign(1, tw_determinant(edges));
  return (tw_face_frame){(face % 2 ? -handedness : handedness) * square / sqrt(tw_dot(normal, normal)),
                         tw_dot(tangent[0], tangent[1]) / square};
}

void tw_normal_cross(tw_face_frame frame, const double u[2], double turned[2]) {
  turned[0] = frame.stretch * (frame.shear * u[0] - u[1]);
  turned[1] = frame.shear * turned[0] + u[0] / frame.stretch;
}

/* The inverse of n x is its negative. */
void tw_frame_ratio(tw_face_frame curved, tw_face_frame straight, double ratio[2][2]) {
  for (int column = 0; column < 2; column++) {
    double once[2], twice[2];
    tw_normal_cross(straight, (double[]){column - 1, -column}, once);
    tw_normal_cross(curved, once, twice);
    for (int row = 0; row < 2; row++) ratio[row][column] = twice[row];
  }
}
