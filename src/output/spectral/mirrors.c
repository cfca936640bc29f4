#include "output/spectral/mirrors.h"

#include "base/comm.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "output/spectral/monitor.h"

const tw_mirror_wall *tw_mirror_holding(const tw_mirror_walls *mirrors, const double (*points)[3], int count) {
  for (const tw_mirror_wall *mirror = mirrors->mirror; mirror < mirrors->mirror + mirrors->count; mirror++) {
    bool inside = true;
    for (int i = 0; i < count; i++) inside &= fabs(points[i][mirror->axis] - mirror->at) <= mirrors->slack;
    if (inside) return mirror;
  }
  return NULL;
}

/* The sign of E's image in a side's wall, or 0 if that is no mirror. A metal counts as perfect. */
static int image_in(const tw_side_view *view) {
  if (view->medium->conductor) return 0;
  if (!view->wall) return view->beyond->conductor ? -1 : 0;
  return view->wall->kind == TW_PMC ? 1 : view->wall->kind == TW_PEC || view->wall->kind == TW_CONDUCTING ? -1 : 0;
}

static tw_status bound_sides(const tw_scene *scene, const tw_sides *sides, tw_extent *box) {
  *box = tw_empty_extent();
  for (int64_t i = 0; i < sides->count; i++) {
    const tw_flat_side flat = tw_flatten_side(scene->mesh, sides->item[i].side);
    for (int corner = 0; corner < 3; corner++) tw_extend(box, flat.corner[corner]);
  }
  return tw_unite_bounds(scene->context, box->min, box->max);
}

static bool bounds_fields(const tw_mesh *mesh, int64_t side, tw_mirror_wall plane, double slack) {
  const tw_flat_side flat = tw_flatten_side(mesh, side);
  return flat.outward[plane.axis] * plane.outward > 0 &&
         tw_mirror_holding(&(tw_mirror_walls){1, {plane}, slack}, flat.corner, 3);
}

static tw_mirror_wall side_of_box(const tw_extent *box, int index) {
  return (tw_mirror_wall){
      .axis = index / 2, .outward = index % 2 ? 1 : -1, .at = (index % 2 ? box->max : box->min)[index / 2]};
}

/* A mirror lies in a plane of the box around the outer sides, and runs into the PML if there is one. */
static tw_status list_mirrors(const tw_output *output, const tw_sides *outer, tw_mirror_walls *mirrors) {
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
      return TW_REFUSE_OUTPUT(output,
                              "cannot mirror the fields in the wall at %c = %.7g, which is partly electric and partly "
                              "magnetic; give it one kind",
                              'x' + mirror.axis, mirror.at);
    if (mirrors->count && mirrors->mirror[mirrors->count - 1].axis == mirror.axis)
      return TW_REFUSE_OUTPUT(
          output,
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
      return TW_REFUSE_OUTPUT(
          output,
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
    return TW_REFUSE_OUTPUT(output,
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
    const tw_flat_side flat = tw_flatten_side(scene->mesh, side);
    if (tw_mirror_holding(mirrors, flat.corner, 3)) continue;
    return tw_agree_on_first(
        scene->context,
        TW_REFUSE_OUTPUT(output,
                         "needs open space, but a wall runs into the PML at %s. Only a flat wall that "
                         "bounds the whole mesh may; end this one before the PML",
                         tw_element_place(scene->mesh, side / 4).text),
        scene->mesh->origin[side / 4]);
  }
  return tw_agree_on_first(scene->context, TW_OK, 0);
}

tw_status tw_find_mirrors(const tw_output *output, const tw_sides *outer, tw_mirror_walls *mirrors) {
  TW_TRY(list_mirrors(output, outer, mirrors));
  TW_TRY(check_symmetries_exist(output, mirrors));
  TW_TRY(check_pml_is_empty(output, mirrors));
  for (int i = 0; i < mirrors->count; i++) TW_TRY(check_waves_suit(output, &mirrors->mirror[i]));
  return TW_OK;
}

void tw_explain_mirrors(const tw_output *output, const tw_mirror_walls *mirrors) {
  for (const tw_mirror_wall *mirror = mirrors->mirror; mirror < mirrors->mirror + mirrors->count; mirror++)
    tw_note(output->scene->context, "\"%s\" takes the wall at %c = %.7g for %s", output->request->name,
            'x' + mirror->axis, mirror->at,
            mirror->symmetry
                ? "a plane of symmetry, and describes the whole structure"
                : "an endless ground plane, with no field behind it; if it is a plane of symmetry, list its "
                  "axis under \"symmetry\"");
}
