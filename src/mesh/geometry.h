/* Measures of straight-sided elements, in the mesh's unit. */
#ifndef TW_MESH_GEOMETRY_H
#define TW_MESH_GEOMETRY_H

#include "mesh/mesh.h"

static inline double tw_dot(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static inline void tw_cross(const double a[3], const double b[3], double out[3]) {
  for (int c = 0; c < 3; c++) out[c] = a[(c + 1) % 3] * b[(c + 2) % 3] - a[(c + 2) % 3] * b[(c + 1) % 3];
}

/* Six times the signed volume that the edges span; twice the signed area for a triangle's. */
static inline double tw_determinant(double edges[3][3]) {
  double normal[3];
  tw_cross(edges[1], edges[2], normal);
  return tw_dot(edges[0], normal);
}

/* The edges from corner 0 to the other corners. A triangle's third edge is the unit vector along z. */
void tw_element_edges(const tw_mesh *mesh, int64_t element, double edges[3][3]);
/* The point with these barycentric coordinates. */
void tw_element_point(const tw_mesh *mesh, int64_t element, const double barycentric[4], double point[3]);
void tw_element_points(const tw_mesh *mesh, int64_t element, const double (*barycentric)[4], int count,
                       double (*points)[3]);
void tw_element_centre(const tw_mesh *mesh, int64_t element, double centre[3]);
/* Positive; a triangle's is its area. */
double tw_element_volume(const tw_mesh *mesh, int64_t element);
double tw_element_inradius(const tw_mesh *mesh, int64_t element);
double tw_element_mean_edge(const tw_mesh *mesh, int64_t element);
double tw_element_longest_edge(const tw_mesh *mesh, int64_t element);
/* The spacing of doubles, within a factor of two, where the element lies. */
double tw_element_rounding(const tw_mesh *mesh, int64_t element);

/* An element's barycentric coordinates, as functions of position. */
typedef struct {
  int corners;
  double origin[3];
  double gradient[4][3]; /* row f points inward from face f; its length is 1 / (the height over that face) */
} tw_frame;

void tw_element_frame(const tw_mesh *mesh, int64_t element, tw_frame *frame);

static inline void tw_barycentric(const tw_frame *frame, const double point[3], double barycentric[4]) {
  const double offset[3] = {point[0] - frame->origin[0], point[1] - frame->origin[1], point[2] - frame->origin[2]};
  for (int f = 0; f < 4; f++) barycentric[f] = (f == 0) + tw_dot(frame->gradient[f], offset);
}

/* "element 7 near (0.5, 1, 0)", for messages. */
typedef struct {
  char text[112];
} tw_whereabouts;
tw_whereabouts tw_element_place(const tw_mesh *mesh, int64_t element);

/* Of this rank's part. The bounds take in the nodes of curved elements. */
void tw_mesh_bounds(const tw_mesh *mesh, double min[3], double max[3]);
double tw_mesh_volume(const tw_mesh *mesh);

#endif
