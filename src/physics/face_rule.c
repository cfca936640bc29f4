#include "physics/face_rule.h"

#include "basis/bernstein.h"
#include "mesh/geometry.h"

#include <math.h>

tw_status tw_make_face_rule(tw_pool *pool, const tw_mesh *mesh, int order, tw_face_rule *rule) {
  *rule = (tw_face_rule){.mesh = mesh, .coefficients = tw_coefficient_count(mesh->dimension - 1, order)};
  TW_TRY(tw_quadrature_points(pool, mesh->dimension - 1, order, 2 * order + 4, &rule->points));
  const int count = rule->points.count;
  TW_NEW(pool, rule->shapes, (mesh->dimension + 1) * count);
  for (int face = 0; face <= mesh->dimension; face++)
    for (int q = 0; q < count; q++)
      tw_find_face_shapes(mesh, face, rule->points.barycentric[q], &rule->shapes[face * count + q]);
  return tw_projection_table(pool, mesh->dimension - 1, order, &rule->points, &rule->projection);
}

void tw_place_face_points(const tw_face_rule *rule, int64_t side, tw_face_point *points) {
  const int count = rule->points.count;
  const int handedness = tw_side_frame(rule->mesh, side, (double[3][3]){{0}}, points->a, points->b);
  for (int q = 0; q < count; q++) {
    tw_face_point *point = &points[q];
    tw_map_side_point(rule->mesh, side, &rule->shapes[side % 4 * count + q], point->position, point->a, point->b);
    tw_cross(point->a, point->b, point->normal);
    const double length = sqrt(tw_dot(point->normal, point->normal));
    for (int c = 0; c < 3; c++) point->normal[c] *= handedness / length;
    point->area = length * rule->points.weight[q] / (rule->mesh->dimension - 1);
  }
}

void tw_add_tangential(const tw_face_rule *rule, const tw_face_point *points, int index, const double vector[3],
                       double weight, double *rows) {
  const int count = rule->coefficients;
  const double along_a = weight * tw_dot(vector, points[index].a), along_b = weight * tw_dot(vector, points[index].b);
  for (int p = 0; p < count; p++) {
    rows[p] += along_a * rule->projection[index * count + p];
    rows[count + p] += along_b * rule->projection[index * count + p];
  }
}
