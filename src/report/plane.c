#include "report/plane.h"

#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "report/outline.h"

#include <string.h>

enum { LEAST_PIXELS = 96, MOST_PIXELS = 400, LONGEST_SIDE = 1000 };

/* The middle of the outlines that are neither in the PML nor on the mesh's box, or of the first port's faces. */
static tw_status find_middle(tw_cut *cut, double middle[3]) {
  const tw_scene *scene = cut->scene;
  const tw_mesh *mesh = scene->mesh;
  const tw_survey *box = &scene->survey;
  const tw_case_port *port = scene->problem->port_count ? scene->problem->ports : NULL;
  bool *in_port = NULL;
  if (port) TW_TRY(tw_labels_of_group(cut->pool, mesh, port->boundary, port->place, &in_port));
  tw_extent found = tw_empty_extent();
  for (int64_t side = 0; side < 4 * mesh->element_count; side = tw_next_side(mesh, side)) {
    if (in_port ? !in_port[mesh->face_label[side / 4][side % 4]] : !tw_is_outlined(scene, side)) continue;
    const tw_side_view view = tw_view_side(scene, side);
    double corners[3][3], a[3], b[3];
    tw_side_frame(mesh, side, corners, a, b);
    bool outer = view.in_pml || view.pml_beyond;
    for (int c = 0; c < 3; c++)
      outer |= a[c] == 0 && b[c] == 0 && (corners[0][c] == box->min[c] || corners[0][c] == box->max[c]);
    for (int i = 0; i < 3 && (in_port || !outer); i++) tw_extend(&found, corners[i]);
  }
  TW_TRY(tw_unite_bounds(scene->context, found.min, found.max));
  for (int c = 0; c < 3; c++) {
    const double own = (found.min[c] + found.max[c]) / 2, of_box = (box->min[c] + box->max[c]) / 2;
    /* A curved body's corners miss its extremes. */
    middle[c] = fabs(own - of_box) > (found.max[c] - found.min[c]) / 20 ? own : of_box;
    /* Under a plane wave, a body that reaches only one side is cut there by its plane of symmetry. */
    const double slack = 1e-6 * (box->max[c] - box->min[c]);
    const bool at_min = found.min[c] < box->min[c] + slack;
    const bool at_max = found.max[c] > box->max[c] - slack;
    if (tw_solver_physics(scene->solver)->incident.wave && at_min != at_max)
      middle[c] = at_min ? box->min[c] : box->max[c];
  }
  return TW_OK;
}

/* The plane holds the first source's directions as far as it can, and else is the widest. */
static int choose_normal(const tw_scene *scene) {
  const tw_case *problem = scene->problem;
  const tw_survey *box = &scene->survey;
  int best = 2;
  double cost[3];
  for (int c = 2; c >= 0; c--) {
    cost[c] = (box->max[c] - box->min[c]) * (1 - 1e-6 * c);
    double along = problem->port_count ? fabs(problem->ports->direction[c]) : 0;
    if (problem->source_count) along = fabs(problem->sources->direction[c]) + fabs(problem->sources->polarization[c]);
    cost[c] *= 1 + 1e3 * along;
    if (cost[c] < cost[best]) best = c;
  }
  return best;
}

/* Of a PML, only the start is shown. */
static void frame_axis(const tw_scene *scene, int axis, double *low, double *high) {
  const tw_pml *pml = &tw_solver_physics(scene->solver)->pml;
  const double margin = pml->holds ? (pml->inner[1][axis] - pml->inner[0][axis]) / 10 : INFINITY;
  *low = fmax(scene->survey.min[axis], pml->inner[0][axis] - margin);
  *high = fmin(scene->survey.max[axis], pml->inner[1][axis] + margin);
}

static tw_status place_plane(tw_cut *cut) {
  const tw_scene *scene = cut->scene;
  const tw_survey *box = &scene->survey;
  const tw_case_source *source = scene->problem->source_count ? scene->problem->sources : NULL;
  const int normal = scene->mesh->dimension == 2 ? 2 : choose_normal(scene);
  int right = normal == 0, up = normal == 2 ? 1 : 2;
  if (box->max[up] - box->min[up] > 2 * (box->max[right] - box->min[right])) right = up, up = normal == 0;
  memcpy(cut->axis, (int[]){right, up, normal}, sizeof cut->axis);
  for (int i = 0; i < 2; i++) frame_axis(scene, cut->axis[i], &cut->low[i], &cut->high[i]);
  if (scene->mesh->dimension == 2) return TW_OK;
  double middle[3];
  TW_TRY(find_middle(cut, middle));
  /* A little off, so that it lies in no face. */
  const double level = source && source->type == TW_DIPOLE ? source->at[normal] : middle[normal];
  const double aside = 1e-6 * (box->max[normal] - box->min[normal]);
  cut->level = level + (level + 2 * aside < box->max[normal] ? aside : -aside);
  return TW_OK;
}

/* The picture is as fine as the solution, so its cost follows the run's. */
static void choose_size(tw_cut *cut) {
  const tw_scene *scene = cut->scene;
  const double nodes = scene->problem->order * pow((double)scene->mesh->total.elements, 1.0 / scene->mesh->dimension);
  const double side = fmin(fmax(4 * nodes, LEAST_PIXELS), MOST_PIXELS);
  const double stretch = sqrt((cut->high[0] - cut->low[0]) / (cut->high[1] - cut->low[1]));
  cut->size[0] = (int)fmin(ceil(side * stretch), LONGEST_SIDE);
  cut->size[1] = (int)fmax(ceil(side / stretch), 8);
}

tw_status tw_choose_plane(tw_cut *cut) {
  TW_TRY(tw_look_beyond(cut->pool, cut->scene));
  TW_TRY(place_plane(cut));
  choose_size(cut);
  return TW_OK;
}
