#include "solver/element_step.h"

#include "basis/bernstein.h"
#include "mesh/geometry.h"
#include "solver/shape.h"
#include "solver/sides.h"

/* dt = C r / (c (N + 1) (N + 3)), by dimension. */
static const tw_steps courant[2] = {{{[TW_ADER] = 3.1, [TW_LSERK] = 7.8}}, {{[TW_ADER] = 2.4, [TW_LSERK] = 6.0}}};
/* The greatest rate times step of an ordinary differential equation. */
static const tw_steps reach = {{[TW_ADER] = 1, [TW_LSERK] = 2.5}};

/* The least inradius of the simplices that touch a curved element at its points. The upwind flux measures jumps as on
 * the straight face, so a face counts by how much more that can damp them. */
static double curved_radius(const tw_solver *solver, int64_t element) {
  const tw_mesh *mesh = solver->mesh;
  double edges[3][3], least = INFINITY;
  tw_face_frame straight[4];
  tw_element_edges(mesh, element, edges);
  for (int face = 0; face <= mesh->dimension; face++) straight[face] = tw_frame_of_face(mesh->dimension, face, edges);
  for (int q = 0; q < solver->metric_points.points.count; q++) {
    double point[3], areas = 0;
    tw_map_point(mesh, element, &solver->metric_points.shapes[q], point, edges);
    for (int face = 0; face <= mesh->dimension; face++) {
      double tangent[2][3], normal[3], ratio[2][2];
      tw_face_tangents(mesh->dimension, face, edges, tangent);
      tw_cross(tangent[0], tangent[1], normal);
      tw_frame_ratio(tw_frame_of_face(mesh->dimension, face, edges), straight[face], ratio);
      const double mean = (ratio[0][0] + ratio[1][1]) / 2; /* of two eigenvalues whose product is 1 */
      areas += sqrt(tw_dot(normal, normal)) * (mean + sqrt(fmax(mean * mean - 1, 0)));
    }
    least = fmin(least, fabs(tw_determinant(edges)) / areas);
  }
  return least;
}

static double pml_rate(const tw_solver *solver, int64_t element) {
  double sigma[3 * TW_MAX_COEFFICIENTS], most = 0;
  tw_pml_rates(&solver->physics.pml, solver->mesh, element, solver->problem->order, sigma);
  for (int i = 0; i < 3 * solver->plan.coefficients; i++) most = fmax(most, sigma[i]);
  return most + solver->physics.pml.shift;
}

/* ADER integrates a wall's filter implicitly. */
static double wall_rate(const tw_solver *solver, int64_t element) {
  const tw_mesh *mesh = solver->mesh;
  double most = 0;
  for (int face = 0; face <= mesh->dimension; face++) {
    if (!mesh->face_label[element][face] && mesh->regions.label_count < 3) continue; /* no wall, and no other region */
    const tw_side side = tw_meet_side(solver, 4 * element + face);
    if (side.loaded && side.wall.kind == TW_CONDUCTING) most = fmax(most, side.wall.impedance.rate);
  }
  return most;
}

tw_steps tw_stable_steps(const tw_solver *solver, int64_t element) {
  tw_steps steps = {{INFINITY, INFINITY, INFINITY}};
  const tw_medium *medium = tw_medium_of(solver, element);
  if (medium->conductor) return steps;
  const tw_traits traits = tw_traits_of(solver, element);
  const int order = solver->problem->order;
  const double radius = traits.metrics ? curved_radius(solver, element) : tw_element_inradius(solver->mesh, element);
  const double wave_rate = medium->speed * (order + 1) * (order + 3) / radius;
  const double rate = fmax(traits.responds ? medium->current.rate : 0, traits.pml ? pml_rate(solver, element) : 0);
  for (tw_integrator i = TW_ADER; i <= TW_LSERK; i++)
    steps.of[i] = 1 / (wave_rate / courant[solver->mesh->dimension - 2].of[i] + rate / reach.of[i]);
  steps.of[TW_LSERK] = fmin(steps.of[TW_LSERK], reach.of[TW_LSERK] / wall_rate(solver, element));
  return steps;
}
