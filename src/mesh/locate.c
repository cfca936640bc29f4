#include "mesh/locate.h"

#include "base/comm.h"
#include "mesh/search.h"

/* How far outside an element a point may lie, as a fraction of the element's height. */
static const double tolerance = 1e-9;

typedef struct {
  const tw_mesh *mesh;
  const tw_extent *points;
  tw_location *locations;
} locator;

static tw_status try_element(void *user, int64_t element, const tw_frame *frame, int64_t point) {
  const locator *self = user;
  if (self->locations[point].element >= 0) return TW_OK;
  tw_location found = {.element = element};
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
  locator self = {mesh, extents, locations};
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
