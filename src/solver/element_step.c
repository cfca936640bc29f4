#include "solver/element_step.h"

#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "mesh/side.h"
#include "solver/sides.h"

/* The upwind flux's damping sets the step. Entry k is the greatest sum of a polynomial's mean squares on k + 1 faces,
 * if its mean square in the element is 1; by dimension and order. */
static const double trace_bound[2][TW_MAX_ORDER][4] = {{{3, 4.73, 6},
                                                        {6, 8.88, 10.9},
                                                        {10, 14.42, 16.29},
                                                        {15, 21.35, 24},
                                                        {21, 29.66, 31.88},
                                                        {28, 39.36, 42.42},
                                                        {36, 50.45, 52.89},
                                                        {45, 62.92, 66.25}},
                                                       {{2.67, 4.3, 5.63, 6.67},
                                                        {5, 7.53, 9.45, 11.26},
                                                        {8, 11.69, 14.37, 15.72},
                                                        {11.67, 16.77, 20.39, 22.55},
                                                        {16, 22.77, 27.52, 28.94},
                                                        {21, 29.7, 35.75, 37.99},
                                                        {26.67, 37.56, 45.08, 46.45},
                                                        {33, 46.33, 55.5, 57.69}}};
/* The greatest step times the rate of an ordinary differential equation. */
static const tw_steps rate_reach = {{[TW_ADER] = 1, [TW_LSERK] = 2.5}};

/* The same for that damping. ADER takes it by Euler's rule, whose limit is 2. Runge-Kutta's is 4.66, and its steps may
 * be longer as the order rises. */
static double damping_reach(tw_integrator integrator, int order) {
  return integrator == TW_ADER ? 1.92 : fmin(4.4 + 0.1 * order, 4.9);
}

/* Bounds the damping, at speed 1, in a simplex with these edges and doubled areas. The greatest eigenvalue is convex in
 * the areas, so it is below what their falling order gives. */
static double damping_of(const tw_solver *solver, double edges[3][3], double areas[4]) {
  const int dimension = solver->mesh->dimension;
  for (int end = 3; end > 0; end--)
    for (int i = 0; i < end; i++) {
      const double greater = tw_greater(areas[i], areas[i + 1]);
      areas[i + 1] = tw_lesser(areas[i], areas[i + 1]);
      areas[i] = greater;
    }
  const double *bound = trace_bound[dimension - 2][solver->problem->order - 1];
  double sum = 0;
  for (int k = 0; k <= dimension; k++) sum += areas[k] * (bound[k] - (k ? bound[k - 1] : 0));
  return dimension * sum / fabs(tw_determinant(edges));
}

/* With its tangents a and b, a and b - shear a are orthogonal. */
typedef struct {
  double area, shear, inverse_length[2]; /* the last of those two */
} straight_face;

static straight_face describe_face(double tangent[2][3], double area) {
  const double length = sqrt(tw_dot(tangent[0], tangent[0]));
  return (straight_face){area, tw_dot(tangent[0], tangent[1]) / (length * length), {1 / length, length / area}};
}

/* The square of the most that any direction is stretched, from the straight face to the one with these tangents. */
static double squared_stretch(const straight_face *face, double tangent[2][3]) {
  double u[3], v[3];
  for (int c = 0; c < 3; c++) {
    u[c] = face->inverse_length[0] * tangent[0][c];
    v[c] = face->inverse_length[1] * (tangent[1][c] - face->shear * tangent[0][c]);
  }
  const double mean = (tw_dot(u, u) + tw_dot(v, v)) / 2, excess = tw_dot(u, u) - mean, across = tw_dot(u, v);
  return mean + sqrt(excess * excess + across * across);
}

/* A curved element counts as the worst of the simplices that touch it at its points. The flux measures jumps as on the
 * straight faces, so each of those counts by how far it is stretched. */
static double element_damping(const tw_solver *solver, int64_t element, bool curved) {
  const tw_mesh *mesh = solver->mesh;
  double edges[3][3], tangent[2][3], normal[3], point[3], areas[4] = {0}, most = 0;
  straight_face straight[4];
  tw_element_edges(mesh, element, edges);
  for (int face = 0; face <= mesh->dimension; face++) {
    tw_face_tangents(mesh->dimension, face, edges, tangent);
    tw_cross(tangent[0], tangent[1], normal);
    areas[face] = sqrt(tw_dot(normal, normal));
    if (curved) straight[face] = describe_face(tangent, areas[face]);
  }
  if (!curved) return damping_of(solver, edges, areas);
  for (int q = 0; q < solver->metric_points.points.count; q++) {
    tw_map_point(mesh, element, &solver->metric_points.shapes[q], point, edges);
    for (int face = 0; face <= mesh->dimension; face++) {
      tw_face_tangents(mesh->dimension, face, edges, tangent);
      areas[face] = straight[face].area * squared_stretch(&straight[face], tangent);
    }
    most = tw_greater(most, damping_of(solver, edges, areas));
  }
  return most;
}

static double pml_rate(const tw_solver *solver, int64_t element) {
  const double *sigma = solver->pml_rates[element];
  return fmax(sigma[0], fmax(sigma[1], sigma[2])) + solver->physics.pml.shift;
}

/* ADER integrates a wall's filter implicitly. */
static double wall_rate(const tw_solver *solver, int64_t element) {
  double most = 0;
  for (int face = 0; face <= solver->mesh->dimension; face++) {
    const tw_side side = tw_meet_side(solver, 4 * element + face);
    if (side.loaded && side.wall.kind == TW_CONDUCTING) most = fmax(most, side.wall.impedance.rate);
  }
  return most;
}

tw_steps tw_stable_steps(const tw_solver *solver, int64_t element, bool with_walls) {
  tw_steps steps = {{INFINITY, INFINITY, INFINITY}};
  const tw_medium *medium = tw_medium_of(solver, element);
  if (medium->conductor) return steps;
  const tw_traits traits = tw_traits_of(solver, element);
  const double damping = medium->speed * element_damping(solver, element, traits.metrics);
  const double rate =
      fmax(traits.responds ? medium->current.rate : 0, traits.stretches ? pml_rate(solver, element) : 0);
  for (tw_integrator i = TW_ADER; i <= TW_LSERK; i++)
    steps.of[i] = 1 / (damping / damping_reach(i, solver->problem->order) + rate / rate_reach.of[i]);
  if (with_walls) steps.of[TW_LSERK] = fmin(steps.of[TW_LSERK], rate_reach.of[TW_LSERK] / wall_rate(solver, element));
  return steps;
}
