/* Each rank compares its part with the whole mesh, which it reads again by itself. */
#include "mesh/damage.h"
#include "mesh/locate.h"

#include <glob.h>
#include <stdlib.h>

static tw_context *alone;

static const double box_min[3] = {0, 0, 0}, box_max[3] = {1, 1, 1};

typedef struct {
  tw_mesh *part, *whole;
} meshes;

static meshes make_boxes(tw_context *context, const int64_t cells[3]) {
  meshes made;
  assert_ok(context, tw_mesh_box(context, box_min, box_max, cells, &made.part));
  assert_ok(alone, tw_mesh_box(alone, box_min, box_max, cells, &made.whole));
  return made;
}

static void partition_compare_and_free(tw_pool *pool, meshes both) {
  assert_part_of(pool, both.part, both.whole);
  assert_ok(pool->context, tw_mesh_partition(pool->context, both.part, NULL));
  assert_part_of(pool, both.part, both.whole);
  tw_mesh_free(both.part);
  tw_mesh_free(both.whole);
}

/* Scratch files differ in name, so messages are compared from the extension on. */
static void assert_same_outcome(tw_pool *pool, const char *extension, const char *data, size_t bytes) {
  meshes both;
  const tw_status status = read_bytes(alone, extension, data, bytes, &both.whole);
  const char *message = status == TW_OK ? "" : strstr(tw_context_error(alone), extension);
  assert_fails(pool->context, read_bytes(pool->context, extension, data, bytes, &both.part), status, message);
  if (status == TW_OK) partition_compare_and_free(pool, both);
}

static void assert_same_file(tw_pool *pool, const char *path) {
  size_t bytes;
  const char *data = load_file(pool, path, &bytes);
  assert_same_outcome(pool, strrchr(path, '.'), data, bytes);
}

static void files_give_the_same_mesh(void **state) {
  for (int sample = 0; sample < SAMPLE_COUNT; sample++) assert_same_file(*state, samples[sample]);
  assert_same_file(*state, "slab.geo");
}

static void curved_cells_are_eased_and_joined_alike(void **state) {
  static const char text[] =
      "SetFactory(\"OpenCASCADE\"); Box(1) = {0, 0, 0, 3, 3, 3}; Sphere(2) = {1.5, 1.5, 1.5, 0.3};\n"
      "BooleanDifference{Volume{1}; Delete;}{Volume{2}; Delete;} Mesh.MeshSizeMax = 1;\n";
  static const bool along[3] = {true, true, false};
  tw_pool *pool = *state;
  meshes both;
  assert_ok(alone, read_cell(alone, ".geo", text, along, &both.whole));
  assert_ok(pool->context, read_cell(pool->context, ".geo", text, along, &both.part));
  partition_compare_and_free(pool, both);
}

static void outside_files_give_the_same_mesh_or_error(void **state) {
  glob_t found;
  if (glob(tw_pool_printf(*state, "%s/meshes/*/*", getenv("TETWAVE_SHARED")), 0, NULL, &found)) skip();
  for (size_t i = 0; i < found.gl_pathc; i++) assert_same_file(*state, found.gl_pathv[i]);
  globfree(&found);
}

static void damaged_files_give_the_same_mesh_or_error(void **state) {
  const char *asked = getenv("TETWAVE_FUZZ_ROUNDS");
  unsigned short seed[3] = {3};
  for (long round = asked ? strtol(asked, NULL, 10) : 200; round > 0; round--) {
    tw_pool pool = {.context = context_of(state)};
    const char *path = samples[round % SAMPLE_COUNT];
    size_t bytes;
    const char *data = load_damaged(&pool, path, seed, &bytes);
    assert_same_outcome(&pool, strrchr(path, '.'), data, bytes);
    tw_pool_free(&pool);
  }
}

static void boxes_may_have_fewer_elements_than_ranks(void **state) {
  tw_pool *pool = *state;
  static const int64_t cells[][3] = {{1, 1, 0}, {2, 1, 0}, {9, 5, 0}, {1, 1, 1}, {2, 1, 1}, {9, 8, 7}};
  for (int i = 0; i < COUNT_OF(cells); i++)
    for (int periodic = 0; periodic < 2; periodic++) {
      const meshes both = make_boxes(pool->context, cells[i]);
      const bool along[3] = {periodic, periodic, periodic && i > 3};
      assert_ok(pool->context, tw_mesh_join_sides(both.part, along));
      assert_ok(alone, tw_mesh_join_sides(both.whole, along));
      partition_compare_and_free(pool, both);
    }
}

static void one_element_needs_no_neighbours(void **state) {
  static const char text[] = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n3\n1 0 0 0\n2 1 0 0\n3 0 1 0\n$EndNodes\n"
                             "$Elements\n1\n1 2 0 1 2 3\n$EndElements\n";
  assert_same_outcome(*state, ".msh", text, sizeof text - 1);
}

