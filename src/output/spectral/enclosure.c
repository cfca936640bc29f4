#include "output/spectral/enclosure.h"

#include "base/comm.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "output/spectral/orient.h"

tw_status tw_outer_sides(tw_pool *pool, tw_scene *scene, tw_sides *sides) {
  TW_TRY(tw_look_beyond(pool, scene));
  for (int64_t side = 0; side < 4 * scene->mesh->element_count; side = tw_next_side(scene->mesh, side)) {
    const tw_side_view view = tw_view_side(scene, side);
    if (view.in_pml || view.medium->conductor) continue;
    if (view.beyond ? view.pml_beyond && !view.wall && !view.beyond->conductor : view.wall->kind == TW_ABSORBING)
      TW_TRY(tw_sides_add(pool, sides, side, 1));
  }
  return TW_OK;
}

static tw_status find_medium(const tw_output *output, const tw_sides *outer, tw_enclosure *enclosure) {
  enum { EPSILON, MU, UNFIT, FACTS };
  double least[FACTS] = {INFINITY, INFINITY, 0}, most[FACTS] = {0};
  for (int64_t i = 0; i < outer->count; i++) {
    const tw_side_view view = tw_view_side(output->scene, outer->item[i].side);
    const tw_medium *medium = view.beyond ? view.beyond : view.medium;
    const double facts[FACTS] = {medium->least_epsilon, medium->least_mu, !medium->isotropic || tw_is_lossy(medium)};
    for (int f = 0; f < FACTS; f++) {
      least[f] = tw_lesser(least[f], facts[f]);
      most[f] = tw_greater(most[f], facts[f]);
    }
  }
  TW_TRY(tw_min_reals(output->scene->context, least, FACTS));
  TW_TRY(tw_max_reals(output->scene->context, most, FACTS));
  if (most[EPSILON] == 0)
    return TW_REFUSE_OUTPUT(output, "needs open space around the structure; %s",
                            "give the case a \"pml\" or absorbing walls");
  if (most[UNFIT] > 0 || least[EPSILON] != most[EPSILON] || least[MU] != most[MU])
    return TW_REFUSE_OUTPUT(
        output,
        "needs one lossless, isotropic medium all around the structure, but %s. End a substrate before "
        "the PML or the absorbing walls, or measure the power with \"flux\"",
        most[UNFIT] > 0 ? "a lossy, dispersive or anisotropic one reaches the outside" : "several reach the outside");
  enclosure->speed = 1 / sqrt(least[EPSILON] * least[MU]);
  enclosure->impedance = sqrt(least[MU] / least[EPSILON]);
  return TW_OK;
}

static tw_status check_outside_is_open(const tw_output *output, const tw_sides *sides, const tw_enclosure *enclosure) {
  int64_t others = 0;
  for (int64_t i = 0; i < sides->count; i++) {
    const tw_medium *medium = tw_view_side(output->scene, sides->item[i].side).medium;
    const double impedance = sqrt(medium->least_mu / medium->least_epsilon);
    others += sides->item[i].sign < 0 && (tw_is_lossy(medium) || impedance != enclosure->impedance ||
                                          1 / sqrt(medium->least_epsilon * medium->least_mu) != enclosure->speed);
  }
  TW_TRY(tw_sum(output->scene->context, &others, 1));
  if (!others) return TW_OK;
  return TW_REFUSE_OUTPUT(
      output,
      "needs a surface with the surrounding medium outside it, which \"%s\" is not; leave \"through\" "
      "out, and tetwave finds one",
      output->request->through);
}

