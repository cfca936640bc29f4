#include "mesh/fixture.h"
#include "mesh/lattice.h"

#include <stdlib.h>

static tw_mesh *read_sound(tw_pool *pool, const char *path) {
  tw_mesh *mesh;
  assert_ok(pool->context, tw_mesh_read(pool->context, path, &mesh));
  assert_sound(mesh);
  return mesh;
}

/* Gmsh cuts each square face into four triangles, and each cube into 24 tetrahedra. */
static void assert_is_slab(tw_pool *pool, const tw_mesh *mesh) {
  assert_int_equal(mesh->total.boundary_faces, 40);
  assert_near(tw_mesh_volume(mesh), 2, 1e-9);
  assert_string_equal(list_groups(pool, &mesh->regions), "left half=24;all=48");
  assert_string_equal(list_groups(pool, &mesh->face_groups), "entrée=4;#7=4");
}

static void all_gmsh_formats_give_the_same_mesh(void **state) {
  static const char *const paths[] = {"slab_22_text.msh", "slab_22_binary.msh", "slab_41_text.msh",
                                      "slab_41_binary.msh", "slab.geo"};
  for (int i = 0; i < COUNT_OF(paths); i++) {
    tw_mesh *mesh = read_sound(*state, paths[i]);
    assert_is_slab(*state, mesh);
    tw_mesh_free(mesh);
  }
}

static void assert_nodes_on_lattice(const tw_mesh *mesh) {
  const int count = tw_coefficient_count(mesh->dimension, mesh->geometric_order);
  for (int64_t node = 0; node < count * mesh->element_count; node++) {
    int weight[4];
    double barycentric[4], point[3];
    tw_exponents(mesh->dimension, mesh->geometric_order, (int)(node % count), weight);
    for (int i = 0; i < 4; i++) barycentric[i] = (double)weight[i] / mesh->geometric_order;
    tw_element_point(mesh, node / count, barycentric, point);
    for (int c = 0; c < 3; c++) assert_near(mesh->node[node][c], point[c], 1e-8);
  }
}

static void high_order_nodes_follow_the_sorted_corners(void **state) {
  tw_pool *pool = *state;
  tw_mesh *mesh;
  for (int order = 2; order <= TW_MAX_GEOMETRIC_ORDER; order++)
    for (int dimension = 2; dimension <= 3; dimension++) {
      mesh = read_sound(pool, tw_pool_printf(pool, "%s_order_%d.msh", dimension == 3 ? "slab" : "square", order));
      assert_true(mesh->dimension == dimension && mesh->geometric_order == order);
      assert_nodes_on_lattice(mesh);
      tw_mesh_free(mesh);
    }
  assert_fails(pool->context, tw_mesh_read(pool->context, "slab_order_5.msh", &mesh), TW_BAD_INPUT, "orders above 4");
}

static void gambit_lists_corners_among_the_nodes_and_numbers_faces(void **state) {
  static const char text[] = "NUMNP NELEM NGRPS NBSETS NDFCD NDFVL\n10 1 1 1 3 3\nENDOFSECTION\n"
                             "NODAL COORDINATES 2.4.6\n/ a comment\n"
                             "9 0 0 0\n2 1 0 0\n3 2.0D+000 0 0\n4 0 1 0\n5 1 1 0\n6 0 2 0\n7 0 0 1\n8 1 0 1\n1 0 1 1\n"
                             "10 0 0 2\nENDOFSECTION\n"
                             "ELEMENTS/CELLS 2.4.6\n5 6 10 9 2 3 4 5 6 7\n 8 1 10\nENDOFSECTION\n"
                             "ELEMENT GROUP 2.4.6\nGROUP: 3 ELEMENTS: 1 MATERIAL: 1.5 NFLAGS: 0\n  air\n0\n5\n"
                             "ENDOFSECTION\n"
                             "BOUNDARY CONDITIONS 2.4.6\n  floor 2       1 1 0 6\n5 6 1\nENDOFSECTION\n";
  tw_pool *pool = *state;
  tw_mesh *mesh;
  assert_ok(pool->context, read_text(pool->context, ".NEU", text, &mesh));
  assert_nodes_on_lattice(mesh);
  assert_string_equal(list_groups(pool, &mesh->regions), "air=1");
  assert_string_equal(list_groups(pool, &mesh->face_groups), "floor 2=1");
  for (int face = 0; face < 4; face++)
    assert_int_equal(mesh->face_label[0][face], mesh->position[mesh->corner[0][face]][2] == 2);
  tw_mesh_free(mesh);
}

static void editors_may_change_blanks_and_line_ends(void **state) {
  static const char *const paths[] = {"slab_22_text.msh", "slab_41_text.msh"};
  static const char *const line_ends[] = {"\r\n", "\r", " \t\n", "\n\n", "\n  "};
  tw_pool *pool = *state;
  for (int i = 0; i < COUNT_OF(paths) * COUNT_OF(line_ends); i++) {
    size_t bytes;
    const char *text = "\xef\xbb\xbf";
    for (char *rest = load_file(pool, paths[i % 2], &bytes); rest;)
      text = tw_pool_printf(pool, "%s%s%s", text, strsep(&rest, "\n"), line_ends[i / 2]);
    tw_mesh *mesh;
    assert_ok(pool->context, read_text(pool->context, ".msh", text, &mesh));
    assert_is_slab(pool, mesh);
    tw_mesh_free(mesh);
  }
}

static void gmsh_says_what_is_wrong_with_a_geometry(void **state) {
  tw_context *context = context_of(state);
  tw_mesh *mesh;
  assert_fails(context, read_text(context, ".geo", "Point(1) = {0, 0, depth};\n", &mesh), TW_BAD_INPUT, "depth");
  assert_fails(context, read_text(context, ".geo", "", &mesh), TW_BAD_INPUT, "has no triangles or tetrahedra");
  assert_fails(context, read_text(context, ".geo", "Include \"slab.geo\";\nMesh.ElementOrder = 5;\n", &mesh),
               TW_BAD_INPUT, ".geo: in the mesh that Gmsh made of it, geometric orders above 4");
  assert_fails(context, tw_mesh_read(context, "absent.geo", &mesh), TW_BAD_INPUT, "cannot open the geometry");
  const char *path = tw_pool_printf(*state, "%s", getenv("PATH"));
  setenv("PATH", "/nonexistent", true);
  const tw_status status = tw_mesh_read(context, "slab.geo", &mesh);
  setenv("PATH", path, true);
  assert_fails(context, status, TW_IO, "Install Gmsh");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(all_gmsh_formats_give_the_same_mesh),
      cmocka_unit_test(high_order_nodes_follow_the_sorted_corners),
      cmocka_unit_test(gambit_lists_corners_among_the_nodes_and_numbers_faces),
      cmocka_unit_test(editors_may_change_blanks_and_line_ends),
      cmocka_unit_test(gmsh_says_what_is_wrong_with_a_geometry),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