static float cost_of(const tw_mesh *mesh, int64_t element) {
  double centre[3];
  tw_element_centre(mesh, element, centre);
  return centre[0] < 0.25 ? 8e-6f : 1e-6f;
}

static void partition_by_cost(tw_pool *pool, tw_mesh *mesh) {
  float *cost = allocate(pool, mesh->element_count, sizeof *cost);
  for (int64_t element = 0; element < mesh->element_count; element++) cost[element] = cost_of(mesh, element);
  assert_ok(pool->context, tw_mesh_partition(pool->context, mesh, cost));
}

static void parts_have_equal_costs_and_few_shared_faces(void **state) {
  tw_pool *pool = *state;
  const meshes both = make_boxes(pool->context, (int64_t[]){12, 12, 12});
  const tw_mesh *mesh = both.part;
  partition_by_cost(pool, both.part);
  double own = 0, total = 0, shared_faces = 0;
  for (int64_t element = 0; element < both.whole->element_count; element++) total += cost_of(both.whole, element);
  for (int64_t element = 0; element < mesh->element_count; element++) {
    own += cost_of(mesh, element);
    for (int face = 0; face < 4; face++) {
      const int64_t side = mesh->neighbour[element][face];
      shared_faces += side >= 0 && tw_element_rank(mesh, side / 4) > tw_rank(pool->context);
    }
  }
  const int ranks = tw_rank_count(pool->context);
  assert_at_most(own, 1.03 * total / ranks);
  assert_ok(pool->context, tw_sum_reals(pool->context, &shared_faces, 1));
  const double in_one_plane = 2 * 12 * 12;
  assert_at_most(shared_faces, 1.5 * in_one_plane * log2(ranks));
  partition_compare_and_free(pool, both);
}

static void partitions_repeat(void **state) {
  tw_pool *pool = *state;
  tw_mesh *mesh[2];
  for (int i = 0; i < 2; i++) {
    assert_ok(pool->context, tw_mesh_box(pool->context, box_min, box_max, (int64_t[]){9, 10, 11}, &mesh[i]));
    partition_by_cost(pool, mesh[i]);
  }
  assert_int_equal(mesh[0]->element_count, mesh[1]->element_count);
  assert_memory_equal(mesh[0]->origin, mesh[1]->origin, mesh[0]->element_count * sizeof(int64_t));
  for (int i = 0; i < 2; i++) tw_mesh_free(mesh[i]);
}

static void a_point_between_ranks_goes_to_the_same_element(void **state) {
  enum { SIDE = 10, COUNT = SIDE * SIDE * SIDE };
  tw_pool *pool = *state;
  const meshes both = make_boxes(pool->context, (int64_t[]){4, 4, 4});
  assert_ok(pool->context, tw_mesh_partition(pool->context, both.part, NULL));
  double points[COUNT][3];
  for (int i = 0; i < COUNT; i++)
    for (int axis = 0, rest = i; axis < 3; axis++, rest /= SIDE) points[i][axis] = rest % SIDE / 8.0;
  tw_location found[COUNT], expected[COUNT];
  assert_ok(pool->context, tw_mesh_locate_on_ranks(pool->context, both.part, points, COUNT, found));
  assert_ok(alone, tw_mesh_locate(alone, both.whole, points, COUNT, expected));
  int64_t owners[COUNT];
  for (int i = 0; i < COUNT; i++) {
    owners[i] = found[i].element >= 0;
    if (owners[i]) {
      assert_int_equal(both.part->origin[found[i].element], expected[i].element);
      assert_memory_equal(found[i].barycentric, expected[i].barycentric, sizeof found[i].barycentric);
    } else {
      assert_int_equal(found[i].element, expected[i].element < 0 ? -1 : TW_ON_ANOTHER_RANK);
    }
  }
  assert_ok(pool->context, tw_sum(pool->context, owners, COUNT));
  for (int i = 0; i < COUNT; i++) assert_int_equal(owners[i], expected[i].element >= 0);
  partition_compare_and_free(pool, both);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(files_give_the_same_mesh),
      cmocka_unit_test(curved_cells_are_eased_and_joined_alike),
      cmocka_unit_test(outside_files_give_the_same_mesh_or_error),
      cmocka_unit_test(damaged_files_give_the_same_mesh_or_error),
      cmocka_unit_test(boxes_may_have_fewer_elements_than_ranks),
      cmocka_unit_test(one_element_needs_no_neighbours),
      cmocka_unit_test(parts_have_equal_costs_and_few_shared_faces),
      cmocka_unit_test(partitions_repeat),
      cmocka_unit_test(a_point_between_ranks_goes_to_the_same_element),
  };
  alone = tw_context_create();
  const int failures = cmocka_run_group_tests(tests, join_ranks, leave_ranks);
  tw_context_free(alone);
  return failures;
}
