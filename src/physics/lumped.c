/* A lumped port: a resistive film or wall across a gap, with a uniform E along its direction. */
#include "base/comm.h"
#include "physics/port_site.h"

static const double steepest = 0.1; /* the sine of the angle between the direction and the faces */

static int count_sides(const tw_binding *binding, int64_t side) {
  return tw_medium_beyond(binding, side) && !tw_medium_beyond(binding, side)->conductor ? 2 : 1;
}

/* Sets the area, and the extent along the direction. */
static tw_status measure(tw_port_site *site, double *length) {
  const tw_binding *binding = site->binding;
  const double *direction = site->request->direction;
  double ends[2] = {-INFINITY, -INFINITY};
  site->area = 0;
  for (const int64_t *side = site->port->side; side < site->port->side + site->port->count; side++) {
    tw_face_point points[TW_MAX_FACE_POINTS];
    tw_place_face_points(&site->rule, *side, points);
    for (int q = 0; q < site->rule.points.count; q++) {
      if (fabs(tw_dot(points[q].normal, direction)) > steepest)
        return TW_FAIL(binding->pool->context, TW_BAD_INPUT,
                       "%s: the port's direction does not lie in its face at %s; give the direction from one conductor "
                       "to the other, along the face",
                       site->request->place, tw_element_place(binding->mesh, *side / 4).text);
      site->area += points[q].area / count_sides(binding, *side);
    }
    double corners[3][3];
    tw_side_frame(binding->mesh, *side, corners, (double[3]){0}, (double[3]){0});
    for (int i = 0; i < 6; i++) ends[i % 2] = fmax(ends[i % 2], (i % 2 ? 1 : -1) * tw_dot(corners[i / 2], direction));
  }
  TW_TRY(tw_max_reals(binding->pool->context, ends, 2));
  *length = ends[0] + ends[1];
  return tw_sum_reals(binding->pool->context, &site->area, 1);
}

tw_status tw_shape_lumped_port(tw_port_site *site) {
  const tw_binding *binding = site->binding;
  const tw_case_port *request = site->request;
  const tw_units *units = &binding->problem->units;
  tw_port *port = site->port;
  double length;
  TW_TRY(tw_check_electric_direction(binding, request->place, "direction", request->direction));
  TW_TRY(measure(site, &length));
  const double depth = tw_depth(binding);
  if (binding->mesh->dimension == 2 && !site->wall.dual) length = depth;
  port->squares = length * length / (site->area * depth);
  port->resistance = request->impedance / units->impedance / port->squares;
  site->wall.kind = TW_RESISTIVE;
  site->wall.resistance = port->resistance;

  double e[3];
  for (int c = 0; c < 3; c++) e[c] = request->direction[c] / sqrt(site->area);
  for (int64_t i = 0; i < port->count; i++) {
    tw_face_point points[TW_MAX_FACE_POINTS];
    tw_place_face_points(&site->rule, port->side[i], points);
    for (int q = 0; q < site->rule.points.count; q++)
      tw_add_port_shape(site, i, points, q, e, count_sides(binding, port->side[i]));
  }
  return TW_OK;
}
