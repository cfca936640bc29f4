#include "mesh/curved.h"
#include "mesh/fixture.h"
#include "mesh/locate.h"

#include <stdlib.h>

#define CUT(kind) "BooleanDifference{" kind "{1}; Delete;}{" kind "{2}; Delete;}\n"

static const char ball[] = SOLIDS "Sphere(1) = {0, 0, 0, 1};\n";

static tw_mesh *mesh_geometry(tw_pool *pool, const char *text) {
  tw_mesh *mesh;
  assert_ok(pool->context, read_text(pool->context, ".geo", text, &mesh));
  assert_sound(mesh);
  return mesh;
}

static double true_volume(tw_pool *pool, const tw_mesh *mesh) {
  tw_points rule;
  tw_node_shapes *shapes;
  assert_ok(pool->context, tw_quadrature_points(pool, mesh->dimension, 1, 9, &rule));
  assert_ok(pool->context, tw_list_node_shapes(pool, mesh, &rule, &shapes));
  double(*positions)[3] = allocate(pool, rule.count, sizeof *positions);
  double *measure = allocate(pool, rule.count, sizeof *measure), volume = 0;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    tw_map_points(mesh, element, &rule, shapes, positions, measure);
    for (int i = 0; i < rule.count; i++) volume += measure[i];
  }
  return volume;
}

/* Gmsh by itself inverts elements around the small ball and the small hole, and cannot mesh the wire at all. */
static void geometries_are_meshed_curved_and_valid(void **state) {
  static const struct {
    const char *text;
    double around, curved, tolerance; /* the volume is the sum of the first two */
  } shapes[] = {
      {ball, 0, 4 * M_PI / 3, 1e-5},
      {SOLIDS "Disk(1) = {0, 0, 0, 2e-3};\n", 0, 4e-6 * M_PI, 1e-7},
      {SOLIDS "Rectangle(1) = {-2, -2, 0, 4, 4}; Disk(2) = {1.48, 0, 0, 0.5};\n" CUT("Surface"), 16, -M_PI / 4, 1e-4},
      {SOLIDS "Box(1) = {-1, -1, -1, 2, 2, 2}; Sphere(2) = {0, 0, 0, 0.2};\n" CUT("Volume") "Mesh.MeshSizeMax = 0.6;\n",
       8, -0.032 * M_PI / 3, 2e-3},
      {SOLIDS "Box(1) = {-1, -1, -1, 2, 2, 2}; Cylinder(2) = {0, 0, -0.5, 0, 0, 1, 0.03};\n" CUT(
           "Volume") "Mesh.MeshSizeMax = 1;\n",
       8, -9e-4 * M_PI, 2e-3},
  };
  for (int i = 0; i < COUNT_OF(shapes); i++) {
    tw_mesh *mesh = mesh_geometry(*state, shapes[i].text);
    assert_int_equal(mesh->geometric_order, 4);
    assert_near((true_volume(*state, mesh) - shapes[i].around) / shapes[i].curved, 1, shapes[i].tolerance);
    tw_mesh_free(mesh);
  }
  assert_int_equal(tw_warning_count(context_of(state)), 0);
}

static void a_geometry_gets_the_order_that_it_needs_or_sets(void **state) {
  static const struct {
    const char *text;
    int order;
  } shapes[] = {
      {SOLIDS "Box(1) = {0, 0, 0, 1, 1, 1}; Rotate{{1, 2, 3}, {0, 0, 0}, 1}{Volume{1};} Mesh.MeshSizeMin = 0.5;\n", 1},
      {SOLIDS "Rectangle(1) = {0, 0, 0, 1, 1}; Mesh 2;\n", 1},
      {SOLIDS "Disk(1) = {0, 0, 0, 1}; Mesh 2;\n", 4},
      {SOLIDS "Disk(1) = {0, 0, 0, 1}; Mesh.ElementOrder = 1;\n", 1},
      {SOLIDS "Disk(1) = {0, 0, 0, 1}; Mesh.ElementOrder = 2;\n", 2},
  };
  for (int i = 0; i < COUNT_OF(shapes); i++) {
    tw_mesh *mesh = mesh_geometry(*state, shapes[i].text);
    assert_int_equal(mesh->geometric_order, shapes[i].order);
    assert_int_equal(mesh->node != NULL, shapes[i].order > 1);
    tw_mesh_free(mesh);
  }
}

