/* A waveguide port: the lowest mode of a uniformly filled cross-section, and a wall that has its impedance. */
#include "physics/fit.h"
#include "physics/membrane.h"

#include <stdlib.h>

static const double degenerate = 0.01; /* cutoffs that differ by less are taken for equal */
static const double mismatch = 3e-3;   /* to aim for in the wall; S-parameters do not depend on it */

typedef struct {
  tw_mode_family family;
  bool turned; /* E is the potential's gradient turned about the normal, and not the gradient */
  double wave_number;
  double *potential;
} mode;

typedef struct {
  tw_port_site *site;
  tw_context *context;
  tw_section section;
  tw_membrane membrane;
  mode modes[2 * TW_MEMBRANE_MODES + 2]; /* by their cutoffs */
  int count;
} guide;

static int compare_cutoffs(const void *a, const void *b) {
  const double first = ((const mode *)a)->wave_number, second = ((const mode *)b)->wave_number;
  return (first > second) - (first < second);
}

/* A TEM mode between electric rims is the same as the one between the magnetic rims that join them. */
static tw_status add_family(guide *g, tw_mode_family family) {
  const bool turned = family == TW_TE, has_tem = g->count && g->modes->family == TW_TEM;
  tw_membrane_modes found;
  if (tw_find_membrane_modes(g->site->binding->scratch, &g->membrane, turned ? TW_MAGNETIC_RIM : TW_ELECTRIC_RIM,
                             &found) != TW_OK)
    return TW_FAIL(g->context, TW_BAD_INPUT, "%s: %s", g->site->request->place, tw_context_error(g->context));
  for (int i = 1; !has_tem && i < found.rims && i < 3; i++)
    g->modes[g->count++] = (mode){TW_TEM, turned, 0, found.charged};
  for (int i = 0; i < found.count; i++)
    g->modes[g->count++] = (mode){family, turned, found.wave_number[i], found.potential[i]};
  return TW_OK;
}

static tw_status find_modes(guide *g) {
  const bool solid = g->site->binding->mesh->dimension == 3, dual = g->site->wall.dual;
  TW_TRY(tw_find_section(g->site, &g->section));
  TW_TRY(tw_make_membrane(g->site, &g->section, &g->membrane));
  if (solid || dual) TW_TRY(add_family(g, TW_TM));
  if (solid || !dual) TW_TRY(add_family(g, TW_TE));
  qsort(g->modes, (size_t)g->count, sizeof *g->modes, compare_cutoffs);
  return TW_OK;
}

static void field_at(const guide *g, const mode *m, int64_t face, int point, double e[3]) {
  double gradient[3];
  tw_membrane_gradient(&g->membrane, m->potential, face, point, m->turned ? gradient : e);
  if (m->turned) tw_cross(g->section.face[face].points[point].normal, gradient, e);
}

/* Integrals over the section of E, of E . E, and of E . x from one of its points. */
typedef struct {
  double sum[3], squared, outward;
} moments;

static moments integrate(const guide *g, const mode *m) {
  const double *origin = g->section.face->points->position;
  moments total = {0};
  for (int64_t face = 0; face < g->section.count; face++)
    for (int q = 0; q < g->site->rule.points.count; q++) {
      const tw_face_point *point = &g->section.face[face].points[q];
      double e[3];
      field_at(g, m, face, q, e);
      total.squared += point->area * tw_dot(e, e);
      for (int c = 0; c < 3; c++) {
        total.sum[c] += point->area * e[c];
        total.outward += point->area * e[c] * (point->position[c] - origin[c]);
      }
    }
  return total;
}

/* Of two modes with one cutoff, takes the mixture whose mean E is along y, or along x in a guide that runs along y.
 * Returns how many of the modes that accounts for. */
static int resolve_degeneracy(guide *g) {
  const mode *pair = g->modes;
  if (g->count < 2 || pair[0].family == TW_TEM || pair[1].family != pair[0].family ||
      pair[1].wave_number > (1 + degenerate) * pair[0].wave_number)
    return 1;
  const int axis = fabs(g->section.face->points->normal[1]) > 0.9 ? 0 : 1;
  const double angle = atan2(integrate(g, &pair[1]).sum[axis], integrate(g, &pair[0]).sum[axis]);
  for (int i = 0; i < g->membrane.count; i++)
    pair[0].potential[i] = cos(angle) * pair[0].potential[i] + sin(angle) * pair[1].potential[i];
  g->modes[0].wave_number = hypot(cos(angle) * pair[0].wave_number, sin(angle) * pair[1].wave_number);
  if (g->site->reports)
    tw_note(g->context, "%s: the port has two polarizations, and takes the one with E along %c",
            g->site->request->place, "xy"[axis]);
  return 2;
}

