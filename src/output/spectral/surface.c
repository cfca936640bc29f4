#include "output/spectral/surface.h"

#include "base/comm.h"
#include "mesh/curved.h"
#include "mesh/map.h"

/* The traces have a row for each item of the monitor. The rows that other ranks send follow them. */
static tw_status monitor_both_sides(tw_output *output, tw_surface *surface) {
  const tw_mesh *mesh = surface->scene->mesh;
  struct request {
    int64_t rank, side, face;
  } * requests;
  int64_t *items, count = surface->sides.count, remote = 0;
  TW_NEW(output->pool, items, 2 * count);
  TW_NEW(output->pool, requests, count);
  for (int64_t i = 0; i < surface->sides.count; i++) {
    const int64_t side = items[i] = surface->sides.item[i].side, other = mesh->neighbour[side / 4][side % 4];
    const tw_side_view view = tw_view_side(surface->scene, side);
    surface->faces[i].neighbour = -1;
    if (!tw_sees_neighbour(&view)) continue;
    const int rank = tw_element_rank(mesh, other / 4);
    if (rank == tw_rank(surface->scene->context))
      items[surface->faces[i].neighbour = count++] = other - 4 * mesh->first_element;
    else
      requests[remote++] = (struct request){rank, other, i};
  }
  TW_TRY(tw_route_out(output->pool, TW_TO_RANK, requests, remote, sizeof *requests, &surface->route));
  const tw_parcel *asked = &surface->route.arrived;
  if (!(items = tw_pool_resize(output->pool, items, count + asked->count, sizeof *items))) return TW_NO_MEMORY;
  for (int64_t i = 0; i < asked->count; i++)
    items[count++] = ((const struct request *)asked->items)[i].side - 4 * mesh->first_element;
  for (int64_t i = 0; i < remote; i++) surface->faces[requests[i].face].neighbour = count + surface->route.place[i];
  TW_TRY(tw_monitor_create(output, true, items, count, &surface->monitor));
  TW_NEW(output->pool, surface->traces, (count + remote) * surface->monitor->values);
  return TW_OK;
}

static tw_status find_driven_faces(tw_pool *pool, const tw_surface *surface) {
  const tw_drive *drive = &tw_solver_physics(surface->scene->solver)->drive;
  tw_map driven = {.pool = pool};
  for (int64_t i = 0; i < drive->face_count; i++) TW_TRY(tw_map_set(&driven, drive->faces[i].side, i));
  for (int64_t i = 0; i < surface->sides.count; i++) {
    const int64_t found = tw_map_get(&driven, surface->sides.item[i].side);
    surface->faces[i].driven = found < 0 ? NULL : &drive->faces[found];
  }
  tw_map_clear(&driven);
  return TW_OK;
}

static void place_points(const tw_surface *surface) {
  const tw_mesh *mesh = surface->scene->mesh;
  const tw_points *rule = &surface->rule;
  for (int64_t i = 0; i < surface->sides.count; i++) {
    tw_surface_face *face = &surface->faces[i];
    face->handedness = tw_side_frame(mesh, surface->sides.item[i].side, (double[3][3]){{0}}, face->a, face->b);
  }
  for (int face = 0; face <= mesh->dimension; face++)
    for (int q = 0; q < rule->count; q++) {
      tw_node_shapes shapes;
      tw_find_face_shapes(mesh, face, rule->barycentric[q], &shapes);
      for (int64_t i = 0; i < surface->sides.count; i++) {
        const tw_signed_side *side = &surface->sides.item[i];
        if (side->side % 4 != face) continue;
        tw_surface_point *point = &surface->points[i * rule->count + q];
        tw_map_side_point(mesh, side->side, &shapes, point->position, point->a, point->b);
        point->weight = side->sign * surface->faces[i].handedness * rule->weight[q] / (mesh->dimension - 1);
      }
    }
}

tw_status tw_surface_create(tw_output *output, tw_sides sides, tw_surface *surface) {
  const tw_scene *scene = output->scene;
  const int order = scene->problem->order;
  *surface = (tw_surface){.scene = scene, .sides = sides};
  TW_TRY(tw_look_beyond(output->pool, output->scene));
  TW_TRY(tw_quadrature_points(output->pool, scene->mesh->dimension - 1, order, 2 * order + 1, &surface->rule));
  surface->count = sides.count * surface->rule.count;
  TW_NEW(output->pool, surface->faces, sides.count);
  TW_NEW(output->pool, surface->points, surface->count);
  TW_NEW(output->pool, surface->fields, surface->count);
  place_points(surface);
  TW_TRY(find_driven_faces(output->pool, surface));
  return monitor_both_sides(output, surface);
}

void tw_surface_subtract_incident(tw_surface *surface) {
  const tw_incident *incident = &tw_solver_physics(surface->scene->solver)->incident;
  if (!incident->wave) return;
#pragma omp parallel for num_threads(surface->scene->plan->threads) schedule(static)
  for (int64_t i = 0; i < surface->count; i++) {
    const tw_surface_point *point = &surface->points[i];
    tw_tangential *fields = &surface->fields[i];
    double complex wave[TW_FIELD_COUNT];
    tw_incident_phasors(incident, surface->frequency, point->position, wave);
    fields->ea -= tw_along(wave, point->a);
    fields->eb -= tw_along(wave, point->b);
    fields->ha -= tw_along(wave + 3, point->a);
    fields->hb -= tw_along(wave + 3, point->b);
  }
}

tw_status tw_surface_power(const tw_surface *surface, double *power) {
  double sum = 0;
  for (int64_t i = 0; i < surface->count; i++) {
    const tw_tangential *fields = &surface->fields[i];
    sum += surface->points[i].weight * creal(fields->ea * conj(fields->hb) - fields->eb * conj(fields->ha));
  }
  *power = sum / 2 * tw_power_unit(surface->scene);
  return tw_sum_reals(surface->scene->context, power, 1);
}

tw_status tw_surface_flux(tw_surface *surface, int frequency, double *power) {
  TW_TRY(tw_surface_read(surface, frequency));
  return tw_surface_power(surface, power);
}
