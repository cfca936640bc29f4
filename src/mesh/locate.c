#include "mesh/locate.h"

#include "base/comm.h"
#include "mesh/curved.h"
#include "mesh/search.h"

/* How far outside an element a point may lie, as a fraction of the element's height. */
static const double tolerance = 1e-9;
/* A curved element's is more than what makes a face count as straight. Beyond a curved wall it is more than the mesh's
 * distance from the true shape, so that a point on that shape is found. */
static const double curved_tolerance = 1e-6, wall_tolerance = 2e-3;
enum { NEWTON_STEPS = 40 };

typedef struct {
  const tw_mesh *mesh;
  const tw_extent *points;
  tw_location *locations;
  int64_t element; /* the last one tried, which usually comes again */
  double bulge;    /* its own, or 0 if it is straight */
} locator;

/* Newton's method from the centre. The map can fold outside the element, so the steps are kept near it. */
static bool invert_map(const tw_mesh *mesh, int64_t element, const double point[3], double at[4]) {
  const int dimension = mesh->dimension;
  for (int i = 0; i < 4; i++) at[i] = i <= dimension ? 1.0 / (dimension + 1) : 0;
  for (int step = 0; step < NEWTON_STEPS; step++) {
    tw_node_shapes shapes;
    double miss[3], tangents[3][3], change[4] = {0}, longest = 0;
    tw_find_node_shapes(mesh, at, &shapes);
    tw_map_point(mesh, element, &shapes, miss, tangents);
    for (int c = 0; c < 3; c++) miss[c] = point[c] - miss[c];
    for (int i = 0; i < dimension; i++) {
      double normal[3];
      tw_cross(tangents[(i + 1) % 3], tangents[(i + 2) % 3], normal);
      change[i + 1] = tw_dot(normal, miss) / tw_determinant(tangents);
      change[0] -= change[i + 1];
      longest = tw_greater(longest, fabs(change[i + 1]));
    }
    double sum = 0, next[4], moved = 0;
    for (int i = 0; i <= dimension; i++)
      sum += next[i] = tw_greater(-0.02, at[i] + change[i] / tw_greater(1, 3 * longest));
    for (int i = 0; i <= dimension; i++) {
      moved = tw_greater(moved, fabs(next[i] / sum - at[i]));
      at[i] = next[i] / sum;
    }
    if (longest < curved_tolerance / 10) return true;
    if (moved < 0.03 * tw_lesser(longest, 1.0 / 3)) return false; /* held back, so the point lies outside */
  }
  return false;
}

static bool is_in_curved(const tw_mesh *mesh, int64_t element, double reach, const double point[3], double at[4]) {
  tw_frame frame;
  tw_element_frame(mesh, element, &frame);
  tw_barycentric(&frame, point, at);
  for (int f = 0; f < 4; f++)
    if (-at[f] > wall_tolerance + reach * sqrt(3 * tw_dot(frame.gradient[f], frame.gradient[f]))) return false;
  if (!invert_map(mesh, element, point, at)) return false;
  double allowed = curved_tolerance;
  for (int f = 0; f <= mesh->dimension; f++)
    if (at[f] < -curved_tolerance && mesh->neighbour[element][f] == TW_NO_NEIGHBOUR &&
        tw_face_is_curved(mesh, element, f))
      allowed = wall_tolerance;
  for (int f = 0; f < 4; f++)
    if (!(at[f] >= -allowed)) return false;
  return true;
}

static tw_status try_element(void *user, int64_t element, const tw_frame *frame, int64_t point) {
  locator *self = user;
  if (self->locations[point].element >= 0) return TW_OK;
  tw_location found = {.element = element};
  if (element != self->element)
    self->bulge = tw_element_is_curved(self->mesh, element) ? tw_element_bulge(self->mesh, element) : 0;
  self->element = element;
  if (self->bulge > 0) {
    if (is_in_curved(self->mesh, element, self->bulge, self->points[point].min, found.barycentric))
      self->locations[point] = found;
    return TW_OK;
  }
  tw_barycentric(frame, self->points[point].min, found.barycentric);
  for (int f = 0; f < 4; f++) {
    const double beyond = -found.barycentric[f] - tolerance;
    if (beyond <= 0) continue;
    const double rounding = 4 * tw_element_rounding(self->mesh, element);
    if (beyond > rounding * sqrt(tw_dot(frame->gradient[f], frame->gradient[f]))) return TW_OK;
  }
  self->locations[point] = found;
  return TW_OK;
}

tw_status tw_mesh_locate(tw_context *context, const tw_mesh *mesh, const double (*points)[3], int64_t count,
                         tw_location *locations) {
  tw_pool pool = {.context = context};
  tw_extent *extents;
  TW_NEW(&pool, extents, count);
  for (int64_t i = 0; i < count; i++) {
    for (int c = 0; c < mesh->dimension; c++) extents[i].min[c] = extents[i].max[c] = points[i][c];
    locations[i] = (tw_location){.element = -1};
  }
  locator self = {mesh, extents, locations, -1, 0};
  const tw_status status = tw_search(context, mesh, 4 * tolerance, extents, count, try_element, &self);
  tw_pool_free(&pool);
  return status;
}

static tw_status keep_least_origins(tw_pool *pool, const tw_mesh *mesh, int64_t count, tw_location *locations) {
  int64_t *least;
  TW_NEW(pool, least, count);
  for (int64_t i = 0; i < count; i++)
    least[i] = locations[i].element < 0 ? INT64_MAX : mesh->origin[locations[i].element];
  TW_TRY(tw_min(pool->context, least, count));
  for (int64_t i = 0; i < count; i++)
    if (least[i] < INT64_MAX && (locations[i].element < 0 || mesh->origin[locations[i].element] != least[i]))
      locations[i] = (tw_location){.element = TW_ON_ANOTHER_RANK};
  return TW_OK;
}

tw_status tw_mesh_locate_on_ranks(tw_context *context, const tw_mesh *mesh, const double (*points)[3], int64_t count,
                                  tw_location *locations) {
  tw_pool pool = {.context = context};
  tw_status status = tw_mesh_locate(context, mesh, points, count, locations);
  if (status == TW_OK) status = keep_least_origins(&pool, mesh, count, locations);
  tw_pool_free(&pool);
  return tw_agree(context, status);
}
