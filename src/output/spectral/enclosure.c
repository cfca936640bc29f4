#include "output/spectral/enclosure.h"

#include "base/comm.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"

#define REFUSE(output, format, ...)                                                                                    \
  TW_FAIL((output)->scene->context, TW_BAD_INPUT, "%s: %s " format, (output)->request->place,                          \
          tw_output_type_names[(output)->request->type], __VA_ARGS__)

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
    return REFUSE(output, "needs open space around the structure; %s", "give the case a \"pml\" or absorbing walls");
  if (most[UNFIT] > 0 || least[EPSILON] != most[EPSILON] || least[MU] != most[MU])
    return REFUSE(output,
                  "needs one lossless, isotropic medium all around the structure, but %s. End a substrate before "
                  "the PML or the absorbing walls, or measure the power with \"flux\"",
                  most[UNFIT] > 0 ? "a lossy, dispersive or anisotropic one reaches the outside"
                                  : "several reach the outside");
  enclosure->speed = 1 / sqrt(least[EPSILON] * least[MU]);
  enclosure->impedance = sqrt(least[MU] / least[EPSILON]);
  return TW_OK;
}

/* ---- Mirrors ---- */

/* The sign of E's image in a side's wall, or 0 if that is no mirror. A metal counts as perfect. */
static int image_in(const tw_side_view *view) {
  if (view->medium->conductor) return 0;
  if (!view->wall) return view->beyond->conductor ? -1 : 0;
  return view->wall->kind == TW_PMC ? 1 : view->wall->kind == TW_PEC || view->wall->kind == TW_CONDUCTING ? -1 : 0;
}

static tw_status bound_sides(const tw_scene *scene, const tw_sides *sides, tw_extent *box) {
  *box = tw_empty_extent();
  for (int64_t i = 0; i < sides->count; i++) {
    double corners[3][3], a[3], b[3];
    tw_side_frame(scene->mesh, sides->item[i].side, corners, a, b);
    for (int corner = 0; corner < 3; corner++) tw_extend(box, corners[corner]);
  }
  TW_TRY(tw_min_reals(scene->context, box->min, 3));
  return tw_max_reals(scene->context, box->max, 3);
}

static bool bounds_fields(const tw_mesh *mesh, int64_t side, tw_mirror_wall plane, double slack) {
  double corners[3][3], a[3], b[3], normal[3];
  const int handedness = tw_side_frame(mesh, side, corners, a, b);
  tw_cross(a, b, normal);
  return handedness * normal[plane.axis] * plane.outward > 0 &&
         tw_mirror_holding(&(tw_mirror_walls){1, {plane}, slack}, (const double(*)[3])corners, 3);
}

static tw_mirror_wall side_of_box(const tw_extent *box, int index) {
  return (tw_mirror_wall){
      .axis = index / 2, .outward = index % 2 ? 1 : -1, .at = (index % 2 ? box->max : box->min)[index / 2]};
}

/* A mirror lies in a plane of the box around the outer sides, and runs into the PML if there is one. */
static tw_status find_mirrors(const tw_output *output, const tw_sides *outer, tw_mirror_walls *mirrors) {
  const tw_scene *scene = output->scene;
  const tw_physics *physics = tw_solver_physics(scene->solver);
  tw_extent box;
  TW_TRY(bound_sides(scene, outer, &box));
  *mirrors = (tw_mirror_walls){0};
  for (int c = 0; c < 3; c++) mirrors->slack += 1e-6 * (box.max[c] - box.min[c]);
  int64_t faces[6][2] = {{0}}; /* electric and magnetic, in each plane */
  for (int64_t side = 0; side < 4 * scene->mesh->element_count; side = tw_next_side(scene->mesh, side)) {
    const tw_side_view view = tw_view_side(scene, side);
    const int image = view.in_pml || !physics->pml.holds ? image_in(&view) : 0;
    for (int plane = 0; image && plane < 2 * scene->mesh->dimension; plane++)
      faces[plane][image > 0] += bounds_fields(scene->mesh, side, side_of_box(&box, plane), mirrors->slack);
  }
  TW_TRY(tw_sum(scene->context, faces[0], 12));
  for (int plane = 0; plane < 6; plane++) {
    if (!faces[plane][0] && !faces[plane][1]) continue;
    tw_mirror_wall mirror = side_of_box(&box, plane);
    if (faces[plane][0] && faces[plane][1])
      return REFUSE(output,
                    "cannot mirror the fields in the wall at %c = %.7g, which is partly electric and partly "
                    "magnetic; give it one kind",
                    'x' + mirror.axis, mirror.at);
    if (mirrors->count && mirrors->mirror[mirrors->count - 1].axis == mirror.axis)
      return REFUSE(output,
                    "needs open space, but walls close both ends of %c and make a guide; open one of them, or use "
                    "\"transmission\" or \"flux\"",
                    'x' + mirror.axis);
    mirror.image = faces[plane][1] ? 1 : -1;
    mirror.symmetry = mirror.image > 0 || physics->incident.wave || output->request->symmetry[mirror.axis];
    mirrors->mirror[mirrors->count++] = mirror;
  }
  return TW_OK;
}

static tw_status check_symmetries_exist(const tw_output *output, const tw_mirror_walls *mirrors) {
  bool has_mirror[3] = {false};
  for (int i = 0; i < mirrors->count; i++) has_mirror[mirrors->mirror[i].axis] = true;
  for (int axis = 0; axis < 3; axis++)
    if (output->request->symmetry[axis] && !has_mirror[axis])
      return REFUSE(output,
                    "has %c under \"symmetry\", but no flat wall across that axis bounds the mesh; name the axis that "
                    "is normal to the wall",
                    'x' + axis);
  return TW_OK;
}

