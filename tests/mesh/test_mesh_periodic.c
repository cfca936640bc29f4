#include "mesh/curved.h"
#include "mesh/fixture.h"

static const bool along_x[3] = {true}, along_x_and_y[3] = {true, true};

/* Both sides of each face have the same points in the same order, but for one translation. */
static void assert_faces_coincide(const tw_mesh *mesh) {
  static const double samples[3][3] = {{0.1, 0.9, 0}, {0.6, 0.4, 0}, {0.3, 0.2, 0.5}};
  assert_sound(mesh);
  for (int64_t side = 0; side < 4 * mesh->element_count; side++) {
    const int64_t sides[2] = {side, mesh->neighbour[side / 4][side % 4]};
    double point[3][2][3];
    for (int i = 0; i < mesh->dimension && sides[1] >= 0; i++) {
      for (int k = 0; k < 2; k++) {
        double at[4] = {0};
        for (int j = 0; j < 3; j++) at[tw_face_corner((int)(sides[k] % 4), j)] = samples[i][j];
        tw_true_point(mesh, sides[k] / 4, at, point[i][k]);
      }
      for (int c = 0; c < 3; c++) assert_near(point[i][1][c] - point[i][0][c], point[0][1][c] - point[0][0][c], 1e-7);
    }
  }
}

static int walls_on_plane(const tw_mesh *mesh, int axis, double level) {
  int count = 0;
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++) {
      bool on = mesh->neighbour[element][face] == TW_NO_NEIGHBOUR;
      for (int i = 0; i < mesh->dimension; i++)
        on &= fabs(mesh->position[mesh->corner[element][tw_face_corner(face, i)]][axis] - level) < 1e-9;
      count += on;
    }
  return count;
}

static void boxes_join_even_across_one_cell(void **state) {
  tw_context *context = context_of(state);
  for (int64_t cells = 1; cells <= 3; cells++)
    for (int axes = 1; axes < 8; axes++) {
      const bool along[3] = {axes & 1, axes & 2, axes & 4};
      tw_mesh *mesh;
      assert_ok(context, tw_mesh_box(context, (double[]){-1, 0, 5}, (double[]){1, 1e-3, 9},
                                     (int64_t[]){cells, cells, cells}, &mesh));
      assert_ok(context, tw_mesh_join_sides(mesh, along));
      assert_faces_coincide(mesh);
      assert_int_equal(mesh->total.boundary_faces, 4 * cells * cells * (3 - __builtin_popcount(axes)));
      for (int side = 0; side < 6; side++)
        assert_int_equal(mesh->face_groups.group[side].joined, along[side / 2] * 2 * cells * cells);
      tw_mesh_free(mesh);
    }
}

static void geometries_are_meshed_with_matching_sides(void **state) {
  static const char *const cells[] = {
      /* A ball that crosses a side, and sizes that differ from side to side. */
      SOLIDS "Box(1) = {0, 0, 0, 1, 1, 2}; Sphere(2) = {0, 0.5, 1, 0.3}; Sphere(3) = {1, 0.5, 1, 0.3};\n"
             "Rotate{{0, 1, 0}, {0, 0.5, 1}, Pi / 2}{Volume{2};} Rotate{{0, 1, 0}, {1, 0.5, 1}, Pi / 2}{Volume{3};}\n"
             "BooleanDifference{Volume{1}; Delete;}{Volume{2, 3}; Delete;}\n"
             "Field[1] = MathEval; Field[1].F = \"0.25 + 0.2 * x + 0.1 * y\"; Background Field = 1;\n",
      /* Layers, of which the file ties one pair of sides, the other way round. */
      SOLIDS "Box(1) = {0, 0, 0, 1, 1, 1}; Box(2) = {0, 0, 1, 1, 1, 0.1}; Coherence; Mesh.MeshSizeMin = 0.4;\n"
             "Periodic Surface{1} = {2} Translate{-1, 0, 0}; Periodic Surface{7} = {8} Translate{-1, 0, 0};\n",
      "Point(1) = {0, 0, 0, 0.1}; Point(2) = {1, 0, 0, 0.5}; Point(3) = {1, 1, 0, 0.3}; Point(4) = {0, 1, 0, 0.2};\n"
      "Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};\n"
      "Curve Loop(1) = {1:4}; Plane Surface(1) = {1};\n",
      "Point(1) = {0, 0, 0, 0.2}; Point(2) = {1, 0, 0, 0.5}; Point(3) = {1, 1, 0, 0.3}; Point(4) = {0, 1, 0, 0.4};\n"
      "Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};\n"
      "Curve Loop(1) = {1:4}; Plane Surface(1) = {1}; Extrude{0, 0, 1}{Surface{1};}\n",
  };
  tw_context *context = context_of(state);
  for (int i = 0; i < COUNT_OF(cells); i++) {
    tw_mesh *mesh;
    assert_ok(context, read_cell(context, ".geo", cells[i], along_x_and_y, &mesh));
    assert_faces_coincide(mesh);
    for (int side = 0; side < 4; side++) assert_int_equal(walls_on_plane(mesh, side / 2, side % 2), 0);
    tw_mesh_free(mesh);
  }
}

#define NOTCHED                                                                                                        \
  SOLIDS "Rectangle(1) = {0, 0, 0, 1, 3}; Rectangle(2) = {0.5, 1, 0, 0.5, 1};\n"                                       \
         "BooleanDifference{Surface{1}; Delete;}{Surface{2}; Delete;}\n"

static void a_face_that_looks_at_metal_stays_a_wall(void **state) {
  static const char text[] = NOTCHED "Point(20) = {0, 1, 0}; Point(21) = {0, 2, 0};\n"
                                     "BooleanFragments{Surface{1}; Delete;}{Point{20, 21}; Delete;}\n"
                                     "Transfinite Curve{:} = 4;\n";
  tw_context *context = context_of(state);
  tw_mesh *mesh;
  assert_ok(context, read_cell(context, ".geo", text, along_x, &mesh));
  assert_faces_coincide(mesh);
  assert_int_equal(walls_on_plane(mesh, 0, 0), 3);
  assert_int_equal(walls_on_plane(mesh, 0, 1), 0);
  tw_mesh_free(mesh);
}

static void sides_that_cannot_match_are_refused(void **state) {
  tw_context *context = context_of(state);
  tw_mesh *mesh;
  assert_fails(context, read_cell(context, ".geo", NOTCHED "Transfinite Curve{:} = 5;\n", along_x, &mesh), TW_BAD_INPUT,
               "x = 0 and x = 1 are not meshed alike");
  assert_fails(context, read_cell(context, ".geo", SOLIDS "Disk(1) = {0, 0, 0, 1};\n", along_x, &mesh), TW_BAD_INPUT,
               "cannot be periodic along x");
  assert_null(mesh);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(boxes_join_even_across_one_cell),
      cmocka_unit_test(geometries_are_meshed_with_matching_sides),
      cmocka_unit_test(a_face_that_looks_at_metal_stays_a_wall),
      cmocka_unit_test(sides_that_cannot_match_are_refused),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