/* The share of all directions from a point in which a side's straight twin lies, if that is seen from its element. */
static double share_of_view(const tw_mesh *mesh, int64_t side, const double point[3]) {
  const tw_flat_side flat = tw_flatten_side(mesh, side);
  double corner[3][3], length[3];
  for (int i = 0; i < 3; i++) {
    for (int c = 0; c < 3; c++) corner[i][c] = flat.corner[i][c] - point[c];
    length[i] = sqrt(tw_dot(corner[i], corner[i]));
  }
  double cosine = tw_dot(corner[0], corner[1]);
  if (mesh->dimension == 3) { /* Van Oosterom and Strackee's formula for half a solid angle */
    cosine = length[0] * length[1] * length[2];
    for (int i = 0; i < 3; i++) cosine += length[i] * tw_dot(corner[(i + 1) % 3], corner[(i + 2) % 3]);
  }
  return atan2(tw_dot(corner[0], flat.outward), cosine) / (2 * M_PI);
}

/* With its images, the surface fills the view of a point inside it, and cancels in that of a point outside. */
static tw_status check_holds_dipole(const tw_output *output, const tw_sides *sides, const tw_mirror_walls *mirrors,
                                    const tw_case_source *dipole) {
  double share = 0;
  for (int image = 0; image < 1 << mirrors->count; image++) {
    double point[3] = {dipole->at[0], dipole->at[1], dipole->at[2]};
    for (int m = 0; m < mirrors->count; m++)
      if (image >> m & 1) point[mirrors->mirror[m].axis] = 2 * mirrors->mirror[m].at - point[mirrors->mirror[m].axis];
    for (const tw_signed_side *at = sides->item; at < sides->item + sides->count; at++)
      share += at->sign * share_of_view(output->scene->mesh, at->side, point);
  }
  TW_TRY(tw_sum_reals(output->scene->context, &share, 1));
  if (share > 0.99) return TW_OK;
  return TW_REFUSE_OUTPUT(
      output,
      "needs a surface around all sources, and \"%s\" does not hold the dipole of %s; leave \"through\" out, "
      "and tetwave finds one",
      output->request->through, dipole->place);
}

static tw_status choose_sides(tw_output *output, const tw_sides *outer, const tw_enclosure *enclosure,
                              tw_sides *sides) {
  const tw_case_output *request = output->request;
  tw_oriented oriented;
  TW_TRY(tw_orient(output->pool, output->scene, outer, &enclosure->mirrors, request->normal, &oriented));
  if (oriented.open)
    return TW_REFUSE_OUTPUT(
        output, "needs open space all around the structure, but %s",
        "the PML or the absorbing walls end on a wall that is not a flat side of the mesh; surround the "
        "structure with them");
  *sides = *outer;
  if (!request->through) return TW_OK;
  TW_TRY(tw_orient_group(output->pool, output->scene, request, &enclosure->mirrors, &oriented));
  if (oriented.open)
    return TW_REFUSE_OUTPUT(output,
                            "needs a closed surface, and \"%s\" is open; leave \"through\" out, and tetwave finds one",
                            request->through);
  *sides = oriented.sides;
  const tw_case *problem = output->scene->problem;
  for (const tw_case_source *source = problem->sources; source < problem->sources + problem->source_count; source++)
    if (source->type == TW_DIPOLE) TW_TRY(check_holds_dipole(output, sides, &enclosure->mirrors, source));
  return check_outside_is_open(output, sides, enclosure);
}

tw_status tw_enclosure_create(tw_output *output, tw_enclosure *enclosure) {
  const bool *periodic = output->scene->problem->periodic;
  if (periodic[0] || periodic[1] || periodic[2])
    return TW_REFUSE_OUTPUT(output, "is for a single structure, and this one is periodic; use %s",
                            "\"transmission\" or \"flux\"");
  tw_sides outer = {0}, sides;
  TW_TRY(tw_outer_sides(output->pool, output->scene, &outer));
  TW_TRY(find_medium(output, &outer, enclosure));
  TW_TRY(tw_find_mirrors(output, &outer, &enclosure->mirrors));
  TW_TRY(choose_sides(output, &outer, enclosure, &sides));
  tw_explain_mirrors(output, &enclosure->mirrors);
  enclosure->copies = 1;
  for (int i = 0; i < enclosure->mirrors.count; i++) enclosure->copies *= enclosure->mirrors.mirror[i].symmetry ? 2 : 1;
  return tw_surface_create(output, sides, &enclosure->surface);
}
