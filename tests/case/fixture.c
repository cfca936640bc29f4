#include "case/fixture.h"

#include <stdio.h>
#include <stdlib.h>

const char full_case[] = "# A filled cavity\n"
                         "mesh: cavity.msh\n"
                         "unit: um\n"
                         "order: 3\n"
                         "precision: double\n"
                         "integrator: lserk\n"
                         "materials:\n"
                         "  Glass: {epsilon: 2.25, mu: 1.5}\n"
                         "  7: {mu: 3}\n"
                         "boundaries:\n"
                         "  outer: absorbing\n"
                         "  lid: pec\n"
                         "  film:\n"
                         "    resistance: 50 ohm\n"
                         "initial: {ez: \"0.5*sin(pi*x)\"}\n"
                         "time:\n"
                         "  end: 2.5 ps\n"
                         "  step: 1 fs\n"
                         "outputs:\n"
                         "  - type: probe\n"
                         "    name: centre\n"
                         "    at: [[0.5, -0.25, 1 mm], [1, 2, 3]]\n"
                         "  - {type: fields, every: 10 fs}\n"
                         "  - {type: error, exact: {hy: x - c0*t}}\n";

const char driven_case[] =
    "mesh: cell.geo\n"
    "unit: nm\n"
    "band: {from: 400 nm, to: 0.7 um, points: 4}\n"
    "materials:\n"
    "  crystal: {epsilon: [[4, 1, 0], [1, 3, -0.5], [0, -0.5, 2]], mu: [1, 2, 3], conductivity: 0.25}\n"
    "  gold:\n"
    "    epsilon: 9\n"
    "    drude: [{frequency: 10 eV, damping: 16 THz}]\n"
    "    lorentz: [{strength: 1.5, frequency: 600 THz, damping: 60 THz}, {strength: 1, frequency: 1 PHz}]\n"
    "    debye: [{strength: 70, time: 8 ps}]\n"
    "boundaries: {lid: {conductivity: 58 MS/m}}\n"
    "periodic: [x, y]\n"
    "pml: {region: shell}\n"
    "sources:\n"
    "  - {type: plane_wave, direction: [0, 3, 4], polarization: [-2, 0, 0]}\n"
    "  - {type: dipole, at: [1, 2, 3 um], direction: [0, 0, 1], moment: -2}\n"
    "time: {decay: 1e-5, local: true}\n"
    "outputs:\n"
    "  - {type: resonances, at: [0, 0, 0]}\n"
    "  - {type: far_field, frequencies: [500 nm, 500 THz], theta: {from: 0, to: 180, points: 3}, phi: -45}\n"
    "  - {type: flux, through: 7, normal: [0, 0, -1]}\n";

static void assert_media(const tw_case *problem) {
  assert_int_equal(problem->material_count, 2);
  const tw_case_material *materials = problem->materials;
  assert_string_equal(materials[0].group, "Glass");
  assert_true(materials[0].epsilon[0][0] == 2.25 && materials[0].mu[0][0] == 1.5);
  assert_string_equal(materials[1].group, "7");
  assert_true(materials[1].epsilon[0][0] == 1 && materials[1].mu[0][0] == 3);

  assert_int_equal(problem->boundary_count, 3);
  const tw_case_boundary *walls = problem->boundaries;
  assert_true(walls[0].kind == TW_ABSORBING && walls[1].kind == TW_PEC && walls[2].kind == TW_RESISTIVE);
  assert_string_equal(walls[2].group, "film");
  assert_true(walls[2].resistance == 50);
}

static void assert_outputs(const tw_case *problem) {
  assert_int_equal(problem->output_count, 3);
  const tw_case_output *probe = &problem->outputs[0], *fields = probe + 1, *error = probe + 2;
  assert_true(probe->type == TW_PROBE && fields->type == TW_FIELDS && error->type == TW_ERROR);
  assert_string_equal(probe->name, "centre");
  assert_int_equal(probe->point_count, 2);
  const double points[2][3] = {{0.5, -0.25, 1000}, {1, 2, 3}};
  assert_memory_equal(probe->at, points, sizeof points);
  assert_string_equal(fields->name, "fields");
  assert_true(probe->every == 0 && fields->every == 1e-14);
  assert_string_equal(error->exact.text[4], "x - c0*t");
  assert_ptr_equal(error->exact.units, &problem->units);
}

