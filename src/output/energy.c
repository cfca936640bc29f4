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

static tw_status approach(tw_output *output) {
  double *before = output->state;
  before[TIME] = tw_scene_time(output->scene, tw_solver_step(output->scene->solver));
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

static tw_status keep(tw_output *output, tw_archive *archive) {
  return tw_archive_numbers(archive, "before", TW_DOUBLES, STATE_SIZE, output->state);
}

const tw_output_kind tw_energy_output = {
    .extension = "csv",
    .header = "time,energy\n",
    .least_stride = 25, /* summing the energy costs about as much as a step */
    .most_stride = INFINITY,
    .prepare = prepare,
    .approach = approach,
    .record = record,
    .keep = keep,
};
