#include "physics/pml.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "mesh/lattice.h"
#include "physics/groups.h"

static const double flatness = 1e-6; /* of the layer's planes, relative to an element's longest edge */
/* An element that reaches less than this beyond a plane only grazes it, as tw_mesh_cut may leave it. */
static const double grazing = 0.02;

static double outward(int end) { return end ? 1 : -1; }

static bool has_layer(const tw_pml *pml, int end, int axis) { return pml->outer[end][axis] != pml->inner[end][axis]; }

/* Thicknesses and depths leave out the gap. */
static double start_of(const tw_pml *pml, int end, int axis) {
  return pml->inner[end][axis] + outward(end) * pml->gap[end][axis];
}

static double thickness_of(const tw_pml *pml, int end, int axis) {
  return fabs(pml->outer[end][axis] - start_of(pml, end, axis));
}

static double slack_of(const tw_mesh *mesh, int64_t element) {
  return flatness * tw_element_longest_edge(mesh, element) + 16 * tw_element_rounding(mesh, element);
}

static const double *corner_of(const tw_mesh *mesh, int64_t element, int corner) {
  return mesh->position[mesh->corner[element][corner]];
}

static double depth_of(const tw_pml *pml, int end, int axis, const double point[3]) {
  return outward(end) * (point[axis] - start_of(pml, end, axis));
}

/* The least and greatest depth of an element's corners in one side. */
static void find_depths(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int end, int axis, double range[2]) {
  range[0] = INFINITY;
  range[1] = -INFINITY;
  for (int i = 0; i <= mesh->dimension; i++) {
    const double depth = depth_of(pml, end, axis, corner_of(mesh, element, i));
    range[0] = tw_lesser(range[0], depth);
    range[1] = tw_greater(range[1], depth);
  }
}

/* ---- Finding the shell ---- */

static bool always_equal(const void *value, const void *other) { return value == other; }

static tw_status find_labels(tw_pool *pool, const tw_case_pml *given, const tw_mesh *mesh, tw_pml *pml) {
  static const tw_assignment_kind kind = {"region", "Its regions", "layers", always_equal};
  tw_assignment assignment = {given->region, given->place, given};
  const void **of_label;
  TW_TRY(tw_assign_groups(pool, &mesh->regions, &kind, &assignment, 1, &of_label));
  TW_NEW(pool, pml->holds, mesh->regions.label_count);
  for (int label = 0; label < mesh->regions.label_count; label++) pml->holds[label] = of_label[label];
  return TW_OK;
}

/* Planes are compared by how far out they lie. */
static tw_status keep_outermost(tw_context *context, double planes[2][3]) {
  TW_TRY(tw_min_reals(context, planes[0], 3));
  return tw_max_reals(context, planes[1], 3);
}

static void push_out(double planes[2][3], int end, int axis, double to) {
  planes[end][axis] = end ? tw_greater(planes[end][axis], to) : tw_lesser(planes[end][axis], to);
}

/* The inner planes bound all that is not in the layer. */
static tw_status find_inner_planes(tw_context *context, const tw_mesh *mesh, tw_pml *pml) {
  for (int side = 0; side < 6; side++) pml->inner[side % 2][side / 2] = -outward(side % 2) * INFINITY;
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int i = 0; !tw_in_pml(pml, mesh, element) && i <= mesh->dimension; i++)
      for (int side = 0; side < 6; side++)
        push_out(pml->inner, side % 2, side / 2, corner_of(mesh, element, i)[side / 2]);
  return keep_outermost(context, pml->inner);
}

/* A side has a layer if whole elements lie beyond its inner plane. A round guide's facets can stick out less. */
static tw_status find_outer_planes(tw_context *context, const tw_mesh *mesh, tw_pml *pml) {
  for (int side = 0; side < 6; side++) pml->outer[side % 2][side / 2] = pml->inner[side % 2][side / 2];
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int side = 0; tw_in_pml(pml, mesh, element) && side < 2 * mesh->dimension; side++) {
      double range[2];
      find_depths(pml, mesh, element, side % 2, side / 2, range);
      for (int i = 0; range[0] >= -slack_of(mesh, element) && i <= mesh->dimension; i++)
        push_out(pml->outer, side % 2, side / 2, corner_of(mesh, element, i)[side / 2]);
    }
  return keep_outermost(context, pml->outer);
}

