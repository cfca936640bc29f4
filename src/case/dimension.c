#include "case/dimension.h"

static const char remedy[] = "give points two coordinates in 2D and three in 3D, and a polarization only in 2D";

tw_status tw_note_dimension(tw_case *problem, const tw_node *node, const char *what, int dimension) {
  tw_case_dimension *first = &problem->dimension;
  if (first->value == dimension) return TW_OK;
  if (first->value)
    return TW_REFUSE(&problem->pool, node->origin, "%s is for %dD, but %s at %s is for %dD; %s", what, dimension,
                     first->what, first->place, first->value, remedy);
  *first = (tw_case_dimension){tw_place_of(&problem->pool, node->origin), what, dimension};
  return first->place ? TW_OK : TW_NO_MEMORY;
}

tw_status tw_case_check_dimension(tw_context *context, const tw_case *problem, int mesh_dimension) {
  const tw_case_dimension *first = &problem->dimension;
  if (!first->value || first->value == mesh_dimension) return TW_OK;
  return TW_FAIL(context, TW_BAD_INPUT, "%s: %s is for %dD, but the mesh is %dD; %s", first->place, first->what,
                 first->value, mesh_dimension, remedy);
}
