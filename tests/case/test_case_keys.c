#include "case/fixture.h"

#define BOX(min, max, cells) "time: {end: 2}\nmesh: {box: {min: " min ", max: " max ", cells: " cells "}}\n"

static void every_key_reaches_its_member(void **state) { assert_is_full_case(read_case(*state, full_case, NULL)); }

static void keys_left_out_have_their_defaults(void **state) {
  const tw_case *problem = read_case(*state, MINIMAL "materials:\noutputs:\n", NULL);
  assert_true(problem->order == 4 && problem->precision == TW_SINGLE && problem->integrator == TW_INTEGRATOR_AUTO);
  assert_true(problem->polarization == TW_EZ && problem->time.step == 0);
  assert_true(!problem->units.si && problem->units.light_speed == 1 && problem->units.impedance == 1);
  assert_true(problem->material_count == 0 && problem->boundary_count == 0 && problem->output_count == 0);
}

static void values_keep_their_places(void **state) {
  const tw_case *problem = read_case(*state, full_case, NULL);
  assert_string_equal(problem->mesh.place, "c.yaml:2:7");
  assert_string_equal(problem->materials[1].place, "c.yaml:9:3");
  assert_string_equal(problem->boundaries[2].place, "c.yaml:13:3");
  assert_string_equal(problem->initial.place[2], "c.yaml:15:15");
  assert_string_equal(problem->time.step_place, "c.yaml:18:9");
  assert_string_equal(problem->outputs[0].point_place[1], "c.yaml:22:30");
}

static void a_box_stands_for_a_mesh_file(void **state) {
  const tw_case_mesh *box = &read_case(*state, BOX("[-1, 0, 1]", "[1, 2, 3]", "[4, 5, 6]"), NULL)->mesh;
  assert_null(box->path);
  for (int axis = 0; axis < 3; axis++)
    assert_true(box->min[axis] == axis - 1 && box->max[axis] == axis + 1 && box->cells[axis] == axis + 4);
}

static void aliases_and_merges_share_values(void **state) {
  const tw_case *problem =
      read_case(*state, MINIMAL "materials: {a: &glass {epsilon: 2, mu: 3}, b: *glass, c: {<<: *glass, mu: 5}}", NULL);
  assert_true(problem->materials[1].epsilon[0][0] == 2 && problem->materials[1].mu[0][0] == 3);
  assert_true(problem->materials[2].epsilon[0][0] == 2 && problem->materials[2].mu[0][0] == 5);
}

static void points_and_polarization_must_suit_the_mesh(void **state) {
  fixture *test = *state;
  const tw_case *problem = read_case(test, MINIMAL, NULL);
  for (int dimension = 2; dimension <= 3; dimension++)
    assert_ok(test->context, tw_case_check_dimension(test->context, problem, dimension));

  problem = read_case(test, MINIMAL "polarization: hz\noutputs: [{type: probe, at: [1, 2]}]", NULL);
  assert_int_equal(problem->polarization, TW_HZ);
  assert_memory_equal(problem->outputs[0].at, ((double[]){1, 2, 0}), sizeof(double[3]));
  assert_ok(test->context, tw_case_check_dimension(test->context, problem, 2));
  assert_fails(test->context, tw_case_check_dimension(test->context, problem, 3), TW_BAD_INPUT,
               "c.yaml:3:1: polarization is for 2D, but the mesh is 3D");

  assert_fails(test->context, try_case(test, MINIMAL "outputs: [{type: probe, at: [[1, 2, 3], [1, 2]]}]", NULL),
               TW_BAD_INPUT, "c.yaml:3:41: a pair of numbers is for 2D, but a triple of numbers at c.yaml:3:30");
}