/* The map of order 3 with x = u + a ((u - 0.4)^3 + 0.064 - 0.28 u) and the other coordinates as they are. Its Jacobian
 * is least on the line or plane u = 0.4, which holds no node: 1 - 0.28 a. */
static tw_status read_pinched(tw_pool *pool, int dimension, double least_jacobian, tw_mesh **mesh) {
  static const char *const thirds[] = {
      "000 300 030 100 200 210 120 020 010 110",
      "000 300 030 003 100 200 210 120 020 010 002 001 012 021 102 201 110 101 011 111"};
  const int count = tw_coefficient_count(dimension, 3);
  const char *nodes = "", *element = "", *at = thirds[dimension - 2];
  for (int node = 1; node <= count; node++, at += 4) {
    const double u = (at[0] - '0') / 3.0, x = u + (1 - least_jacobian) / 0.28 * (pow(u - 0.4, 3) + 0.064 - 0.28 * u);
    nodes = tw_pool_printf(pool, "%s%d %.17g %.17g %.17g\n", nodes, node, x, (at[1] - '0') / 3.0, (at[2] - '0') / 3.0);
    element = tw_pool_printf(pool, "%s %d", element, node);
  }
  return read_text(
      pool->context, ".msh",
      tw_pool_printf(
          pool,
          "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n%d\n%s$EndNodes\n$Elements\n1\n17 %d 0%s\n$EndElements\n",
          count, nodes, dimension == 2 ? 21 : 29, element),
      mesh);
}

static void an_element_is_refused_just_when_it_is_inverted(void **state) {
  tw_pool *pool = *state;
  for (int dimension = 2; dimension <= 3; dimension++) {
    tw_mesh *mesh;
    assert_fails(pool->context, read_pinched(pool, dimension, -1e-3, &mesh), TW_BAD_INPUT,
                 "curved element 17 near (0.");
    assert_null(mesh);
    assert_ok(pool->context, read_pinched(pool, dimension, 1e-3, &mesh));
    tw_mesh_free(mesh);
  }
}

/* Each of three points in turn lies on the sphere, between it and the straight faces, and outside. */
static void points_are_found_up_to_the_curved_wall(void **state) {
  enum { COUNT = 1500 };
  static const double radii[3] = {1, 0.995, 1.002};
  tw_pool *pool = *state;
  tw_mesh *mesh = mesh_geometry(pool, ball);
  double(*points)[3] = allocate(pool, COUNT, sizeof *points);
  tw_location *found = allocate(pool, COUNT, sizeof *found);
  unsigned short seed[3] = {5};
  for (int i = 0; i < COUNT; i++) {
    for (int c = 0; c < 3; c++) points[i][c] = erand48(seed) - 0.5;
    const double scale = radii[i % 3] / sqrt(tw_dot(points[i], points[i]));
    for (int c = 0; c < 3; c++) points[i][c] *= scale;
  }
  assert_ok(pool->context, tw_mesh_locate(pool->context, mesh, (const double(*)[3])points, COUNT, found));
  for (int i = 0; i < COUNT; i++) {
    assert_int_equal(found[i].element < 0, i % 3 == 2);
    if (found[i].element < 0) continue;
    double point[3];
    tw_true_point(mesh, found[i].element, found[i].barycentric, point);
    for (int c = 0; c < 3; c++) assert_near(point[c], points[i][c], 1e-12);
  }
  tw_mesh_free(mesh);
}

static void every_node_is_found_in_strongly_curved_elements(void **state) {
  tw_pool *pool = *state;
  tw_mesh *mesh =
      mesh_geometry(pool, SOLIDS "Box(1) = {-1, -1, -1, 2, 2, 2}; Sphere(2) = {0, 0, 0, 0.3};\n" CUT("Volume"));
  const int64_t count = mesh->element_count * TW_MAX_NODES;
  tw_location *found = allocate(pool, count, sizeof *found);
  assert_ok(pool->context, tw_mesh_locate(pool->context, mesh, (const double(*)[3])mesh->node, count, found));
  for (int64_t i = 0; i < count; i++) assert_in_range(found[i].element, 0, i / TW_MAX_NODES);
  tw_mesh_free(mesh);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(geometries_are_meshed_curved_and_valid),
      cmocka_unit_test(a_geometry_gets_the_order_that_it_needs_or_sets),
      cmocka_unit_test(an_element_is_refused_just_when_it_is_inverted),
      cmocka_unit_test(points_are_found_up_to_the_curved_wall),
      cmocka_unit_test(every_node_is_found_in_strongly_curved_elements),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
