/* The energy in the whole mesh, over time. */
#include "output/kind.h"

#include <math.h>

/* Summing the energy costs about as much as a step, so by default rows are at least this many steps apart. */
enum { LEAST_STRIDE = 25 };

typedef struct {
  double before; /* at the step before the next moment */
} energy_state;

static tw_status prepare(tw_output *output) {
  energy_state *state;
  TW_NEW(output->pool, state, 1);
  output->state = state;
  const double every = tw_default_interval(output->scene->plan, LEAST_STRIDE, INFINITY);
  return tw_output_schedule(output, every, 1, TW_MOST_ROWS, "rows");
}

static tw_status approach(tw_output *output) {
  energy_state *state = output->state;
  return tw_scene_energy(output->scene, &state->before);
}

static tw_status record(tw_output *output, const tw_moment *moment) {
  const energy_state *state = output->state;
  double energy;
  TW_TRY(tw_scene_energy(output->scene, &energy));
  if (moment->delay > 0) energy = state->before + (energy - state->before) * (moment->delay / output->schedule.dt);
  tw_file_printf(&output->file, "%.*g,%.17g\n", moment->time_digits, moment->time, energy);
  return TW_OK;
}

const tw_output_kind tw_energy_output = {
    .extension = "csv", .header = "time,energy\n", .prepare = prepare, .approach = approach, .record = record};
