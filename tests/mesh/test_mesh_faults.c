#include "mesh/fixture.h"

/* A unit tetrahedron on the nodes 1 to 4, with further nodes and elements as lines of MSH 2.2. */
typedef struct {
  const char *nodes, *elements, *cause;
} addition;

static int count_lines(const char *text) {
  int count = 0;
  for (; *text; text++) count += *text == '\n';
  return count;
}

static tw_status read_with(tw_pool *pool, const addition *more, tw_mesh **mesh) {
  const char *text =
      tw_pool_printf(pool,
                     "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n%d\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n%s"
                     "$EndNodes\n$Elements\n%d\n1 4 0 1 2 3 4\n%s$EndElements\n",
                     4 + count_lines(more->nodes), more->nodes, 1 + count_lines(more->elements), more->elements);
  return read_text(pool->context, ".msh", text, mesh);
}

static void each_fault_is_refused_with_its_cause(void **state) {
  static const addition rows[] = {
      {"5 0,5 0 0\n", "", ".msh:10: expected the next coordinate of $Nodes, found \"0,5\""},
      {"5 1 1\n", "", ".msh:10: this line of $Nodes ends before its coordinate"},
      {"5 1 inf 1\n", "", "node 5 has a coordinate that is not finite"},
      {"4 0 0 2\n", "", "node 4 is defined twice"},
      {"", "2 4 0 1 2 3 9\n", "element 2 uses node 9, which is not defined"},
      {"", "2 4 0 1 2 3 4 1\n", ".msh:14: this line of $Elements has \"1\" after its last number"},
      {"", "2 7 0 1 2 3 4 1\n", "pyramids are not supported"},
      {"", "2 11 0 1 2 3 4 1 2 3 4 1 2\n", "different geometric orders"},
      {"", "2 4 0 1 2 3 3\n", "has zero volume"},
      {"5 0.3 0.3 -1e-12\n", "2 4 0 1 2 3 5\n", "has zero volume"},
      {"5 0.1 0.1 0.1\n", "2 4 0 1 2 3 5\n", "the mesh is folded"},
      {"5 0 0 -1\n6 0 0 -2\n", "2 4 0 1 2 3 5\n3 4 0 1 2 3 6\n", "three elements share the face 1 2 3"},
      {"5 0 0 -1\n6 0.5 0 0\n", "2 4 0 1 6 3 5\n3 4 0 6 2 3 5\n", "as at a hanging node"},
      {"5 0 0 0\n6 1 0 0\n7 0 1 0\n8 0 0 -1\n", "2 4 0 5 6 7 8\n", "touch without sharing nodes"},
      {"5 .1 .1 .1\n6 .2 .1 .1\n7 .1 .2 .1\n8 .1 .1 .2\n", "2 4 0 5 6 7 8\n", "overlap without sharing nodes"}};
  tw_pool *pool = *state;
  for (int i = 0; i < COUNT_OF(rows); i++) {
    tw_mesh *mesh;
    assert_fails(pool->context, read_with(pool, &rows[i], &mesh), TW_BAD_INPUT, rows[i].cause);
    assert_null(mesh);
  }
}

static void what_is_only_unusual_is_accepted(void **state) {
  static const addition rows[] = {
      {"5 0.3 0.3 -1e-6\n", "2 4 0 1 2 3 5\n", "a thin element"},
      {"5 0 -1 0\n6 0 0 -1\n", "2 4 0 1 2 5 6\n", "parts that meet in an edge"},
      {"5 0 0 -1e-4\n6 1 0 -1e-4\n7 0 1 -1e-4\n8 0 0 -1\n", "2 4 0 5 6 7 8\n", "a narrow gap"},
      {"900000000000 0 0 -1\n", "7 4 0 3 900000000000 2 1\n8 4 0 4 3 2 1\n", "a large number, and a repeat"}};
  tw_pool *pool = *state;
  for (int i = 0; i < COUNT_OF(rows); i++) {
    tw_mesh *mesh;
    assert_ok(pool->context, read_with(pool, &rows[i], &mesh));
    assert_sound(mesh);
    assert_int_equal(mesh->total.elements, 2);
    tw_mesh_free(mesh);
  }
}

static void what_is_no_mesh_is_refused(void **state) {
  tw_context *context = context_of(state);
  tw_mesh *mesh;
  assert_fails(context, tw_mesh_read(context, "absent.msh", &mesh), TW_BAD_INPUT, "absent.msh: cannot open the mesh");
  assert_fails(context, tw_mesh_read(context, "part.stl", &mesh), TW_BAD_INPUT, "no known mesh format");
  assert_fails(context, read_text(context, ".msh", " \n", &mesh), TW_BAD_INPUT, "the file is empty");
  assert_fails(context, read_text(context, ".msh", "\xff\xfe$", &mesh), TW_BAD_INPUT, "UTF-16");
  assert_fails(context, read_text(context, ".msh", "NUMNP\n", &mesh), TW_BAD_INPUT, "not a Gmsh mesh");
  assert_fails(context, read_text(context, ".neu", "$MeshFormat\n", &mesh), TW_BAD_INPUT, "not a Gambit neutral file");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_fault_is_refused_with_its_cause),
      cmocka_unit_test(what_is_only_unusual_is_accepted),
      cmocka_unit_test(what_is_no_mesh_is_refused),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
