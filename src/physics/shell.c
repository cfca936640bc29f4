#include "physics/shell.h"

#include "base/comm.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "physics/groups.h"

static const double flatness = 1e-6; /* of the layer's planes, relative to an element's longest edge */

double tw_plane_slack(const tw_mesh *mesh, int64_t element) {
  return flatness * tw_element_longest_edge(mesh, element) + 16 * tw_element_rounding(mesh, element);
}

void tw_find_depths(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int end, int axis, double range[2]) {
  range[0] = INFINITY;
  range[1] = -INFINITY;
  for (int i = 0; i <= mesh->dimension; i++) {
    const double depth = tw_layer_depth(pml, end, axis, tw_corner_at(mesh, element, i));
    range[0] = tw_lesser(range[0], depth);
    range[1] = tw_greater(range[1], depth);
  }
}

bool tw_is_in_back_half(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int end, int axis) {
  double range[2];
  tw_find_depths(pml, mesh, element, end, axis, range);
  return tw_has_layer(pml, end, axis) && range[0] + range[1] > tw_layer_thickness(pml, end, axis);
}

bool tw_is_in_corner(const tw_pml *pml, const tw_mesh *mesh, int64_t element) {
  int sides = 0;
  for (int side = 0; side < 6; side++) {
    double range[2];
    tw_find_depths(pml, mesh, element, side % 2, side / 2, range);
    sides += tw_has_layer(pml, side % 2, side / 2) && range[1] > tw_plane_slack(mesh, element);
  }
  return sides > 1;
}

static tw_status find_labels(tw_pool *pool, const tw_case_pml *given, const tw_mesh *mesh, tw_pml *pml) {
  static const tw_assignment_kind kind = {"region", "Its regions", "layers", NULL};
  tw_assignment assignment = {given->region, given->place, given};
  const void **of_label;
  TW_TRY(tw_assign_groups(pool, &mesh->regions, &kind, &assignment, 1, &of_label));
  TW_NEW(pool, pml->holds, mesh->regions.label_count);
  for (int label = 0; label < mesh->regions.label_count; label++) pml->holds[label] = of_label[label];
  return TW_OK;
}

static void push_out(double planes[2][3], int end, int axis, double to) {
  planes[end][axis] = end ? tw_greater(planes[end][axis], to) : tw_lesser(planes[end][axis], to);
}

/* The inner planes bound all that is not in the layer. */
static tw_status find_inner_planes(tw_context *context, const tw_mesh *mesh, tw_pml *pml) {
  for (int side = 0; side < 6; side++) pml->inner[side % 2][side / 2] = -tw_outward(side % 2) * INFINITY;
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int i = 0; !tw_in_pml(pml, mesh, element) && i <= mesh->dimension; i++)
      for (int side = 0; side < 6; side++)
        push_out(pml->inner, side % 2, side / 2, tw_corner_at(mesh, element, i)[side / 2]);
  return tw_unite_bounds(context, pml->inner[0], pml->inner[1]);
}

/* A side has a layer if whole elements lie beyond its inner plane. A round guide's facets can stick out less. */
static tw_status find_outer_planes(tw_context *context, const tw_mesh *mesh, tw_pml *pml) {
  for (int side = 0; side < 6; side++) pml->outer[side % 2][side / 2] = pml->inner[side % 2][side / 2];
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int side = 0; tw_in_pml(pml, mesh, element) && side < 2 * mesh->dimension; side++) {
      double range[2];
      tw_find_depths(pml, mesh, element, side % 2, side / 2, range);
      for (int i = 0; range[0] >= -tw_plane_slack(mesh, element) && i <= mesh->dimension; i++)
        push_out(pml->outer, side % 2, side / 2, tw_corner_at(mesh, element, i)[side / 2]);
    }
  return tw_unite_bounds(context, pml->outer[0], pml->outer[1]);
}

static bool is_in_shell(const tw_pml *pml, const double point[3], double slack) {
  for (int side = 0; side < 6; side++)
    if (tw_has_layer(pml, side % 2, side / 2) && tw_layer_depth(pml, side % 2, side / 2, point) >= -slack) return true;
  return false;
}

static bool lies_in_shell(const tw_pml *pml, const tw_mesh *mesh, int64_t element) {
  const double slack = tw_plane_slack(mesh, element);
  double centre[3];
  tw_element_centre(mesh, element, centre);
  bool inside = is_in_shell(pml, centre, slack);
  for (int i = 0; i <= mesh->dimension; i++) inside &= is_in_shell(pml, tw_corner_at(mesh, element, i), slack);
  return inside;
}

static tw_status check_inner_faces(tw_context *context, const tw_case_pml *given, const tw_mesh *mesh,
                                   const tw_pml *pml) {
  for (int64_t element = 0; element < mesh->element_count; element++)
    if (tw_in_pml(pml, mesh, element) && !lies_in_shell(pml, mesh, element))
      return tw_agree_on_first(
          context,
          TW_FAIL(context, TW_BAD_INPUT,
                  "%s: the region \"%s\" is not a box-shaped shell: its %s reaches into the box from (%.7g, %.7g, "
                  "%.7g) to (%.7g, %.7g, %.7g), which holds the rest of the mesh. Give the layer flat inner faces "
                  "across the axes, and put all that lies beyond them in the region, other materials too",
                  given->place, given->region, tw_element_place(mesh, element).text, pml->inner[0][0], pml->inner[0][1],
                  pml->inner[0][2], pml->inner[1][0], pml->inner[1][1], pml->inner[1][2]),
          mesh->origin[element]);
  return tw_agree_on_first(context, TW_OK, 0);
}