static tw_status check_waves_suit(const tw_output *output, const tw_mirror_wall *mirror) {
  const tw_plane_wave *wave = tw_solver_physics(output->scene->solver)->incident.wave;
  const double rounding = 1e-9;
  if (wave && (fabs(wave->direction[mirror->axis]) > rounding ||
               fabs(fabs(wave->polarization[mirror->axis]) - (mirror->image < 0)) > rounding))
    return REFUSE(output,
                  "cannot tell the scattered field from the reflection of the plane wave in the wall at %c = "
                  "%.7g. A symmetry wall lies along the wave, with E across a pec wall and along a pmc one; "
                  "end any other wall before the PML",
                  'x' + mirror->axis, mirror->at);
  return TW_OK;
}

static tw_status check_pml_is_empty(const tw_output *output, const tw_mirror_walls *mirrors) {
  const tw_scene *scene = output->scene;
  const tw_pml *pml = &tw_solver_physics(scene->solver)->pml;
  for (int64_t side = 0; side < 4 * scene->mesh->element_count; side = tw_next_side(scene->mesh, side)) {
    const tw_side_view view = tw_view_side(scene, side);
    if (!view.in_pml || !image_in(&view) || tw_is_behind_pml(pml, scene->mesh, side / 4, (int)(side % 4))) continue;
    double corners[3][3], a[3], b[3];
    tw_side_frame(scene->mesh, side, corners, a, b);
    if (tw_mirror_holding(mirrors, (const double(*)[3])corners, 3)) continue;
    return tw_agree_on_first(scene->context,
                             REFUSE(output,
                                    "needs open space, but a wall runs into the PML at %s. Only a flat wall that "
                                    "bounds the whole mesh may; end this one before the PML",
                                    tw_element_place(scene->mesh, side / 4).text),
                             scene->mesh->origin[side / 4]);
  }
  return tw_agree_on_first(scene->context, TW_OK, 0);
}

static void explain(const tw_output *output, const tw_mirror_wall *mirror) {
  tw_note(output->scene->context, "\"%s\" takes the wall at %c = %.7g for %s", output->request->name,
          'x' + mirror->axis, mirror->at,
          mirror->symmetry ? "a plane of symmetry, and describes the whole structure"
                           : "an endless ground plane, with no field behind it; if it is a plane of symmetry, list its "
                             "axis under \"symmetry\"");
}

/* ---- The surface ---- */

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
  return REFUSE(output,
                "needs a surface with the surrounding medium outside it, which \"%s\" is not; leave \"through\" "
                "out, and tetwave finds one",
                output->request->through);
}

/* The share of all directions from a point in which a side's straight twin lies, if that is seen from its element. */
static double share_of_view(const tw_mesh *mesh, int64_t side, const double point[3]) {
  double corner[3][3], a[3], b[3], across[3], length[3];
  const int handedness = tw_side_frame(mesh, side, corner, a, b);
  for (int i = 0; i < 3; i++) {
    for (int c = 0; c < 3; c++) corner[i][c] -= point[c];
    length[i] = sqrt(tw_dot(corner[i], corner[i]));
  }
  tw_cross(a, b, across);
  double cosine = tw_dot(corner[0], corner[1]);
  if (mesh->dimension == 3) { /* Van Oosterom and Strackee's formula for half a solid angle */
    cosine = length[0] * length[1] * length[2];
    for (int i = 0; i < 3; i++) cosine += length[i] * tw_dot(corner[(i + 1) % 3], corner[(i + 2) % 3]);
  }
  return atan2(handedness * tw_dot(corner[0], across), cosine) / (2 * M_PI);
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
  return REFUSE(output,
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
    return REFUSE(output, "needs open space all around the structure, but %s",
                  "the PML or the absorbing walls end on a wall that is not a flat side of the mesh; surround the "
                  "structure with them");
  *sides = *outer;
  if (!request->through) return TW_OK;
  TW_TRY(tw_orient_group(output->pool, output->scene, request, &enclosure->mirrors, &oriented));
  if (oriented.open)
    return REFUSE(output, "needs a closed surface, and \"%s\" is open; leave \"through\" out, and tetwave finds one",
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
    return REFUSE(output, "is for a single structure, and this one is periodic; use %s",
                  "\"transmission\" or \"flux\"");
  tw_sides outer = {0}, sides;
  TW_TRY(tw_outer_sides(output->pool, output->scene, &outer));
  TW_TRY(find_medium(output, &outer, enclosure));
  TW_TRY(find_mirrors(output, &outer, &enclosure->mirrors));
  TW_TRY(check_symmetries_exist(output, &enclosure->mirrors));
  TW_TRY(check_pml_is_empty(output, &enclosure->mirrors));
  TW_TRY(choose_sides(output, &outer, enclosure, &sides));
  enclosure->copies = 1;
  for (int i = 0; i < enclosure->mirrors.count; i++) {
    const tw_mirror_wall *mirror = &enclosure->mirrors.mirror[i];
    TW_TRY(check_waves_suit(output, mirror));
    explain(output, mirror);
    enclosure->copies *= mirror->symmetry ? 2 : 1;
  }
  return tw_surface_create(output, sides, &enclosure->surface);
}
