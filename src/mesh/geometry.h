/* Measures of straight-sided elements, in the mesh's unit. */
#ifndef TW_MESH_GEOMETRY_H
#define TW_MESH_GEOMETRY_H

#include "mesh/mesh.h"

static inline double tw_dot(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static inline void tw_cross(const double a[3], const double b[3], double out[3]) {
  for (int c = 0; c < 3; c++) out[c] = a[(c + 1) % 3] * b[(c + 2) % 3] - a[(c + 2) % 3] * b[(c + 1) % 3];
}

/* The edges from corner 0 to the other corners. A triangle's third edge is the unit vector along z. */
void tw_element_edges(const tw_mesh *mesh, int64_t element, double edges[3][3]);
/* The point with these barycentric coordinates. */
void tw_element_point(const tw_mesh *mesh, int64_t element, const double barycentric[4], double point[3]);
void tw_element_centre(const tw_mesh *mesh, int64_t element, double centre[3]);
/* Positive; a triangle's is its area. */
double tw_element_volume(const tw_mesh *mesh, int64_t element);
double tw_element_inradius(const tw_mesh *mesh, int64_t element);

void tw_mesh_bounds(const tw_mesh *mesh, double min[3], double max[3]);
double tw_mesh_volume(const tw_mesh *mesh);

#endif
