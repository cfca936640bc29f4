#include "case/fixture.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void a_setting_replaces_adds_or_removes(void **state) {
  assert_true(read_case(*state, full_case, "time.end=4 ps")->time.end == 4e-12);
  assert_true(read_case(*state, full_case, " Time.End = 4 ps")->time.end == 4e-12);
  assert_true(read_case(*state, full_case, "time.step=null")->time.step == 0);
  assert_true(read_case(*state, full_case, "materials.7.epsilon=9")->materials[1].epsilon[0][0] == 9);
  assert_true(read_case(*state, full_case, "outputs.0.at.1.2=8")->outputs[0].at[1][2] == 8);
  assert_int_equal(read_case(*state, full_case, "outputs.3={type: energy}")->outputs[3].type, TW_ENERGY);
  assert_int_equal(read_case(*state, full_case, "outputs.0=null")->outputs[0].type, TW_FIELDS);
  assert_int_equal(read_case(*state, MINIMAL, "outputs.0.type=energy")->output_count, 1);
  assert_string_equal(read_case(*state, MINIMAL, "materials.0.mu=2")->materials[0].group, "0");
  assert_string_equal(read_case(*state, MINIMAL, "boundaries.\"a.b=c\"=pmc")->boundaries[0].group, "a.b=c");
  assert_string_equal(read_case(*state, MINIMAL, "initial.ez=x==1")->initial.text[2], "x==1");
}

static void the_last_setting_wins(void **state) {
  const fixture *test = *state;
  const char *const settings[] = {"order=9", "polarisation=ez", "order=2", "polarization=hz"};
  tw_case *problem;
  assert_ok(test->context, tw_case_parse(test->context, MINIMAL, "c.yaml", settings, COUNT_OF(settings), &problem));
  assert_true(problem->order == 2 && problem->polarization == TW_HZ);
  tw_case_free(problem);
}

static void a_setting_leaves_an_alias_alone(void **state) {
  const tw_case *problem = read_case(*state, MINIMAL "materials: {a: &m {mu: 2}, b: *m}", "materials.a.mu=3");
  assert_true(problem->materials[0].mu[0][0] == 3 && problem->materials[1].mu[0][0] == 2);
}

static void a_wrong_setting_is_named(void **state) {
  static const refusal rows[] = {
      {"order=9", "--set order=9: order cannot be \"9\""},
      {"time.edn=2 ps", "--set time.edn=2 ps: time has no key \"edn\"; did you mean \"end\"?"},
      {"order", "write KEY=VALUE"},
      {"time..end=2", "write KEY=VALUE"},
      {"order=", "the value is missing"},
      {"order=[", "--set order=[: this is not valid YAML"},
      {"outputs.4.type=energy", "a list of 3 has no item \"4\""},
      {"time.stop=null", "no such key to remove"},
      {"outputs.0.name=error", "--set outputs.0.name=error: two outputs are named"},
  };
  fixture *test = *state;
  for (int i = 0; i < COUNT_OF(rows); i++)
    assert_fails(test->context, try_case(test, full_case, rows[i].text), TW_BAD_INPUT, rows[i].words);
}

static void assert_mesh_path(const fixture *test, const char *setting, const char *expected) {
  tw_case *problem;
  assert_ok(test->context, tw_case_parse(test->context, MINIMAL, "cases/c.yaml", &setting, setting != NULL, &problem));
  assert_string_equal(problem->mesh.path, expected);
  tw_case_free(problem);
}

static void a_set_path_starts_at_the_working_folder_or_else_at_the_case(void **state) {
  static const char *const files[] = {"m.msh", "cases/m.msh", "cases/beside.msh"};
  char folder[] = "paths-XXXXXX";
  assert_true(mkdtemp(folder) && chdir(folder) == 0 && mkdir("cases", 0700) == 0);
  for (int i = 0; i < COUNT_OF(files); i++) assert_int_equal(close(creat(files[i], 0600)), 0);

  assert_mesh_path(*state, NULL, "cases/m.msh");
  assert_mesh_path(*state, "mesh=m.msh", "m.msh");
  assert_mesh_path(*state, "mesh=beside.msh", "cases/beside.msh");
  assert_mesh_path(*state, "mesh=absent.msh", "absent.msh");
  assert_mesh_path(*state, "mesh=/meshes/m.msh", "/meshes/m.msh");

  for (int i = 0; i < COUNT_OF(files); i++) unlink(files[i]);
  assert_true(rmdir("cases") == 0 && chdir("..") == 0 && rmdir(folder) == 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_setting_replaces_adds_or_removes),
      cmocka_unit_test(the_last_setting_wins),
      cmocka_unit_test(a_setting_leaves_an_alias_alone),
      cmocka_unit_test(a_wrong_setting_is_named),
      cmocka_unit_test(a_set_path_starts_at_the_working_folder_or_else_at_the_case),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
