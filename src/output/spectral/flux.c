/* The mean power through a face group, at each frequency of the band. */
#include "base/comm.h"
#include "output/spectral/orient.h"
#include "output/spectral/surface.h"
#include "physics/patch.h"

/* Elements damp the part of a near field that they cannot resolve, and beyond the surface that counts as power. */
static tw_status warn_if_near(const tw_output *output, const tw_sides *sides, const tw_case_source *dipole) {
  const tw_mesh *mesh = output->scene->mesh;
  double edges = INFINITY;
  for (const tw_signed_side *at = sides->item; at < sides->item + sides->count; at++) {
    tw_frame frame;
    tw_element_frame(mesh, at->side / 4, &frame);
    edges = fmin(edges, tw_distance_to_face(mesh, at->side / 4, &frame, (int)(at->side % 4), dipole->at) /
                            tw_element_mean_edge(mesh, at->side / 4));
  }
  TW_TRY(tw_min_reals(output->scene->context, &edges, 1));
  if (edges < (mesh->dimension == 3 ? 1 : 0.6))
    tw_warn(output->scene->context,
            "%s: the dipole is only %.2g of an element from the surface \"%s\", so \"%s\" may count a part of its near "
            "field as power; move the surface away, or refine the mesh there",
            dipole->place, edges, output->request->through, output->request->name);
  return TW_OK;
}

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
  const tw_case *problem = output->scene->problem;
  for (int i = 0; i < problem->source_count; i++)
    if (problem->sources[i].type == TW_DIPOLE) TW_TRY(warn_if_near(output, &oriented.sides, &problem->sources[i]));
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