/* The mean E's greatest part is positive; y comes before x and z where they are about equal. Where there is no mean, as
 * in a coaxial line, E points outward. */
static double find_scale(const guide *g) {
  const moments total = integrate(g, g->modes);
  int axis = 1;
  for (int c = 0; c < 3; c += 2)
    if (fabs(total.sum[c]) > 1.05 * fabs(total.sum[axis])) axis = c;
  const bool has_mean = fabs(total.sum[axis]) > 0.01 * sqrt(total.squared * g->section.area);
  return copysign(1 / sqrt(total.squared), has_mean ? total.sum[axis] : total.outward);
}

static double cutoff_of(const guide *g, int index) {
  const tw_port port = {.wave_number = g->modes[index].wave_number, .medium = g->section.medium};
  return index < g->count ? tw_port_cutoff(&port, &g->site->binding->problem->units) : INFINITY;
}

static tw_status check_band(const guide *g, int next) {
  const tw_binding *binding = g->site->binding;
  const tw_units *units = &binding->problem->units;
  const double cutoff = cutoff_of(g, 0), second = cutoff_of(g, next);
  const char *hertz = units->si ? " Hz" : "";
  if (cutoff >= binding->problem->band.least)
    return TW_FAIL(g->context, TW_BAD_INPUT,
                   "%s: no wave passes this port below its cutoff of %.6g%s, and the band starts at %.6g%s; start the "
                   "band above the cutoff, or check the unit",
                   g->site->request->place, cutoff, hertz, binding->problem->band.least, hertz);
  if (second < binding->problem->band.most && g->site->reports)
    tw_warn(g->context,
            "%s: a second mode passes this port above %.6g%s, and the band ends at %.6g%s. The port reflects part of "
            "what the structure puts into that mode, and the S-parameters leave it out",
            g->site->request->place, second, hertz, binding->problem->band.most, hertz);
  return TW_OK;
}

static double find_gap(const guide *g) {
  const tw_binding *binding = g->site->binding;
  double gap = INFINITY;
  for (const mode *m = g->modes; m < g->modes + g->count; m++) {
    const double cutoff = m->wave_number * g->section.medium->speed;
    if (cutoff > 0 && (cutoff < binding->least || cutoff > binding->most))
      gap = fmin(gap, fabs(cutoff - (binding->least + binding->most) / 2));
  }
  return gap;
}

static tw_status fit_wall(const guide *g) {
  const tw_binding *binding = g->site->binding;
  const tw_port *port = g->site->port;
  tw_wall *wall = &g->site->wall;
  if (port->family == TW_TEM && tw_is_dielectric(port->medium) && !g->section.inner) {
    wall->kind = TW_RESISTIVE;
    wall->resistance = creal(tw_port_impedance(port, binding->most));
    return TW_OK;
  }
  tw_fit_samples samples = {.least = binding->least, .most = binding->most, .tolerance = mismatch};
  for (int i = 0; i < TW_FIT_SAMPLES; i++)
    samples.value[i] = tw_port_impedance(port, tw_fit_frequency(binding->least, binding->most, i));
  double error;
  wall->kind = TW_CONDUCTING;
  return tw_fit_passive(binding->pool, &samples, &wall->impedance, &error);
}

/* The sides behind an inner port are left out. */
static void keep_shapes(const guide *g) {
  tw_port *port = g->site->port;
  const double scale = find_scale(g);
  port->count = 0;
  for (int64_t index = 0; index < g->section.count; index++) {
    const tw_section_face *face = &g->section.face[index];
    if (face->own < 0) continue;
    for (int q = 0; q < g->site->rule.points.count; q++) {
      double e[3];
      field_at(g, g->modes, index, q, e);
      for (int c = 0; c < 3; c++) e[c] *= scale;
      tw_add_port_shape(g->site, port->count, face->points, q, e, 1);
    }
    port->side[port->count++] = port->side[face->own];
  }
}

tw_status tw_shape_waveguide_port(tw_port_site *site) {
  guide g = {.site = site, .context = site->binding->pool->context};
  TW_TRY(find_modes(&g));
  TW_TRY(check_band(&g, resolve_degeneracy(&g)));
  site->area = g.section.area;
  site->port->family = g.modes->family;
  site->port->wave_number = g.modes->wave_number;
  site->port->gap = find_gap(&g);
  site->port->medium = g.section.medium;
  if (g.modes->family == TW_TEM) /* its potential is a voltage of 1, or if turned a current */
    site->port->squares = pow(integrate(&g, g.modes).squared * tw_depth(site->binding), g.modes->turned ? 1 : -1);
  keep_shapes(&g);
  return fit_wall(&g);
}
