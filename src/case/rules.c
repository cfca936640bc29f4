#include "case/rules.h"

#include "case/index.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Where values disagree, a setting among them is the likelier cause. */
static tw_origin blame(const tw_node *node) { return node->change ? *node->change : node->origin; }

tw_status tw_check_box(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record) {
  (void)record;
  const tw_case_mesh *box = &problem->mesh;
  for (int axis = 0; axis < problem->dimension.value; axis++) {
    const double width = box->max[axis] - box->min[axis];
    if (width <= 0 || !isfinite(width))
      return TW_REFUSE(scratch, blame(node),
                       "the box goes from %g to %g along %c; put max above min, by a finite width", box->min[axis],
                       box->max[axis], "xyz"[axis]);
  }
  return TW_OK;
}

static bool is_in_wavelengths(const tw_node *range) {
  return tw_is_wavelength(tw_value_named(range, "from")) && tw_is_wavelength(tw_value_named(range, "to"));
}

static tw_status spread(tw_pool *pool, double from, double to, int count, bool in_wavelengths, double **values) {
  TW_NEW(pool, *values, count);
  const int last = count - 1;
  for (int i = 1; i < last; i++)
    (*values)[i] = in_wavelengths ? last / ((last - i) / from + i / to) : ((last - i) * from + i * to) / last;
  (*values)[0] = from;
  (*values)[last] = to;
  return TW_OK;
}

tw_status tw_spread_band(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record) {
  (void)record;
  tw_case_band *band = &problem->band;
  const double from = band->least, to = band->most;
  if (from == to)
    return TW_REFUSE(scratch, blame(node), "the band has no width; put its ends on either side of that frequency");
  *band = (tw_case_band){.place = tw_place_of(&problem->pool, blame(node)),
                         .least = fmin(from, to),
                         .most = fmax(from, to),
                         .count = band->count,
                         .in_wavelengths = is_in_wavelengths(node)};
  if (!band->place) return TW_NO_MEMORY;
  return spread(&problem->pool, band->least, band->most, band->count, band->in_wavelengths, &band->frequency);
}

tw_status tw_spread_range(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record) {
  (void)scratch;
  tw_case_numbers *range = record;
  return spread(&problem->pool, range->from, range->to, range->count, is_in_wavelengths(node), &range->value);
}

tw_status tw_classify_wall(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record) {
  (void)problem;
  tw_case_boundary *wall = record;
  if ((wall->resistance > 0) == (wall->conductivity > 0))
    return TW_REFUSE(scratch, blame(node),
                     "a wall takes either \"conductivity\", for thick metal, or \"resistance\"; give one of them");
  wall->kind = wall->resistance > 0 ? TW_RESISTIVE : TW_CONDUCTING;
  return TW_OK;
}

tw_status tw_default_impedance(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record) {
  (void)scratch, (void)node;
  tw_case_port *port = record;
  if (port->type == TW_LUMPED && port->impedance == 0) port->impedance = problem->units.si ? 50 : 50 / TW_VACUUM_OHMS;
  return TW_OK;
}

/* The pivots of elimination are all positive. */
static bool is_positive_definite(double t[3][3]) {
  if (!(t[0][0] > 0)) return false;
  const double y = t[0][1] / t[0][0], z = t[0][2] / t[0][0];
  const double yy = t[1][1] - y * t[0][1], yz = t[1][2] - y * t[0][2], zz = t[2][2] - z * t[0][2];
  const double rounding = 1e-12;
  return yy > rounding * fabs(t[1][1]) && zz - yz / yy * yz > rounding * fabs(t[2][2]);
}

tw_status tw_check_tensor(tw_pool *scratch, const tw_node *node, const char *name, double tensor[3][3]) {
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < i; j++) {
      if (fabs(tensor[i][j] - tensor[j][i]) > 1e-9 * fmax(fabs(tensor[i][i]), fabs(tensor[j][j])))
        return TW_REFUSE(scratch, blame(node), "%s is not symmetric: %c%c is %.12g and %c%c is %.12g; make them equal",
                         name, "xyz"[j], "xyz"[i], tensor[j][i], "xyz"[i], "xyz"[j], tensor[i][j]);
      tensor[i][j] = tensor[j][i];
    }
  }
  if (is_positive_definite(tensor)) return TW_OK;
  return TW_REFUSE(scratch, blame(node), "%s is not positive%s, so fields would grow without bound; %s", name,
                   node->kind == TW_NODE_LIST ? " definite" : "",
                   strcmp(name, "epsilon") == 0 ? "give a metal or a plasma a positive epsilon and a Drude pole, as in "
                                                  "{epsilon: 1, drude: [{frequency: .., damping: ..}]}"
                                                : "give a positive one");
}

tw_status tw_attach_units(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record) {
  (void)scratch, (void)node;
  ((tw_field_formulas *)record)->units = &problem->units;
  return TW_OK;
}

/* Some file systems ignore case. */
static const char *lower_case(tw_pool *scratch, const char *name) {
  char *lower = tw_pool_printf(scratch, "%s", name);
  for (char *letter = lower; letter && *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
  return lower;
}

static tw_status claim_name(tw_pool *scratch, tw_index **taken, const tw_node *node, const char *name) {
  const char *lower = lower_case(scratch, name);
  const void **slot = lower ? tw_index_slot(scratch, taken, lower) : NULL;
  if (!slot) return TW_NO_MEMORY;
  if (strcmp(lower, "summary") == 0 || strcmp(lower, "summary.json") == 0)
    return TW_REFUSE(scratch, blame(node), "the name \"%s\" is kept for summary.json; choose another", name);
  const tw_node *earlier = *slot;
  *slot = node;
  if (!earlier) return TW_OK;
  const bool blame_earlier = earlier->change && !node->change;
  const tw_place other = tw_place_of(scratch, (blame_earlier ? node : earlier)->origin);
  if (!other) return TW_NO_MEMORY;
  return TW_REFUSE(scratch, blame(blame_earlier ? earlier : node),
                   "two outputs are named \"%s\", this and the one at %s; give each its own \"name\"", name, other);
}

tw_status tw_name_outputs(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record) {
  (void)record;
  tw_index *taken = NULL;
  for (int i = 0; i < problem->output_count; i++) {
    tw_case_output *output = &problem->outputs[i];
    if (!output->name) output->name = tw_output_type_names[output->type];
    TW_TRY(claim_name(scratch, &taken, node->entries[i].value, output->name));
  }
  return TW_OK;
}
