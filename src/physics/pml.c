/* The rates of the PML. */
#include "basis/bernstein.h"
#include "mesh/geometry.h"
#include "mesh/lattice.h"
#include "physics/shell.h"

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
    if (!tw_has_layer(pml, end, axis)) continue;
    tw_grain found;
    TW_TRY(tw_measure_grain(context, mesh, pml, side, &found));
    const double thickness = tw_layer_thickness(pml, end, axis), front = found.straddle < TW_GRAZING ? gentle_front : 1;
    pml->frequency = fmax(pml->frequency, tw_middle_frequency(problem, &found));
    const double phase = problem->band.place ? pml->frequency * tw_clearance(pml, end, axis) : INFINITY;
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
  TW_TRY(tw_find_shell(pool, problem, mesh, pml));
  if (!pml->holds) return TW_OK;
  for (int side = 0; side < 6; side++)
    pml->gap[side % 2][side / 2] = tw_gap_for_dipoles(problem, pml, side % 2, side / 2);
  return choose_rates(pool->context, problem, mesh, media, pml);
}

/* How much of an element lies beyond some depth in a side. Only those that could not be cut lie across it. */
static double share_beyond(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int end, int axis, double level) {
  enum { FINENESS = 12 };
  double range[2];
  tw_find_depths(pml, mesh, element, end, axis, range);
  const double slack = tw_plane_slack(mesh, element);
  if (range[0] >= level - slack || range[1] <= level + slack) return range[1] > level + slack;
  const int corners = mesh->dimension + 1, count = tw_coefficient_count(mesh->dimension, FINENESS);
  int weight[4] = {FINENESS}, beyond = 0;
  for (int i = 0; i < count; i++, tw_next_node(mesh->dimension, weight)) {
    double depth = 0;
    for (int k = 0; k < corners; k++)
      depth += (weight[k] + 0.5) * (tw_layer_depth(pml, end, axis, tw_corner_at(mesh, element, k)) - level);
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
      if (rise) rate += rise * share_beyond(pml, mesh, element, end, axis, tw_layer_thickness(pml, end, axis) / 2);
    }
    sigma[axis] = rate;
  }
}

tw_wall_stretch tw_stretch_of_wall(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int face,
                                   const double sigma[3], bool dual) {
  tw_frame frame;
  tw_element_frame(mesh, element, &frame);
  int normal = 0;
  for (int axis = 1; axis < mesh->dimension; axis++)
    if (fabs(frame.gradient[face][axis]) > fabs(frame.gradient[face][normal])) normal = axis;
  const int next = (normal + 1) % 3, last = (normal + 2) % 3, in_space = sigma[next] > sigma[last] ? next : last;
  const int in_plane = dual ? 1 - normal : 2, axis = mesh->dimension == 3 ? in_space : in_plane;
  const double along = sigma[axis], across = sigma[3 - normal - axis];
  const double complex pole = CMPLX(pml->shift, -pml->frequency), inverse = (pole + across) / (pole + along);
  return (tw_wall_stretch){along, across, axis, mesh->dimension == 3 ? fmax(creal(inverse * inverse), 0) : 1};
}