void assert_is_full_case(const tw_case *problem) {
  assert_non_null(strstr(problem->mesh.path, "cavity.msh"));
  assert_true(problem->units.si && problem->units.length == 1e-6);
  assert_true(problem->order == 3 && problem->precision == TW_DOUBLE && problem->integrator == TW_LSERK);
  assert_true(problem->time.end == 2.5e-12 && problem->time.step == 1e-15);
  for (int field = 0; field < TW_FIELD_COUNT; field++) assert_int_equal(!!problem->initial.text[field], field == 2);
  assert_media(problem);
  assert_outputs(problem);
}

int create_fixture(void **state) {
  fixture *test = *state = calloc(1, sizeof *test);
  if (!test) return 1;
  test->context = test->pool.context = tw_context_create();
  return !test->context;
}

int free_fixture(void **state) {
  fixture *test = *state;
  tw_case_free(test->problem);
  tw_pool_free(&test->pool);
  tw_context_free(test->context);
  free(test);
  return 0;
}

tw_status try_case(fixture *test, const char *text, const char *setting) {
  tw_case_free(test->problem);
  return tw_case_parse(test->context, text, "c.yaml", &setting, setting != NULL, &test->problem);
}

const tw_case *read_case(fixture *test, const char *text, const char *setting) {
  assert_ok(test->context, try_case(test, text, setting));
  return test->problem;
}

void assert_refused(fixture *test, const refusal *rows, int count) {
  for (int i = 0; i < count; i++) {
    assert_fails(test->context, try_case(test, rows[i].text, NULL), TW_BAD_INPUT, rows[i].words);
    assert_null(test->problem);
  }
}

const char *repeated(fixture *test, const char *piece, int count) {
  char *text = tw_pool_alloc(&test->pool, (int64_t)strlen(piece) * count + 1, 1), *end = text;
  assert_non_null(text);
  for (int i = 0; i < count; i++) end = stpcpy(end, piece);
  return text;
}

const char *replaced(fixture *test, const char *text, const char *each, const char *by) {
  assert_non_null(strstr(text, each));
  const char *done = "";
  for (const char *found; (found = strstr(text, each)); text = found + strlen(each))
    done = tw_pool_printf(&test->pool, "%s%.*s%s", done, (int)(found - text), text, by);
  return tw_pool_printf(&test->pool, "%s%s", done, text);
}

enum { MOST_EDITS = 3 };

static const char *const pieces[] = {"",    "",   "\n",    "  ",    "\t", ":", ": ",    "- ",  ",",    ".",
                                     "=",   "[",  "]",     "{",     "}",  "(", ")",     "\"",  "'",    "#",
                                     "&a ", "*a", "<<: ",  "!",     "? ", "|", "---\n", "~",   "null", "-",
                                     "0",   "9",  "1e308", "e-320", "^",  "<", "x",     " nm", "\xff", "\u00b5"};

void damage(const char *original, unsigned short seed[3], char text[DAMAGED_BYTES]) {
  snprintf(text, DAMAGED_BYTES, "%s", original);
  for (long edits = 1 + nrand48(seed) % MOST_EDITS; edits > 0; edits--) {
    const char *piece = pieces[nrand48(seed) % COUNT_OF(pieces)];
    char *start = text + nrand48(seed) % (strlen(text) + 1);
    const char *rest = start + strnlen(start, nrand48(seed) % 4);
    const size_t length = strlen(piece);
    memmove(start + length, rest, strlen(rest) + 1);
    for (size_t i = 0; i < length; i++) start[i] = piece[i];
  }
}
