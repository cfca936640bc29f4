/* A shell between two boxes is cut along the inner box's planes. */
#include "mesh/curved.h"
#include "mesh/fixture.h"

#include <stdlib.h>

enum { MOST_GROUPS = 4 };

static tw_context *alone;

/* A slab and a ball lie in the inner box. The slab runs through the shell, and so does a tagged sheet on its top. */
static const char solids[] =
    "SetFactory(\"OpenCASCADE\"); e = 1e-3; a = 1 + d; z = periodic ? 1 : a;\n"
    "Box(1) = {-1, -1, -1, 2, 2, 2}; Box(2) = {-a, -a, -z, 2 * a, 2 * a, 2 * z};\n"
    "Box(3) = {-a, -a, -0.5, 2 * a, 2 * a, 0.4}; Sphere(4) = {0, 0, 0.45, 0.3};\n"
    "BooleanFragments{Volume{:}; Delete;}{}\n"
    "Physical Volume(\"inside\") = Volume In BoundingBox{-1 - e, -1 - e, -1 - e, 1 + e, 1 + e, 1 + e};\n"
    "Physical Volume(\"slab\") = Volume In BoundingBox{-9, -9, -0.5 - e, 9, 9, -0.1 + e};\n"
    "Physical Volume(\"all\") = Volume{:};\n"
    "Physical Surface(\"sheet\") = Surface In BoundingBox{-9, -9, -0.1 - e, 9, 9, -0.1 + e};\n"
    "Physical Surface(\"east\") = Surface In BoundingBox{a - e, -9, -9, 9, 9, 9};\n"
    "Physical Surface(\"north top\") = Surface In BoundingBox{-9, a - e, -0.1 - e, 9, 9, 9};\n";
static const char sheets[] = "SetFactory(\"OpenCASCADE\"); e = 1e-3; a = 1 + d;\n"
                             "Rectangle(1) = {-1, -1, 0, 2, 2}; Rectangle(2) = {-a, -a, 0, 2 * a, 2 * a};\n"
                             "BooleanFragments{Surface{:}; Delete;}{}\n"
                             "Physical Surface(\"inside\") = {1}; Physical Surface(\"all\") = Surface{:};\n"
                             "Physical Curve(\"east\") = Curve In BoundingBox{a - e, -9, -9, 9, 9, 9};\n";

typedef struct {
  double volume[MOST_GROUPS], area[MOST_GROUPS], outside_area, least_inradius;
  int64_t crossed, curved;
} measures;

static void add_to_groups(const tw_groups *groups, int label, double amount, double *of_group) {
  for (int at = groups->label_start[label]; at < groups->label_start[label + 1]; at++)
    of_group[groups->member[at]] += amount;
}

static bool lies_across(const tw_mesh *mesh, int64_t element, const tw_plane *plane) {
  bool below = false, above = false;
  for (int i = 0; i <= mesh->dimension; i++) {
    below |= mesh->position[mesh->corner[element][i]][plane->axis] < plane->level - 1e-6;
    above |= mesh->position[mesh->corner[element][i]][plane->axis] > plane->level + 1e-6;
  }
  return below && above;
}

static measures measure(const tw_mesh *mesh, const tw_cut_request *cut) {
  measures m = {.least_inradius = INFINITY};
  double counts[MOST_GROUPS] = {0};
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const double volume = tw_element_volume(mesh, element);
    tw_frame frame;
    tw_element_frame(mesh, element, &frame);
    add_to_groups(&mesh->regions, mesh->region_label[element], volume, m.volume);
    add_to_groups(&mesh->regions, mesh->region_label[element], 1, counts);
    for (int face = 0; face <= mesh->dimension; face++) {
      const double area = mesh->dimension * volume * sqrt(tw_dot(frame.gradient[face], frame.gradient[face]));
      add_to_groups(&mesh->face_groups, mesh->face_label[element][face], area, m.area);
      m.outside_area += mesh->neighbour[element][face] == TW_NO_NEIGHBOUR ? area : 0;
    }
    for (int i = 0; i < cut->plane_count; i++) m.crossed += lies_across(mesh, element, &cut->plane[i]);
    m.curved += tw_element_is_curved(mesh, element);
    if (cut->within[mesh->region_label[element]])
      m.least_inradius = fmin(m.least_inradius, tw_element_inradius(mesh, element));
  }
  for (int g = 0; g < mesh->regions.group_count; g++) assert_int_equal(mesh->regions.group[g].count, counts[g]);
  return m;
}

/* The first group is the inside. */
static tw_cut_request plan_cut(tw_pool *pool, const tw_mesh *mesh, bool periodic) {
  bool *within = allocate(pool, mesh->regions.label_count, sizeof *within);
  for (int label = 1; label < mesh->regions.label_count; label++)
    within[label] = mesh->regions.member[mesh->regions.label_start[label]] != 0;
  tw_cut_request cut = {
      .within = within, .plane_count = 2 * (mesh->dimension - periodic), .periodic = {[2] = periodic}};
  for (int i = 0; i < cut.plane_count; i++) cut.plane[i] = (tw_plane){i / 2, i % 2 ? 1 : -1};
  return cut;
}

static void assert_cut_well(tw_pool *pool, const char *shape, double thickness, double size, bool periodic) {
  const char *text = tw_pool_printf(pool, "d = %g; Mesh.MeshSizeMin = %g; Mesh.MeshSizeMax = %g; periodic = %d;\n%s",
                                    thickness, size, size, periodic, shape);
  tw_mesh *whole, *part;
  assert_ok(alone, read_cell(alone, ".geo", text, (bool[3]){[2] = periodic}, &whole));
  const tw_cut_request cut = plan_cut(pool, whole, periodic);
  const measures before = measure(whole, &cut);
  assert_ok(alone, tw_mesh_cut(whole, &cut));
  assert_sound(whole);
  const measures after = measure(whole, &cut);
  assert_true(before.crossed > 0);
  assert_int_equal(after.crossed, 0);
  assert_int_equal(after.curved, before.curved);
  assert_at_most(before.least_inradius / after.least_inradius, 2.5);
  assert_near(after.outside_area, before.outside_area, 1e-9);
  for (int g = 0; g < MOST_GROUPS; g++) {
    assert_near(after.volume[g], before.volume[g], 1e-9);
    assert_near(after.area[g], before.area[g], 1e-9);
  }
  if (tw_rank_count(pool->context) > 1) {
    assert_ok(pool->context, read_cell(pool->context, ".geo", text, cut.periodic, &part));
    assert_ok(pool->context, tw_mesh_cut(part, &cut));
    assert_ok(pool->context, tw_mesh_partition(pool->context, part, NULL));
    assert_part_of(pool, part, whole);
    tw_mesh_free(part);
  }
  tw_mesh_free(whole);
}

static void shapes_stay_and_no_element_is_left_across(void **state) {
  const char *asked = getenv("TETWAVE_FUZZ_ROUNDS");
  unsigned short seed[3] = {11};
  for (long round = asked ? strtol(asked, NULL, 10) : 2; round > 0; round--) {
    const double thickness = 0.1 + 0.8 * erand48(seed), size = 0.3 + 0.4 * erand48(seed);
    assert_cut_well(*state, sheets, thickness, size, false);
    assert_cut_well(*state, solids, thickness, size, round % 2);
  }
}

int main(void) {
  alone = tw_context_create();
  const struct CMUnitTest tests[] = {cmocka_unit_test(shapes_stay_and_no_element_is_left_across)};
  const int failed = cmocka_run_group_tests(tests, join_ranks, leave_ranks);
  tw_context_free(alone);
  return failed;
}