static bool is_on_outer_plane(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int face, int end, int axis) {
  if (mesh->neighbour[element][face] != TW_NO_NEIGHBOUR || !tw_has_layer(pml, end, axis)) return false;
  const double slack = tw_plane_slack(mesh, element);
  for (int i = 0; i < mesh->dimension; i++)
    if (fabs(tw_corner_at(mesh, element, tw_face_corner(face, i))[axis] - pml->outer[end][axis]) > slack) return false;
  return true;
}

static tw_status check_outer_faces(tw_context *context, const tw_case *problem, const tw_mesh *mesh,
                                   const tw_pml *pml) {
  int64_t count[6] = {0};
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; tw_in_pml(pml, mesh, element) && face <= mesh->dimension; face++)
      for (int side = 0; side < 6; side++)
        count[side] += is_on_outer_plane(pml, mesh, element, face, side % 2, side / 2);
  TW_TRY(tw_sum(context, count, 6));
  for (int side = 0; side < 6; side++) {
    const int end = side % 2, axis = side / 2;
    if (count[side] || !tw_has_layer(pml, end, axis)) continue;
    if (problem->periodic[axis])
      return TW_FAIL(
          context, TW_BAD_INPUT,
          "%s: the region \"%s\" has a layer across %c, along which the mesh is periodic; keep one of the two",
          problem->pml.place, problem->pml.region, 'x' + axis);
    return TW_FAIL(context, TW_BAD_INPUT,
                   "%s: the region \"%s\" is not a box-shaped shell: it has no flat outer face at %c = %.7g",
                   problem->pml.place, problem->pml.region, 'x' + axis, pml->outer[end][axis]);
  }
  return TW_OK;
}

tw_status tw_find_shell(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_pml *pml) {
  tw_context *context = pool->context;
  const tw_case_pml *given = &problem->pml;
  *pml = (tw_pml){0};
  if (!given->region) return TW_OK;
  TW_TRY(find_labels(pool, given, mesh, pml));
  TW_TRY(find_inner_planes(context, mesh, pml));
  if (isinf(pml->inner[0][0]))
    return TW_FAIL(context, TW_BAD_INPUT, "%s: the region \"%s\" is the whole mesh; a PML is a shell around the rest",
                   given->place, given->region);
  TW_TRY(find_outer_planes(context, mesh, pml));
  TW_TRY(check_inner_faces(context, given, mesh, pml));
  return check_outer_faces(context, problem, mesh, pml);
}

bool tw_is_behind_pml(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int face) {
  for (int side = 0; tw_in_pml(pml, mesh, element) && side < 6; side++)
    if (is_on_outer_plane(pml, mesh, element, face, side % 2, side / 2)) return true;
  return false;
}

tw_status tw_measure_grain(tw_context *context, const tw_mesh *mesh, const tw_pml *pml, int side, tw_grain *found) {
  const double middle = tw_layer_thickness(pml, side % 2, side / 2) / 2;
  double most[3] = {0};
  for (int64_t element = 0; element < mesh->element_count; element++) {
    if (!tw_in_pml(pml, mesh, element)) continue;
    double range[2];
    tw_find_depths(pml, mesh, element, side % 2, side / 2, range);
    const double edge = tw_element_longest_edge(mesh, element);
    if (range[1] <= TW_GRAZING * fmin(edge, middle)) continue;
    most[0] = fmax(most[0], range[1] - range[0]);
    most[1] = fmax(most[1], edge);
    most[2] = fmax(most[2], fmin(middle - range[0], range[1] - middle) / edge);
  }
  TW_TRY(tw_max_reals(context, most, 3));
  *found = (tw_grain){most[0], most[1], most[2]};
  return TW_OK;
}

double tw_clearance(const tw_pml *pml, int end, int axis) {
  bool corners = false;
  for (int side = 0; side < 6; side++) corners |= side / 2 != axis && tw_has_layer(pml, side % 2, side / 2);
  return corners ? (pml->inner[1][axis] - pml->inner[0][axis]) / (1 + tw_has_layer(pml, !end, axis)) : INFINITY;
}

double tw_middle_frequency(const tw_case *problem, const tw_grain *side) {
  const tw_case_band *band = &problem->band;
  return band->place ? tw_light_frequency(&problem->units, band->least + band->most) / 2
                     : 0.4 * problem->order / side->edge;
}

/* The layer's elements cannot follow a dipole's near field once sigma compresses it, and they absorb it as if it were
 * radiated. So a side keeps its distance, though no more than a few slices can resolve, or than it has from the
 * middle of a box that is not itself in the near field. */
double tw_gap_for_dipoles(const tw_case *problem, const tw_pml *pml, int end, int axis) {
  if (!tw_has_layer(pml, end, axis) || !problem->source_count) return 0;
  const tw_case_band *band = &problem->band;
  const double longest = tw_light_time(&problem->units, 1 / band->least), shortest = longest * band->least / band->most;
  const double room =
      fmin(fmin(0.2 * longest, problem->order * shortest / 3), fmax(tw_clearance(pml, end, axis), 0.12 * longest));
  for (const tw_case_source *source = problem->sources; source < problem->sources + problem->source_count; source++)
    if (source->type == TW_DIPOLE && tw_outward(end) * (pml->inner[end][axis] - source->at[axis]) < 0.75 * room)
      return room;
  return 0;
}
