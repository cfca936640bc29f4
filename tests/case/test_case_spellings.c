/* Case files as people save and type them. */
#include "case/fixture.h"

#include <stdio.h>

static void other_spellings_give_the_same_case(void **state) {
  static const char *const changes[][2] = {{"# A", "\ufeff# A"},
                                           {"\n", "\r\n"},
                                           {"\n", "\r"},
                                           {"\n", " \t\n"},
                                           {"\n", "\n\n"},
                                           {"\n", " # note\n"},
                                           {": ", ":\t"},
                                           {": ", " :  "},
                                           {", ", ","},
                                           {"\n  ", "\n      "},
                                           {"# A filled cavity", "---"},
                                           {"}}\n", "}}\n---\n"},
                                           {"order: 3", "ORDER: \"3\""},
                                           {"order: 3", "order: 3.0"},
                                           {"ez:", "Ez:"},
                                           {"type: probe", "Type: Probe"},
                                           {"pec", "PEC"},
                                           {"um", "\u00b5m"},
                                           {"um", "\u03bcm"},
                                           {"um", "micron"},
                                           {" ps", "ps"},
                                           {" ohm", " Ohm"},
                                           {" ohm", "\u03a9"},
                                           {" ohm", ""},
                                           {"2.25", "225E-2"}};
  fixture *test = *state;
  for (int i = 0; i < COUNT_OF(changes); i++)
    assert_is_full_case(read_case(test, replaced(test, full_case, changes[i][0], changes[i][1]), NULL));
}

static void polarization_has_two_spellings(void **state) {
  assert_int_equal(read_case(*state, MINIMAL "polarisation: Hz", NULL)->polarization, TW_HZ);
}

static void a_file_in_utf16_gives_the_same_case(void **state) {
  fixture *test = *state;
  FILE *file = tmpfile();
  assert_non_null(file);
  fputs("\xff\xfe", file);
  for (const char *letter = full_case; *letter; letter++) fprintf(file, "%c%c", *letter, 0);
  fflush(file);
  tw_case *problem;
  const char *path = tw_pool_printf(&test->pool, "/dev/fd/%d", fileno(file));
  assert_ok(test->context, tw_case_read(test->context, path, NULL, 0, &problem));
  assert_is_full_case(problem);
  tw_case_free(problem);
  fclose(file);
}

static void slips_of_typing_are_named(void **state) {
  static const refusal rows[] = {
      {"mesh: m.msh\ntime:\n\tend: 2", "c.yaml:3:1: YAML allows no tab here; use spaces"},
      {MINIMAL "order:4\nprecision: double", "c.yaml:3:1: "},
      {MINIMAL "order:4\nprecision: double", "space after the colon"},
      {"mesh: m.msh\ntime: {end:2}", "\"end:2\" reads as one word"},
      {"mesh: m.msh\ntime:\n  end:2", "\"end:2\" reads as one word"},
      {MINIMAL "unit: \xb5m", "c.yaml:3:7: this is not UTF-8 text"},
      {MINIMAL "order: 3\nOrder: 4", "\"Order\" is given twice"},
      {MINIMAL "polarization: ez\npolarisation: hz", "\"polarisation\" is given twice"},
      {"My cavity\n" MINIMAL, "start a title with #"},
      {"```yaml\n" MINIMAL, "remove this character"},
      {"time: {end: 2\nmesh: m.msh", "c.yaml:1:7: this is not valid YAML"},
      {MINIMAL "initial:\n  ez: \"sin(x)\n", "close this quote"},
      {MINIMAL "initial: {ez: atan2(y, x)}", "quote expressions"},
      {"mesh: \"C:\\meshes\\m.msh\"", "use single ones"},
      {MINIMAL "---\n" MINIMAL, "c.yaml:3:1: a second document starts here"},
      {MINIMAL "order: *high", "the alias *high has no anchor"},
      {MINIMAL "order: !high 3", "the tag \"!high\" has no meaning"},
      {"mesh: \"a\\0b\"", "null character"},
  };
  assert_refused(*state, rows, COUNT_OF(rows));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(other_spellings_give_the_same_case),
      cmocka_unit_test(polarization_has_two_spellings),
      cmocka_unit_test(a_file_in_utf16_gives_the_same_case),
      cmocka_unit_test(slips_of_typing_are_named),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
