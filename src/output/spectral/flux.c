/* The mean power through a face group, at each frequency of the band. */
#include "output/spectral/detour.h"
#include "output/spectral/orient.h"
#include "output/spectral/surface.h"

static tw_status prepare(tw_output *output) {
  const tw_case_output *request = output->request;
  tw_surface *surface;
  tw_oriented oriented;
  TW_NEW(output->pool, surface, 1);
  output->state = surface;
  TW_TRY(tw_orient_group(output->pool, output->scene, request, &(tw_mirror_walls){0}, &oriented));
  if (oriented.undecided)
    return TW_FAIL(output->scene->context, TW_BAD_INPUT,
                   "%s: the face group \"%s\" is open, so flux needs a \"normal\" that crosses it, such as [0, 0, 1]",
                   request->place, request->through);
  TW_TRY(tw_avoid_dipoles(output->pool, output->scene, request, &oriented.sides));
  return tw_surface_create(output, oriented.sides, surface);
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  (void)instant;
  const tw_case_numbers frequencies = tw_output_frequencies(output);
  for (int f = 0; f < frequencies.count; f++) {
    double power;
    TW_TRY(tw_surface_flux(output->state, f, &power));
    tw_write_row(output, frequencies.value[f], &power, 1);
  }
  return TW_OK;
}

const tw_output_kind tw_flux_output = {
    .extension = "csv",
    .header = "frequency,power\n",
    .spectral = true,
    .prepare = prepare,
    .loudness = tw_monitors_loudness,
    .record = record,
    .keep = tw_monitors_keep,
};
