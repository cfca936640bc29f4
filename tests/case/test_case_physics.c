/* The keys of driven problems: bands, materials, sources, ports and outputs in frequency. */
#include "case/fixture.h"

#define BAND "mesh: m.msh\nband: {from: 1, to: 2}\n"
#define DIPOLE "{type: dipole, at: [0, 0, 0], direction: [0, 0, 1]}"
#define WAVE "{type: plane_wave, direction: [0, 0, 1], polarization: [1, 0, 0]}"
#define PORT "{type: waveguide, boundary: a}"
#define MATERIAL(keys) MINIMAL "materials: {a: {" keys "}}"

static void assert_numbers(const double *values, const double *expected, int count) {
  for (int i = 0; i < count; i++) assert_near(values[i], expected[i], 1e-14 * fmax(1, fabs(expected[i])));
}

static void materials_have_tensors_and_poles(void **state) {
  const tw_case *problem = read_case(*state, driven_case, NULL);
  const tw_case_material *crystal = problem->materials, *gold = crystal + 1;
  assert_memory_equal(crystal->epsilon, ((double[3][3]){{4, 1, 0}, {1, 3, -0.5}, {0, -0.5, 2}}), sizeof(double[3][3]));
  assert_memory_equal(crystal->mu, ((double[3][3]){{1}, {0, 2}, {0, 0, 3}}), sizeof(double[3][3]));
  assert_memory_equal(gold->epsilon, ((double[3][3]){{9}, {0, 9}, {0, 0, 9}}), sizeof(double[3][3]));
  assert_true(crystal->conductivity == 0.25 && gold->conductivity == 0);
  assert_memory_equal(gold->pole_count, ((int[]){1, 2, 1}), sizeof gold->pole_count);
  assert_near(gold->poles[TW_DRUDE]->frequency, 2.417989242e15, 1e6);
  const tw_case_pole *lorentz = gold->poles[TW_LORENTZ];
  assert_true(lorentz[0].strength == 1.5 && lorentz[0].frequency == 6e14 && lorentz[0].damping == 6e13);
  assert_true(lorentz[1].damping == 0 && gold->poles[TW_DEBYE]->time == 8e-12);
  assert_true(problem->boundaries->kind == TW_CONDUCTING && problem->boundaries->conductivity == 5.8e7);
}

static void sources_and_outputs_reach_their_members(void **state) {
  const tw_case *problem = read_case(*state, driven_case, NULL);
  assert_true(problem->periodic[0] && problem->periodic[1] && !problem->periodic[2]);
  assert_string_equal(problem->pml.region, "shell");
  assert_numbers(problem->sources[0].direction, (double[]){0, 0.6, 0.8}, 3);
  assert_numbers(problem->sources[0].polarization, (double[]){-1, 0, 0}, 3);
  assert_numbers(problem->sources[1].at, (double[]){1, 2, 3000}, 3);
  assert_true(problem->sources[1].type == TW_DIPOLE && problem->sources[1].moment == -2);
  const tw_case_output *far = &problem->outputs[1], *flux = far + 1;
  assert_true(far->frequencies.count == 2 && far->theta.count == 3 && far->phi.count == 1);
  assert_numbers(far->frequencies.value, (double[]){299792458 / 500e-9, 5e14}, 2);
  assert_numbers(far->theta.value, (double[]){0, 90, 180}, 3);
  assert_true(far->phi.value[0] == -45);
  assert_string_equal(flux->through, "7");
  assert_numbers(flux->normal, (double[]){0, 0, -1}, 3);
}

static void a_band_rises_in_even_steps_of_what_is_given(void **state) {
  const tw_case_band *band = &read_case(*state, driven_case, NULL)->band;
  assert_true(band->count == 4 && band->in_wavelengths);
  for (int i = 0; i < 4; i++) assert_near(299792458 / band->frequency[i], (7 - i) * 1e-7, 1e-20);
  assert_true(band->least == band->frequency[0] && band->most == band->frequency[3]);
  band = &read_case(*state, BAND, NULL)->band;
  assert_true(band->count == 101 && !band->in_wavelengths);
  assert_near(band->frequency[25], 1.25, 1e-15);
}

static void a_band_lets_the_run_stop_by_itself(void **state) {
  const tw_case_time *time = &read_case(*state, BAND, NULL)->time;
  assert_true(time->end == 0 && time->decay == 1e-6 && time->local);
  time = &read_case(*state, BAND, "time={end: 3, local: false}")->time;
  assert_true(time->end == 3 && time->decay == 0 && !time->local);
  time = &read_case(*state, BAND, "time={end: 3, decay: 1e-4}")->time;
  assert_true(time->end == 3 && time->decay == 1e-4 && time->local);
}

static void a_lumped_port_has_50_ohms_in_either_system(void **state) {
  static const char ports[] = "ports=[" PORT ", {type: lumped, boundary: b, direction: [0, 2, 0]}]";
  const tw_case_port *port = read_case(*state, "mesh: m.msh\nunit: m\nband: {from: 1 GHz, to: 2 GHz}", ports)->ports;
  assert_true(port[0].type == TW_WAVEGUIDE && port[1].type == TW_LUMPED && port[1].impedance == 50);
  assert_string_equal(port[1].boundary, "b");
  assert_near(read_case(*state, BAND, ports)->ports[1].impedance, 50 / 376.7303, 1e-7);
}

static void a_plane_wave_is_made_transverse(void **state) {
  const tw_case_source *wave =
      read_case(*state,
                BAND "sources: [{type: plane_wave, direction: [0.5, 0, 0.866], polarization: [0.867, 0, -0.5]}]", NULL)
          ->sources;
  assert_numbers(wave->polarization, (double[]){wave->direction[2], 0, -wave->direction[0]}, 3);
  wave = read_case(*state, BAND "polarization: hz\nsources: [{type: plane_wave, direction: [1, 0, 0]}]", NULL)->sources;
  assert_numbers(wave->polarization, (double[]){0, 1, 0}, 3);
}

