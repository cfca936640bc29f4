/* A plane pulse meets a wall, a film or another medium, and leaves as transmission-line theory says. */
#include "solver/fixture.h"

#include <stdio.h>

typedef struct {
  const char *materials, *boundary;
  double reflected, transmitted; /* of E */
  double epsilon, mu;            /* on the right */
} obstacle;

static void to_a_strip(double point[3]) {
  for (int c = 1; c < 3; c++) point[c] *= 0.03;
}

/* The pulse starts 0.25 before the obstacle at x = `at`, and the run ends 0.25 after it has arrived there. With Hz, a
 * pulse has Ey and Hz = Ey / Z; else Ez and Hy = -Ez / Z. */
static void assert_scatters(tw_context *context, obstacle row, double at) {
  for (int form = 0; form < 3; form++) {
    const bool dual = form == 1;
    const char *e = dual ? "ey" : "ez", *h = dual ? "hz" : "hy";
    const int sign = dual ? 1 : -1;
    char back[100], on[100], text[1900];
    snprintf(back, sizeof back, "(%.17g*exp(-((x-%g)/0.05)^2))", row.reflected, at - 0.25);
    snprintf(on, sizeof on, "(%.17g*exp(-((%.17g*(x-%g)-0.25)/0.05)^2))", row.transmitted, sqrt(row.epsilon * row.mu),
             at);
    snprintf(text, sizeof text,
             "materials: {%s}\nboundaries: {y: %s, %s}\ntime: {end: 0.5}\n"
             "initial: {%s: exp(-((x-%g)/0.05)^2), %s: %d*exp(-((x-%g)/0.05)^2)}\n"
             "outputs: [{type: error, exact: {%s: %s+%s, %s: %d*(%s*%.17g-%s)}}]",
             row.materials, dual ? "pec" : "pmc", row.boundary, e, at - 0.25, h, sign, at - 0.25, e, back, on, h, sign,
             on, sqrt(row.epsilon / row.mu), back);
    trial t = start_trial(context, (recipe){{32, 1, form == 2},
                                            to_a_strip,
                                            .order = 6,
                                            .polarization = dual,
                                            .text = text,
                                            .options = chosen_backend()});
    finish(&t);
    assert_at_most(error_of(&t), 3e-5);
    free_trial(&t);
  }
}

static void outer_walls_reflect_as_their_impedance_says(void **state) {
  static const obstacle rows[] = {{"", "start: pmc", -1, 0, 1, 1},
                                  {"", "end: pmc", 1, 0, 1, 1},
                                  {"", "end: absorbing", 0, 0, 1, 1},
                                  {"", "end: {resistance: 3}", 0.5, 0, 1, 1}};
  for (int i = 0; i < COUNT_OF(rows); i++) assert_scatters(*state, rows[i], 1);
}

static void inner_walls_let_nothing_through(void **state) {
  static const obstacle rows[] = {
      {"", "middle: pec", -1, 0, 1, 1}, {"", "middle: pmc", 1, 0, 1, 1}, {"", "middle: absorbing", 0, 0, 1, 1}};
  for (int i = 0; i < COUNT_OF(rows); i++) assert_scatters(*state, rows[i], 0.5);
}

static void an_interface_obeys_fresnel(void **state) {
  assert_scatters(*state, (obstacle){"right: {epsilon: 2.25}", "start: pec", -0.2, 0.8, 2.25, 1}, 0.5);
  assert_scatters(*state, (obstacle){"2: {mu: 2.25}", "start: pec", 0.2, 1.2, 1, 2.25}, 0.5);
}

/* The film and the medium behind it are loads in parallel: 1 + r = 2 / (1 + 1 / R + 1 / Z). */
static void a_film_is_a_resistor_across_the_line(void **state) {
  assert_scatters(*state, (obstacle){"", "middle: {resistance: 0.5}", -0.5, 0.5, 1, 1}, 0.5);
  assert_scatters(*state, (obstacle){"right: {epsilon: 2.25}", "middle: {resistance: 0.4}", -0.6, 0.4, 2.25, 1}, 0.5);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(outer_walls_reflect_as_their_impedance_says),
      cmocka_unit_test(inner_walls_let_nothing_through),
      cmocka_unit_test(an_interface_obeys_fresnel),
      cmocka_unit_test(a_film_is_a_resistor_across_the_line),
  };
  return cmocka_run_group_tests(tests, create_context, free_context);
}
