#include "mesh/fixture.h"
#include "mesh/locate.h"

#include <stdlib.h>

static const double min[3] = {-1, 0, 1000}, max[3] = {1, 3, 1000.5};

static tw_mesh *make_box(void **state, int64_t x, int64_t y, int64_t z) {
  tw_context *context = context_of(state);
  tw_mesh *mesh;
  assert_ok(context, tw_mesh_box(context, min, max, (int64_t[]){x, y, z}, &mesh));
  assert_sound(mesh);
  return mesh;
}

static void assert_sides_are_named(const tw_mesh *mesh) {
  const tw_groups *groups = &mesh->face_groups;
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++) {
      const int32_t label = mesh->face_label[element][face];
      assert_int_equal(label != 0, mesh->neighbour[element][face] == TW_NO_NEIGHBOUR);
      if (!label) continue;
      const char *name = groups->group[groups->member[groups->label_start[label]]].name;
      const int axis = *name - 'x';
      for (int i = 0; i < mesh->dimension; i++)
        assert_true(mesh->position[mesh->corner[element][tw_face_corner(face, i)]][axis] ==
                    (strcmp(name + 1, "min") ? max : min)[axis]);
    }
}

static void a_box_is_filled_and_has_six_sides(void **state) {
  tw_mesh *mesh = make_box(state, 2, 3, 4);
  assert_near(tw_mesh_volume(mesh), 3, 1e-12);
  assert_string_equal(list_groups(*state, &mesh->regions), "box=144");
  assert_string_equal(list_groups(*state, &mesh->face_groups), "xmin=24;xmax=24;ymin=16;ymax=16;zmin=12;zmax=12");
  assert_sides_are_named(mesh);
  tw_mesh_free(mesh);
}

static void a_box_without_cells_along_z_is_a_rectangle(void **state) {
  tw_mesh *mesh = make_box(state, 2, 3, 0);
  assert_int_equal(mesh->dimension, 2);
  assert_near(tw_mesh_volume(mesh), 6, 1e-12);
  assert_string_equal(list_groups(*state, &mesh->regions), "box=12");
  assert_string_equal(list_groups(*state, &mesh->face_groups), "xmin=3;xmax=3;ymin=2;ymax=2");
  assert_sides_are_named(mesh);
  tw_mesh_free(mesh);
}

static void impossible_boxes_are_refused(void **state) {
  tw_context *context = context_of(state);
  tw_mesh *mesh;
  assert_fails(context, tw_mesh_box(context, max, min, (int64_t[]){1, 1, 1}, &mesh), TW_BAD_INPUT, "x runs from 1 to");
  assert_fails(context, tw_mesh_box(context, min, max, (int64_t[]){1, 0, 1}, &mesh), TW_BAD_INPUT, "0 cells along y");
  assert_fails(context, tw_mesh_box(context, min, max, (int64_t[]){INT64_MAX, 1 << 30, 9}, &mesh), TW_NO_MEMORY, "GB");
  assert_null(mesh);
}

/* A barycentric coordinate is 0 one time in three, which puts points on faces, edges and vertices. */
static void pick_point(const tw_mesh *mesh, int64_t element, unsigned short seed[3], double point[3]) {
  double weight[4] = {0}, sum = 0;
  while (sum == 0)
    for (int i = 0; i <= mesh->dimension; i++) sum += weight[i] = (double)(nrand48(seed) % 3);
  for (int i = 0; i < 4; i++) weight[i] /= sum;
  tw_element_point(mesh, element, weight, point);
}

static void points_go_to_the_first_element_that_holds_them(void **state) {
  enum { COUNT = 2000 };
  tw_context *context = context_of(state);
  unsigned short seed[3] = {4};
  for (int64_t cells_along_z = 0; cells_along_z <= 3; cells_along_z += 3) {
    tw_mesh *mesh = make_box(state, 7, 5, cells_along_z);
    double points[COUNT + 2][3] = {[COUNT] = {1 + 1e-6, 1, 1000.1}, {NAN, 1, 1000.1}}, point[3];
    tw_location found[COUNT + 2];
    for (int i = 0; i < COUNT; i++) pick_point(mesh, i % mesh->element_count, seed, points[i]);
    assert_ok(context, tw_mesh_locate(context, mesh, points, COUNT + 2, found));
    for (int i = 0; i < COUNT; i++) {
      assert_in_range(found[i].element, 0, i % mesh->element_count);
      tw_element_point(mesh, found[i].element, found[i].barycentric, point);
      for (int c = 0; c < 3; c++) assert_near(point[c], points[i][c], 1e-11);
      for (int f = 0; f < 4; f++) assert_at_most(-found[i].barycentric[f], 1e-9);
    }
    assert_true(found[COUNT].element == -1 && found[COUNT + 1].element == -1);
    tw_mesh_free(mesh);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_box_is_filled_and_has_six_sides),
      cmocka_unit_test(a_box_without_cells_along_z_is_a_rectangle),
      cmocka_unit_test(impossible_boxes_are_refused),
      cmocka_unit_test(points_go_to_the_first_element_that_holds_them),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