static bool is_in_shell(const tw_pml *pml, const double point[3], double slack) {
  for (int side = 0; side < 6; side++)
    if (has_layer(pml, side % 2, side / 2) && depth_of(pml, side % 2, side / 2, point) >= -slack) return true;
  return false;
}

static bool lies_in_shell(const tw_pml *pml, const tw_mesh *mesh, int64_t element) {
  const double slack = slack_of(mesh, element);
  double centre[3];
  tw_element_centre(mesh, element, centre);
  bool inside = is_in_shell(pml, centre, slack);
  for (int i = 0; i <= mesh->dimension; i++) inside &= is_in_shell(pml, corner_of(mesh, element, i), slack);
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
  if (mesh->neighbour[element][face] != TW_NO_NEIGHBOUR || !has_layer(pml, end, axis)) return false;
  const double slack = slack_of(mesh, element);
  for (int i = 0; i < mesh->dimension; i++)
    if (fabs(corner_of(mesh, element, tw_face_corner(face, i))[axis] - pml->outer[end][axis]) > slack) return false;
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
    if (count[side] || !has_layer(pml, end, axis)) continue;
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

static tw_status find_shell(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_pml *pml) {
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

/* ---- Fitting the mesh ---- */

/* The greatest of each measure over the elements of a side. */
typedef struct {
  double depth, edge; /* an element's extent across the side, and its longest edge */
  double straddle;    /* how far it reaches to both sides of the middle, over its longest edge */
} grain;

static tw_status measure_grain(tw_context *context, const tw_mesh *mesh, const tw_pml *pml, int side, grain *found) {
  const double middle = thickness_of(pml, side % 2, side / 2) / 2;
  double most[3] = {0};
  for (int64_t element = 0; element < mesh->element_count; element++) {
    if (!tw_in_pml(pml, mesh, element)) continue;
    double range[2];
    find_depths(pml, mesh, element, side % 2, side / 2, range);
    const double edge = tw_element_longest_edge(mesh, element);
    if (range[1] <= grazing * fmin(edge, middle)) continue;
    most[0] = fmax(most[0], range[1] - range[0]);
    most[1] = fmax(most[1], edge);
    most[2] = fmax(most[2], fmin(middle - range[0], range[1] - middle) / edge);
  }
  TW_TRY(tw_max_reals(context, most, 3));
  *found = (grain){most[0], most[1], most[2]};
  return TW_OK;
}

/* Half the width of what a shell surrounds; where the opposite end has no layer, it may be a mirror. It is infinite for
 * a guide or a cell, which has no corners. */
static double clearance_of(const tw_pml *pml, int end, int axis) {
  bool corners = false;
  for (int side = 0; side < 6; side++) corners |= side / 2 != axis && has_layer(pml, side % 2, side / 2);
  return corners ? (pml->inner[1][axis] - pml->inner[0][axis]) / (1 + has_layer(pml, !end, axis)) : INFINITY;
}

/* Without a band, it is one that the side resolves. */
static double middle_frequency(const tw_case *problem, const grain *side) {
  const tw_case_band *band = &problem->band;
  return band->place ? tw_light_frequency(&problem->units, band->least + band->most) / 2
                     : 0.4 * problem->order / side->edge;
}

/* A step in sigma reflects more, the more an element behind it absorbs, the greater sigma is beside the frequency, and
 * the nearer the source. Halving a side lets its front be gentle, at three to five times the cost. */
static bool needs_halving(const tw_case *problem, const grain *side, double thickness, double clearance) {
  const double frequency = middle_frequency(problem, side);
  const double layers = thickness / side->depth;
  const bool thin = frequency * thickness < M_PI / 4, near = frequency * clearance < 2;
  const bool is_lone = layers < 1.25;
  return (is_lone && (problem->order < 4 || frequency * clearance < 2.5)) || ((thin || near) && layers < 2.5);
}

/* The layer's elements cannot follow a dipole's near field once sigma compresses it, and they absorb it as if it were
 * radiated. So a side keeps its distance, though no more than it has from the middle of the box, or than a few
 * slices can resolve. */
static double gap_for_dipoles(const tw_case *problem, const tw_pml *pml, int end, int axis) {
  if (!has_layer(pml, end, axis) || !problem->source_count) return 0;
  const tw_case_band *band = &problem->band;
  const double time = fmin(0.2 / band->least, problem->order / (6 * band->most));
  const double room = fmin(tw_light_time(&problem->units, time), clearance_of(pml, end, axis));
  for (const tw_case_source *source = problem->sources; source < problem->sources + problem->source_count; source++)
    if (source->type == TW_DIPOLE && outward(end) * (pml->inner[end][axis] - source->at[axis]) < 0.75 * room)
      return room;
  return 0;
}

/* A side is the same all along its axis, so stretching it changes no physics. */
static void stretch_side(tw_mesh *mesh, const tw_pml *pml, int end, int axis, double length) {
  const double factor = outward(end) * length / thickness_of(pml, end, axis);
  const int count = tw_coefficient_count(mesh->dimension, mesh->geometric_order);
  for (int64_t element = 0; mesh->node && element < mesh->element_count; element++) {
    int weight[4] = {mesh->geometric_order};
    for (int i = 0; i < count; i++, tw_next_node(mesh->dimension, weight))
      for (int k = 0; k <= mesh->dimension; k++)
        mesh->node[element * count + i][axis] +=
            factor * fmax(depth_of(pml, end, axis, corner_of(mesh, element, k)), 0) * weight[k] / mesh->geometric_order;
  }
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++)
    mesh->position[vertex][axis] += factor * fmax(depth_of(pml, end, axis, mesh->position[vertex]), 0);
}

/* The gap's slices are about as deep as the side's elements were. Each cut repeats the earlier planes, or it would
 * move vertices off them. */
static tw_status open_gap(tw_mesh *mesh, tw_pml *pml, int side, double gap, tw_cut_request *cut) {
  enum { MOST_SLICES = TW_MAX_CUT_PLANES / 6 - 2 };
  const int end = side % 2, axis = side / 2;
  grain found;
  TW_TRY(tw_mesh_cut(mesh, cut));
  TW_TRY(measure_grain(mesh->pool.context, mesh, pml, side, &found));
  stretch_side(mesh, pml, end, axis, gap);
  pml->outer[end][axis] += outward(end) * gap;
  pml->gap[end][axis] = gap;
  const int slices = (int)fmin(ceil(gap / found.edge), MOST_SLICES);
  for (int i = 1; i <= slices; i++)
    cut->plane[cut->plane_count++] = (tw_plane){axis, pml->inner[end][axis] + outward(end) * gap * i / slices};
  return tw_mesh_cut(mesh, cut);
}

static tw_status fit_mesh(tw_pool *pool, const tw_case *problem, tw_mesh *mesh) {
  tw_pml pml;
  TW_TRY(find_shell(pool, problem, mesh, &pml));
  if (!pml.holds) return TW_OK;
  tw_cut_request cut = {.within = pml.holds,
                        .periodic = {problem->periodic[0], problem->periodic[1], problem->periodic[2]}};
  for (int side = 0; side < 6; side++)
    if (has_layer(&pml, side % 2, side / 2))
      cut.plane[cut.plane_count++] = (tw_plane){side / 2, pml.inner[side % 2][side / 2]};
  for (int side = 0; side < 6; side++) {
    const double gap = gap_for_dipoles(problem, &pml, side % 2, side / 2);
    if (gap > 0) TW_TRY(open_gap(mesh, &pml, side, gap, &cut));
  }
  for (int side = 0; side < 6; side++) {
    const int end = side % 2, axis = side / 2;
    if (!has_layer(&pml, end, axis)) continue;
    grain found;
    TW_TRY(measure_grain(pool->context, mesh, &pml, side, &found));
    const double clearance = pml.gap[end][axis] > 0 ? pml.gap[end][axis] : clearance_of(&pml, end, axis);
    if (needs_halving(problem, &found, thickness_of(&pml, end, axis), clearance))
      cut.plane[cut.plane_count++] = (tw_plane){axis, (start_of(&pml, end, axis) + pml.outer[end][axis]) / 2};
  }
  return tw_mesh_cut(mesh, &cut);
}

tw_status tw_fit_mesh_to_pml(tw_context *context, const tw_case *problem, tw_mesh *mesh) {
  tw_pool pool = {.context = context};
  const tw_status status = fit_mesh(&pool, problem, mesh);
  tw_pool_free(&pool);
  return tw_agree(context, status);
}

/* ---- Rates ---- */

/* What the wall behind the layer reflects falls with the attenuation, and the elements' own error rises with it. This,
 * in nepers on one way across at normal incidence, is where they were measured to balance. A lone layer's error is
 * greater in a source's near field; `phase` is the clearance in radians. */
static double attenuation_of(int order, double layers, double phase) {
  const double relief = layers < 1.25 ? fmin(0.6 * fmax(5 - phase, 0), 1.3) : 0;
  return 2.2 + 0.7 * order + fmin(layers - 1, 2) - relief;
}

static tw_status choose_rates(tw_context *context, const tw_case *problem, const tw_mesh *mesh, const tw_medium *media,
                              tw_pml *pml) {
  const double gentle_front = 0.4; /* of the mean sigma */
  double speed = 0, weakest = INFINITY;
  for (int label = 0; label < mesh->regions.label_count; label++)
    if (pml->holds[label] && !media[label].conductor) speed = fmax(speed, media[label].speed);
  for (int side = 0; side < 6; side++) {
    const int end = side % 2, axis = side / 2;
    if (!has_layer(pml, end, axis)) continue;
    grain found;
    TW_TRY(measure_grain(context, mesh, pml, side, &found));
    const double thickness = thickness_of(pml, end, axis), front = found.straddle < grazing ? gentle_front : 1;
    const double phase =
        problem->band.place ? middle_frequency(problem, &found) * clearance_of(pml, end, axis) : INFINITY;
    const double sigma = attenuation_of(problem->order, thickness / found.depth, phase) * speed / thickness;
    pml->sigma[0][end][axis] = front * sigma;
    pml->sigma[1][end][axis] = (2 - front) * sigma;
    weakest = fmin(weakest, sigma);
  }
  /* The shift absorbs near fields and lets static ones die away. It costs the band's low end a ninth of its
   * attenuation. */
  pml->shift = problem->band.place ? 0.35 * tw_light_frequency(&problem->units, problem->band.least) : weakest / 40;
  return TW_OK;
}

tw_status tw_bind_pml(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, const tw_medium *media, tw_pml *pml) {
  TW_TRY(find_shell(pool, problem, mesh, pml));
  if (!pml->holds) return TW_OK;
  for (int side = 0; side < 6; side++) pml->gap[side % 2][side / 2] = gap_for_dipoles(problem, pml, side % 2, side / 2);
  return choose_rates(pool->context, problem, mesh, media, pml);
}

/* How much of an element lies beyond some depth in a side. Only those that could not be cut lie across it. */
static double share_beyond(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int end, int axis, double level) {
  enum { FINENESS = 12 };
  double range[2];
  find_depths(pml, mesh, element, end, axis, range);
  const double slack = slack_of(mesh, element);
  if (range[0] >= level - slack || range[1] <= level + slack) return range[1] > level + slack;
  const int corners = mesh->dimension + 1, count = tw_coefficient_count(mesh->dimension, FINENESS);
  int weight[4] = {FINENESS}, beyond = 0;
  for (int i = 0; i < count; i++, tw_next_node(mesh->dimension, weight)) {
    double depth = 0;
    for (int k = 0; k < corners; k++)
      depth += (weight[k] + 0.5) * (depth_of(pml, end, axis, corner_of(mesh, element, k)) - level);
    beyond += depth > 0;
  }
  return (double)beyond / count;
}

void tw_pml_rates(const tw_pml *pml, const tw_mesh *mesh, int64_t element, double sigma[3]) {
  for (int axis = 0; axis < 3; axis++) {
    double rate = 0;
    for (int end = 0; end < 2; end++) {
      const double front = pml->sigma[0][end][axis], rise = pml->sigma[1][end][axis] - front;
      if (front) rate += front * share_beyond(pml, mesh, element, end, axis, 0);
      if (rise) rate += rise * share_beyond(pml, mesh, element, end, axis, thickness_of(pml, end, axis) / 2);
    }
    sigma[axis] = rate;
  }
}

bool tw_is_behind_pml(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int face) {
  for (int side = 0; tw_in_pml(pml, mesh, element) && side < 6; side++)
    if (is_on_outer_plane(pml, mesh, element, face, side % 2, side / 2)) return true;
  return false;
}