static void wrong_values_are_refused(void **state) {
  static const refusal rows[] = {
      {MATERIAL("epsilon: -10"), "c.yaml:3:26: epsilon is not positive, so fields would grow without bound; give a "
                                 "metal or a plasma a positive epsilon and a Drude pole"},
      {MATERIAL("epsilon: [1, 0, 1]"), "epsilon is not positive definite"},
      {MATERIAL("epsilon: [[1, 0, 0.8], [0, 1, 0.8], [0.8, 0.8, 1]]"), "epsilon is not positive definite"},
      {MATERIAL("mu: [[1, 0.1, 0], [-0.1, 1, 0], [0, 0, 1]]"), "mu is not symmetric: xy is 0.1 and yx is -0.1"},
      {MATERIAL("epsilon: [1, 2]"), "three numbers for x, y and z, or three rows of three"},
      {MATERIAL("epsilon: [[1, 0, 0], 1, 1]"), "three rows of three"},
      {MATERIAL("epsilon: 2+0.1j"), "epsilon is complex; give its real part, and the loss as"},
      {MATERIAL("conductivity: -1"), "give a positive number, or 0"},
      {MATERIAL("drude: {frequency: 1}"), "drude cannot be a map; give a list"},
      {MATERIAL("lorentz: [{frequency: 1}]"), "a Lorentz pole lacks \"strength\""},
      {MATERIAL("debye: [{strength: 1, tau: 1}]"), "a Debye pole has no key \"tau\""},
      {MINIMAL "boundaries: {a: {conductivity: 1, resistance: 1}}", "give one of them"},
      {MINIMAL "boundaries: {a: {}}", "give one of them"},
      {MINIMAL "band: {from: 1, to: 1}", "c.yaml:3:7: the band has no width"},
      {MINIMAL "band: {from: 0, to: 1}", "give a positive number"},
      {"mesh: m.msh\nunit: mm\nband: {from: 1e9, to: 2e9}", "a frequency or wavelength carries its unit"},
      {"mesh: m.msh\nunit: mm\nband: {from: 1 mHz, to: 2 MHz}", "\"mHz\" is not a unit of frequency"},
      {BAND "periodic: [x, w]", "periodic cannot be \"w\"; give a list of axes"},
      {BAND "periodic: [x, x]", "lists x twice"},
      {BAND "polarization: ez\nperiodic: z", "a period along z is for 3D"},
      {BAND "time: {local: 2}", "give true or false"},
      {BAND "time: {decay: 60}", "give one below 1"},
      {BAND "sources: [{type: dipole, at: [0, 0], direction: [0, 1]}]", "give three numbers, in 2D too"},
      {BAND "sources: [{type: dipole, at: [0, 0], direction: [0, 0, 0]}]", "direction has the length 0"},
  };
  assert_refused(*state, rows, COUNT_OF(rows));
}

static void sections_must_agree(void **state) {
  static const refusal rows[] = {
      {"mesh: m.msh", "the case lacks \"time\""},
      {"mesh: m.msh\ntime: {decay: 1e-3}", "c.yaml:2:15: decay needs a band"},
      {MINIMAL "sources: [" DIPOLE "]", "c.yaml:3:11: a source needs a band"},
      {MINIMAL "ports: [" PORT "]", "a port needs a band"},
      {MINIMAL "outputs: [{type: resonances, at: [0, 0]}]", "an output in frequency needs a band"},
      {BAND "sources: [" DIPOLE "]\nports: [" PORT "]", "run sources and ports in separate cases"},
      {BAND "sources: [" WAVE ", " WAVE "]", "there is a plane wave at c.yaml:3:11 already"},
      {BAND "sources: [{type: plane_wave, direction: [0, 0, 1]}]", "the plane wave lacks \"polarization\""},
      {BAND "sources: [{type: plane_wave, direction: [0, 0, 1], polarization: [1, 0, 1]}]", "is at 45 degrees"},
      {BAND "ports: [" PORT ", " PORT "]", "ports 1 and 2 both lie on \"a\""},
      {BAND "sources: [" WAVE ", " DIPOLE "]\noutputs: [{type: cross_sections}]", "a plane wave as the only source"},
      {BAND "sources: [" DIPOLE "]\noutputs: [{type: s_parameters}]", "s_parameters needs ports"},
      {BAND "sources: [" DIPOLE "]\noutputs: [{type: flux}]", "flux lacks \"through\""},
      {BAND "sources: [" DIPOLE "]\noutputs: [{type: fields, every: 1, frequencies: 1}]", "not both"},
      {BAND "sources: [" DIPOLE "]\noutputs: [{type: far_field, frequencies: [2, 2.5]}]",
       "frequency 2 of \"far_field\" is 2.5, outside the band from 1 to 2"},
  };
  assert_refused(*state, rows, COUNT_OF(rows));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(materials_have_tensors_and_poles),
      cmocka_unit_test(sources_and_outputs_reach_their_members),
      cmocka_unit_test(a_band_rises_in_even_steps_of_what_is_given),
      cmocka_unit_test(a_band_lets_the_run_stop_by_itself),
      cmocka_unit_test(a_lumped_port_has_50_ohms_in_either_system),
      cmocka_unit_test(a_plane_wave_is_made_transverse),
      cmocka_unit_test(wrong_values_are_refused),
      cmocka_unit_test(sections_must_agree),
  };
  return cmocka_run_group_tests(tests, create_fixture, free_fixture);
}
