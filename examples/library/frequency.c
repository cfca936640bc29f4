/* Measures the lowest frequency of a box cavity, by stepping it and timing the zero crossings of Ez at its centre.
 * The exact answer is c/2 sqrt(1/a^2 + 1/b^2) = 6.245676 GHz. With tetwave installed:
 *
 *     cc frequency.c $(pkg-config --cflags --libs tetwave) -o frequency
 */
#include <stdio.h>
#include <tetwave.h>

static const char cavity[] = "unit: mm\n"
                             "mesh: {box: {min: [0, 0, 0], max: [40, 30, 10], cells: [4, 3, 1]}}\n"
                             "initial: {ez: sin(pi*x/40)*sin(pi*y/30)}\n"
                             "time: {end: 1 ns}\n";

static tw_status measure_frequency(tw_simulation *simulation, double *frequency) {
  const double centre[3] = {20, 15, 5};
  double earlier_ez = 1, earlier_time = 0, first_crossing = 0;
  int crossings = 0;
  while (tw_simulation_steps_left(simulation) > 0) {
    double fields[6];
    tw_status status = tw_simulation_advance(simulation, 1);
    if (status == TW_OK) status = tw_simulation_sample(simulation, centre, 1, fields);
    if (status != TW_OK) return status;

    const double ez = fields[2], time = tw_simulation_time(simulation);
    if ((ez < 0) != (earlier_ez < 0)) {
      const double crossing = time - (time - earlier_time) * ez / (ez - earlier_ez);
      if (crossings == 0)
        first_crossing = crossing;
      else
        *frequency = crossings / (2 * (crossing - first_crossing));
      crossings++;
    }
    earlier_ez = ez;
    earlier_time = time;
  }
  return TW_OK;
}

int main(void) {
  tw_context *context = tw_context_create();
  if (!context) return 1;
  tw_case *problem = NULL;
  tw_simulation *simulation = NULL;
  double frequency = 0;

  tw_status status = tw_case_parse(context, cavity, "cavity", NULL, 0, &problem);
  if (status == TW_OK) status = tw_simulation_create(context, problem, NULL, &simulation);
  if (status == TW_OK) status = measure_frequency(simulation, &frequency);
  if (status == TW_OK)
    printf("%.6f GHz\n", 1e-9 * frequency);
  else
    fprintf(stderr, "%s\n", tw_context_error(context));

  tw_simulation_free(simulation);
  tw_case_free(problem);
  tw_context_free(context);
  return status != TW_OK;
}
