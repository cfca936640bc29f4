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

tw_status tw_mark_resistive(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record) {
  (void)scratch, (void)node, (void)problem;
  ((tw_case_boundary *)record)->kind = TW_RESISTIVE;
  return TW_OK;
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
