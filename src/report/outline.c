#include "report/outline.h"

#include "base/comm.h"
#include "mesh/curved.h"
#include "mesh/geometry.h"

#include <string.h>

enum { PIECES = 6 }; /* along an edge of a curved face */

bool tw_is_outlined(const tw_scene *scene, int64_t side) {
  const tw_mesh *mesh = scene->mesh;
  const int64_t element = side / 4, face = side % 4;
  return mesh->neighbour[element][face] == TW_NO_NEIGHBOUR ||
         scene->label_beyond[element][face] != mesh->region_label[element] ||
         (mesh->face_label[element][face] && tw_view_side(scene, side).wall);
}

/* Adds what the plane cuts from a small triangle; in 2D, the line between the first two corners. */
static tw_status add_crossing(tw_pool *pool, const tw_cut *cut, const double *const corner[3], tw_outline *outline) {
  double end[3][2];
  int ends = 0;
  for (int i = 0; i < 3 && ends < 2; i++) {
    const double *from = corner[i], *to = corner[(i + 1) % 3];
    const double below = cut->level - from[cut->axis[2]], above = to[cut->axis[2]] - cut->level;
    const bool plane = cut->scene->mesh->dimension == 2;
    if (!plane && (below > 0) != (above >= 0)) continue;
    const double part = plane ? 0 : below / (below + above);
    for (int c = 0; c < 2; c++) end[ends][c] = (1 - part) * from[cut->axis[c]] + part * to[cut->axis[c]];
    ends++;
  }
  if (ends < 2) return TW_OK;
  TW_RESERVE(pool, outline->segment, outline->capacity, outline->count + 1);
  memcpy(outline->segment[outline->count++], end, sizeof *outline->segment);
  return TW_OK;
}

static tw_status trace_side(tw_pool *pool, const tw_cut *cut, int64_t element, int face, tw_outline *outline) {
  const tw_mesh *mesh = cut->scene->mesh;
  const int pieces = tw_face_is_curved(mesh, element, face) ? PIECES : 1, rows = mesh->dimension == 3 ? pieces : 0;
  double point[PIECES + 1][PIECES + 1][3];
  for (int j = 0; j <= rows; j++)
    for (int i = 0; i + j <= pieces; i++) {
      const int weight[3] = {pieces - i - j, i, j};
      double barycentric[4] = {0};
      for (int c = 0; c < 3; c++) barycentric[tw_face_corner(face, c)] = (double)weight[c] / pieces;
      tw_true_point(mesh, element, barycentric, point[j][i]);
    }
  for (int j = 0; j == 0 || j < rows; j++)
    for (int i = 0; i + j < pieces; i++) {
      const double *third = point[rows ? j + 1 : j][i];
      TW_TRY(add_crossing(pool, cut, (const double *[]){point[j][i], point[j][i + 1], third}, outline));
      if (rows && i + j + 1 < pieces)
        TW_TRY(add_crossing(pool, cut, (const double *[]){point[j + 1][i + 1], point[j][i + 1], third}, outline));
    }
  return TW_OK;
}

tw_status tw_trace_outline(tw_pool *pool, const tw_cut *cut, tw_outline *outline) {
  const tw_mesh *mesh = cut->scene->mesh;
  tw_outline own = {0};
  for (int64_t side = 0; side < 4 * mesh->element_count; side = tw_next_side(mesh, side)) {
    const int64_t element = side / 4;
    if (mesh->neighbour[element][side % 4] > side + 4 * mesh->first_element || !tw_is_outlined(cut->scene, side))
      continue;
    const double distance = fabs(mesh->position[mesh->corner[element][0]][cut->axis[2]] - cut->level);
    if (distance <= 2 * tw_element_longest_edge(mesh, element))
      TW_TRY(trace_side(pool, cut, element, (int)(side % 4), &own));
  }
  tw_parcel all;
  TW_TRY(tw_all_gather(pool, own.segment, own.count, sizeof *own.segment, &all));
  *outline = (tw_outline){all.items, all.count, all.count};
  return TW_OK;
}
