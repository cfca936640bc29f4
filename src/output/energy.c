/* The energy in the whole mesh, over time. Between steps it is interpolated. */
#include "output/kind.h"

#include <math.h>

/* The state: the step before the next instant. */
enum { TIME, ENERGY, STATE_SIZE };

static tw_status prepare(tw_output *output) {
  double *before;
  TW_NEW(output->pool, before, STATE_SIZE);
  output->state = before;
  return TW_OK;
}

/* Summing the energy costs about as much as a step. */
static double stride(const tw_output *output) {
  const tw_plan *plan = output->scene->plan;
  return fmax(round(output->scene->times.likely_end / plan->dt / 100), ceil(25 / (double)tw_least_steps(plan)));
}

static tw_status approach(tw_output *output, const tw_instant *instant) {
  double *before = output->state;
  before[TIME] = tw_scene_time(output->scene, instant->step);
  return tw_scene_energy(output->scene, &before[ENERGY]);
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  const double *before = output->state;
  const int64_t step = tw_solver_step(output->scene->solver);
  double energy;
  TW_TRY(tw_scene_energy(output->scene, &energy));
  if (instant->step < step) {
    const double fraction = (instant->time - before[TIME]) / (tw_scene_time(output->scene, step) - before[TIME]);
    energy = before[ENERGY] + (energy - before[ENERGY]) * fraction;
  }
  tw_file_printf(&output->file, "%.*g,%.17g\n", instant->time_digits, instant->time, energy);
  return TW_OK;
}

const tw_output_kind tw_energy_output = {
    .extension = "csv",
    .header = "time,energy\n",
    .stride = stride,
    .prepare = prepare,
    .approach = approach,
    .interpolates = true,
    .record = record,
    .keep = tw_keep_nothing,
};
