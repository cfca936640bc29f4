#include "physics/pml_mesh.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "mesh/labels.h"
#include "mesh/lattice.h"
#include "physics/plasmons.h"
#include "physics/shell.h"

/* A step in sigma reflects more, the more an element behind it absorbs, the greater sigma is beside the frequency, and
 * the nearer the source. Halving a side lets its front be gentle, at three to five times the cost. */
static bool needs_halving(const tw_case *problem, const tw_grain *side, double thickness, double clearance) {
  const double frequency = tw_middle_frequency(problem, side);
  const double layers = thickness / side->depth;
  const bool thin = frequency * thickness < M_PI / 4, near = frequency * clearance < 2;
  const bool is_lone = layers < 1.25;
  return (is_lone && (problem->order < 4 || frequency * clearance < 2.5)) || ((thin || near) && layers < 2.5);
}

/* A side is the same all along its axis, so stretching it changes no physics. */
static void stretch_side(tw_mesh *mesh, const tw_pml *pml, int end, int axis, double length) {
  const double factor = tw_outward(end) * length / tw_layer_thickness(pml, end, axis);
  const int count = tw_coefficient_count(mesh->dimension, mesh->geometric_order);
  for (int64_t element = 0; mesh->node && element < mesh->element_count; element++) {
    int weight[4] = {mesh->geometric_order};
    for (int i = 0; i < count; i++, tw_next_node(mesh->dimension, weight))
      for (int k = 0; k <= mesh->dimension; k++)
        mesh->node[element * count + i][axis] +=
            factor * fmax(tw_layer_depth(pml, end, axis, tw_corner_at(mesh, element, k)), 0) * weight[k] /
            mesh->geometric_order;
  }
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++)
    mesh->position[vertex][axis] += factor * fmax(tw_layer_depth(pml, end, axis, mesh->position[vertex]), 0);
}

/* The gap's slices grow outward from about the depth of the side's elements, as the near field gets smoother. Each cut
 * repeats the earlier planes, or it would move vertices off them. */
static tw_status open_gap(tw_mesh *mesh, tw_pml *pml, int side, double gap, tw_cut_request *cut) {
  enum { MOST_SLICES = TW_MAX_CUT_PLANES / 6 - 2 };
  const int end = side % 2, axis = side / 2;
  tw_grain found;
  TW_TRY(tw_mesh_cut(mesh, cut));
  TW_TRY(tw_measure_grain(mesh->pool.context, mesh, pml, side, &found));
  stretch_side(mesh, pml, end, axis, gap);
  pml->outer[end][axis] += tw_outward(end) * gap;
  pml->gap[end][axis] = gap;
  const int slices = (int)fmin(ceil(gap / found.edge), MOST_SLICES);
  const double behind = 2 * found.edge;
  for (int i = 1; i <= slices; i++) {
    const double depth = i < slices ? behind * (pow(1 + gap / behind, (double)i / slices) - 1) : gap;
    cut->plane[cut->plane_count++] = (tw_plane){axis, pml->inner[end][axis] + tw_outward(end) * depth};
  }
  return tw_mesh_cut(mesh, cut);
}

static void add_middle_plane(const tw_pml *pml, int side, tw_cut_request *cut) {
  const int end = side % 2, axis = side / 2;
  cut->plane[cut->plane_count++] = (tw_plane){axis, (tw_layer_start(pml, end, axis) + pml->outer[end][axis]) / 2};
}

/* Whether the damping of plasmons would show in the band, with the layer as it is. */
static tw_status needs_zones(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, bool *needs) {
  tw_medium *media;
  tw_pml pml;
  double reflection = 0;
  if (problem->band.place && tw_may_have_plasmons(problem, mesh)) {
    TW_TRY(tw_bind_media(pool, problem, mesh, &media));
    TW_TRY(tw_bind_pml(pool, problem, mesh, media, &pml));
    TW_TRY(tw_damp_plasmons(pool, problem, &pml, mesh, media, &reflection));
  }
  *needs = reflection > TW_PML_REFLECTION / 2;
  return TW_OK;
}

/* The damping grows with sigma, and in the corners. In zones, each can have no more than it needs, and the most goes
 * where little of a wave arrives. */
static tw_status divide_into_zones(tw_mesh *mesh, const tw_pml *pml) {
  enum { BACK = 1, CORNER = 2, ZONES = 4 };
  const int labels = mesh->regions.label_count;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    if (!tw_in_pml(pml, mesh, element)) continue;
    int zone = tw_is_in_corner(pml, mesh, element) ? CORNER : 0;
    for (int side = 0; side < 6; side++)
      if (tw_is_in_back_half(pml, mesh, element, side % 2, side / 2)) zone |= BACK;
    mesh->region_label[element] += labels * zone;
  }
  return tw_repeat_labels(&mesh->pool, ZONES, &mesh->regions);
}

static tw_status fit_mesh(tw_pool *pool, const tw_case *problem, tw_mesh *mesh) {
  tw_pml pml;
  TW_TRY(tw_find_shell(pool, problem, mesh, &pml));
  if (!pml.holds) return TW_OK;
  tw_cut_request cut = {.within = pml.holds,
                        .periodic = {problem->periodic[0], problem->periodic[1], problem->periodic[2]}};
  for (int side = 0; side < 6; side++)
    if (tw_has_layer(&pml, side % 2, side / 2))
      cut.plane[cut.plane_count++] = (tw_plane){side / 2, pml.inner[side % 2][side / 2]};
  for (int side = 0; side < 6; side++) {
    const double gap = tw_gap_for_dipoles(problem, &pml, side % 2, side / 2);
    if (gap > 0) TW_TRY(open_gap(mesh, &pml, side, gap, &cut));
  }
  bool is_whole[6] = {0}, zoned;
  for (int side = 0; side < 6; side++) {
    const int end = side % 2, axis = side / 2;
    if (!tw_has_layer(&pml, end, axis)) continue;
    tw_grain found;
    TW_TRY(tw_measure_grain(pool->context, mesh, &pml, side, &found));
    const double clearance = pml.gap[end][axis] > 0 ? pml.gap[end][axis] : tw_clearance(&pml, end, axis);
    is_whole[side] = !needs_halving(problem, &found, tw_layer_thickness(&pml, end, axis), clearance);
    if (!is_whole[side]) add_middle_plane(&pml, side, &cut);
  }
  TW_TRY(tw_mesh_cut(mesh, &cut));
  TW_TRY(needs_zones(pool, problem, mesh, &zoned));
  if (!zoned) return TW_OK;
  const int planes = cut.plane_count;
  for (int side = 0; side < 6; side++)
    if (is_whole[side]) add_middle_plane(&pml, side, &cut);
  if (cut.plane_count > planes) TW_TRY(tw_mesh_cut(mesh, &cut));
  return divide_into_zones(mesh, &pml);
}

tw_status tw_fit_mesh_to_pml(tw_context *context, const tw_case *problem, tw_mesh *mesh) {
  tw_pool pool = {.context = context};
  const tw_status status = fit_mesh(&pool, problem, mesh);
  tw_pool_free(&pool);
  return tw_agree(context, status);
}
