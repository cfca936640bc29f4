/* What all ports share: their faces, their walls and their drive. */
#include "physics/port.h"

#include "base/comm.h"
#include "physics/groups.h"
#include "physics/port_site.h"

#include <string.h>

double complex tw_port_impedance(const tw_port *port, double frequency) {
  const tw_medium *medium = port->medium;
  if (!medium) return port->resistance;
  const double complex epsilon = tw_permittivity(medium, frequency);
  const double across = port->wave_number / frequency;
  const double complex index = csqrt(epsilon * medium->least_mu - across * across);
  return port->family == TW_TM ? index / epsilon : medium->least_mu / index;
}

double tw_port_cutoff(const tw_port *port, const tw_units *units) {
  return port->medium ? port->wave_number * port->medium->speed / tw_light_frequency(units, 1) : 0;
}

static tw_status find_labels(const tw_binding *binding, const void ***port_of_label) {
  static const tw_assignment_kind kind = {"face group", "Its face groups", "ports", NULL};
  const tw_case *problem = binding->problem;
  tw_assignment *assignments;
  TW_NEW(binding->scratch, assignments, problem->port_count);
  for (int i = 0; i < problem->port_count; i++)
    assignments[i] = (tw_assignment){problem->ports[i].boundary, problem->ports[i].place, &problem->ports[i]};
  const tw_groups *groups = &binding->mesh->face_groups;
  TW_TRY(tw_assign_groups(binding->scratch, groups, &kind, assignments, problem->port_count, port_of_label));
  for (int label = 0; label < groups->label_count; label++) {
    const tw_case_port *request = (*port_of_label)[label];
    if (request && binding->physics->walls[label].given)
      return TW_FAIL(binding->pool->context, TW_BAD_INPUT,
                     "%s: faces of this port are given a wall under \"boundaries\" too; a port is its own wall, so "
                     "leave them out there",
                     request->place);
  }
  return TW_OK;
}

static tw_status find_sides(const tw_port_site *site) {
  const tw_binding *binding = site->binding;
  const tw_mesh *mesh = binding->mesh;
  tw_port *port = site->port;
  int64_t capacity = 0;
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++) {
      if (!tw_lies_on_port(site, 4 * element + face) || binding->physics->media[mesh->region_label[element]].conductor)
        continue;
      if (tw_in_pml(&binding->physics->pml, mesh, element))
        return TW_FAIL(binding->pool->context, TW_BAD_INPUT,
                       "%s: the port touches the PML; it absorbs by itself, so end the PML short of it",
                       site->request->place);
      TW_RESERVE(binding->pool, port->side, capacity, port->count + 1);
      port->side[port->count++] = 4 * element + face;
    }
  int64_t total = port->count;
  TW_TRY(tw_sum(binding->pool->context, &total, 1));
  if (!total)
    return TW_FAIL(binding->pool->context, TW_BAD_INPUT, "%s: the port lies inside a conductor; move it to its surface",
                   site->request->place);
  TW_NEW(binding->pool, port->shape, port->count * TW_TANGENTIAL_FIELDS * site->rule.coefficients);
  return TW_OK;
}

/* A voltage of 1 is impressed. */
static tw_status drive_port(const tw_binding *binding, const tw_port *port, int size) {
  tw_drive *drive = &binding->physics->drive;
  tw_signal *signal;
  TW_TRY(tw_add_signals(binding, 1, &signal));
  *signal = (tw_signal){0};
  TW_NEW(binding->pool, drive->faces, port->count);
  drive->face_count = port->count;
  for (int64_t i = 0; i < port->count; i++) {
    drive->faces[i] = (tw_driven_face){.side = port->side[i], .signal_count = 1};
    TW_NEW(binding->pool, drive->faces[i].fields, size);
    memcpy(drive->faces[i].fields, port->shape + i * size, sizeof *port->shape * size / 2);
  }
  return TW_OK;
}

tw_status tw_bind_ports(const tw_binding *binding, int driven) {
  const tw_case *problem = binding->problem;
  const tw_mesh *mesh = binding->mesh;
  tw_physics *physics = binding->physics;
  if (!problem->port_count) return TW_OK;
  tw_port_site site = {.binding = binding, .reports = driven == 0};
  TW_TRY(find_labels(binding, &site.port_of_label));
  TW_TRY(tw_make_face_rule(binding->scratch, mesh, problem->order, &site.rule));
  TW_NEW(binding->pool, physics->ports, problem->port_count);
  for (int i = 0; i < problem->port_count; i++) {
    site.request = &problem->ports[i];
    site.port = &physics->ports[i];
    *site.port = (tw_port){.gap = INFINITY, .squares = 1, .area_unit = pow(problem->units.length, mesh->dimension - 1)};
    site.wall = (tw_wall){.given = true, .dual = tw_is_dual(problem, mesh)};
    TW_TRY(find_sides(&site));
    TW_TRY(site.request->type == TW_LUMPED ? tw_shape_lumped_port(&site) : tw_shape_waveguide_port(&site));
    for (int label = 0; label < mesh->face_groups.label_count; label++)
      if (site.port_of_label[label] == site.request) physics->walls[label] = site.wall;
    if (i == driven) physics->drive.typical_field = 1 / sqrt(site.area);
  }
  double gap = INFINITY;
  for (int i = 0; i < problem->port_count; i++) gap = fmin(gap, physics->ports[i].gap);
  physics->drive.pulse = tw_pulse_for_band(binding->least, binding->most, gap);
  physics->driven_port = &physics->ports[driven];
  return drive_port(binding, physics->driven_port, TW_TANGENTIAL_FIELDS * site.rule.coefficients);
}

void tw_add_port_shape(const tw_port_site *site, int64_t index, const tw_face_point *points, int point,
                       const double e[3], int sides) {
  const int size = TW_TANGENTIAL_FIELDS * site->rule.coefficients;
  double *shape = site->port->shape + index * size, turned[3];
  tw_cross(e, points[point].normal, turned);
  tw_add_tangential(&site->rule, points, point, e, 1, shape);
  tw_add_tangential(&site->rule, points, point, turned, 1.0 / sides, shape + size / 2);
}