static void unknown_names_suggest_the_nearest(void **state) {
  static const refusal rows[] = {
      {MINIMAL "ordre: 3", "c.yaml:3:1: the case has no key \"ordre\"; did you mean \"order\"?"},
      {"mesh: m.msh\ntime: {edn: 2}", "c.yaml:2:8: time has no key \"edn\"; did you mean \"end\"?"},
      {MINIMAL "materials: {a: {epsilom: 2}}", "did you mean \"epsilon\"?"},
      {MINIMAL "boundaries: {a: absorbng}",
       "c.yaml:3:17: a boundary cannot be \"absorbng\"; did you mean \"absorbing\"?"},
      {MINIMAL "outputs: [{type: field}]", "did you mean \"fields\"?"},
      {MINIMAL "outputs: [{tpye: energy}]", "did you mean \"type\"?"},
      {MINIMAL "outputs: [{type: energy, at: [0, 0, 0]}]", "an output of type energy has no key \"at\""},
  };
  assert_refused(*state, rows, COUNT_OF(rows));
}

static void wrong_values_name_place_cause_and_remedy(void **state) {
  static const refusal rows[] = {
      {"", "c.yaml:1:1: the case is empty; give a map"},
      {"time: {end: 2}", "c.yaml:1:1: the case lacks \"mesh\""},
      {"mesh: m.msh\ntime: {step: 1}", "c.yaml:2:7: time lacks \"end\""},
      {"mesh: m.msh\ntime: 2", "c.yaml:2:7: time cannot be \"2\"; give a map, as in {end: 2}"},
      {MINIMAL "order: 9", "c.yaml:3:8: order cannot be \"9\"; give a whole number from 1 to 8"},
      {MINIMAL "order: 0", "from 1 to 8"},
      {MINIMAL "order: 3.7", "from 1 to 8"},
      {MINIMAL "order: [3]", "order cannot be a list of 1"},
      {MINIMAL "order:", "order is empty"},
      {MINIMAL "order: 3\norder: 4", "c.yaml:4:1: \"order\" is given twice, first at c.yaml:3:1; keep one"},
      {MINIMAL "materials: {a: {epsilon: -2}}", "epsilon is not positive, so"},
      {MINIMAL "materials: {a: 2.25}", "give a map, as in {epsilon: 2.25}"},
      {MINIMAL "boundaries: {a: }", "a boundary is empty; give pec, pmc, absorbing, {conductivity: 5.8e7} or"},
      {MINIMAL "boundaries: {a: {resistance: 0}}", "give a positive number"},
      {MINIMAL "outputs: {type: energy}", "outputs cannot be a map; give a list"},
      {MINIMAL "outputs: [{type: probe}]", "c.yaml:3:11: an output lacks \"at\""},
      {MINIMAL "outputs: [{type: probe, at: []}]", "give a list of points"},
      {BOX("[0, 0, 0]", "[1, 0, 1]", "[1, 1, 1]"), "the box goes from 0 to 0 along y"},
      {BOX("[0, 0, 0]", "[1, 1, 1]", "[1, 0, 1]"), "cells cannot be \"0\""},
  };
  assert_refused(*state, rows, COUNT_OF(rows));
}

static void outputs_get_files_of_their_own_in_the_folder(void **state) {
  static const refusal rows[] = {
      {MINIMAL "outputs:\n- type: energy\n- type: energy", "c.yaml:5:3: two outputs are named \"energy\""},
      {MINIMAL "outputs: [{type: energy}, {type: fields, name: Energy}]", "two outputs are named"},
      {MINIMAL "outputs: [{type: fields, name: summary.json}]", "is kept for summary.json"},
      {MINIMAL "outputs: [{type: energy, name: a/b}]", "give a file name"},
      {MINIMAL "outputs: [{type: fields, name: ..}]", "give a file name"},
  };
  assert_refused(*state, rows, COUNT_OF(rows));
  assert_string_equal(read_case(*state, MINIMAL "outputs: [{type: energy, name: Énergie 2}]", NULL)->outputs->name,
                      "Énergie 2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_key_reaches_its_member),
      cmocka_unit_test(keys_left_out_have_their_defaults),
      cmocka_unit_test(values_keep_their_places),
      cmocka_unit_test(a_box_stands_for_a_mesh_file),
      cmocka_unit_test(aliases_and_merges_share_values),
      cmocka_unit_test(points_and_polarization_must_suit_the_mesh),
      cmocka_unit_test(unknown_names_suggest_the_nearest),
      cmocka_unit_test(wrong_values_name_place_cause_and_remedy),
      cmocka_unit_test(outputs_get_files_of_their_own_in_the_folder),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
