/* The file is first meshed as it stands. Only if that fails is it meshed again: finer along its curves, or with its
 * periodic sides tied. */
#include "mesh/geo.h"

#include "base/comm.h"
#include "mesh/assemble.h"
#include "mesh/curved.h"
#include "mesh/ease.h"
#include "mesh/gmsh_program.h"
#include "mesh/jacobian.h"

#include <string.h>
#include <unistd.h>

enum { FIRST_PER_TURN = 6, MOST_PER_TURN = 20 };

typedef struct {
  tw_pool pool;
  const char *path;
  const bool *periodic;
  bool unlike[3];                  /* the axes whose sides have failed to match so far */
  char mismatch[TW_MESSAGE_BYTES]; /* the message about that */
  tw_gmsh_recipe recipe;
  tw_gmsh_run run;
  enum { MESHING, READING, CURVING, JOINING } stage;
} attempt;

static tw_status run_on_first_rank(attempt *self) {
  tw_context *context = self->pool.context;
  self->run = (tw_gmsh_run){0};
  const tw_status status = tw_rank(context) ? TW_OK : tw_run_gmsh(&self->pool, self->path, &self->recipe, &self->run);
  TW_TRY(tw_broadcast(context, &self->run, sizeof self->run, 0));
  return tw_agree(context, status);
}

static tw_status read_slice(attempt *self, tw_slice *slice) {
  tw_context *context = self->pool.context;
  TW_TRY(tw_slice_start(context, self->path, tw_rank(context), tw_rank_count(context), slice));
  const char *path = tw_pool_printf(&self->pool, "%s/" TW_GMSH_MESH_FILE, self->run.folder);
  if (!path) return TW_NO_MEMORY;
  if (access(path, R_OK))
    return TW_FAIL(context, TW_BAD_INPUT,
                   "%s: Gmsh left no mesh in %s. Remove any Exit from the file; on several machines, set TMPDIR to a "
                   "folder that they share",
                   self->path, self->run.folder);
  return tw_read_gmsh(path, slice);
}

static tw_status drop_straight_nodes(tw_mesh *mesh) {
  int64_t curved = 0;
  for (int64_t element = 0; element < mesh->element_count && !curved; element++)
    curved = tw_element_is_curved(mesh, element);
  TW_TRY(tw_sum(mesh->pool.context, &curved, 1));
  if (curved) return TW_OK;
  tw_pool_release(&mesh->pool, mesh->node);
  mesh->node = NULL;
  mesh->geometric_order = 1;
  return TW_OK;
}

static tw_status try_recipe(attempt *self, tw_mesh **mesh) {
  self->stage = MESHING;
  TW_TRY(run_on_first_rank(self));
  self->stage = READING;
  tw_slice slice;
  const tw_status status = read_slice(self, &slice);
  TW_TRY(tw_assemble(&slice, status, mesh));
  self->stage = CURVING;
  TW_TRY(drop_straight_nodes(*mesh));
  TW_TRY(tw_ease_elements(*mesh));
  TW_TRY(tw_check_jacobians(*mesh));
  self->stage = JOINING;
  return tw_join_sides(*mesh, self->periodic, self->unlike);
}

/* Facets that are wider than a wire cross each other, which stops Gmsh. The first refinement cures that. */
static bool revise_recipe(attempt *self) {
  tw_gmsh_recipe *recipe = &self->recipe;
  if (self->stage == JOINING) {
    const bool tried = !memcmp(recipe->matched, self->unlike, sizeof recipe->matched);
    memcpy(recipe->matched, self->unlike, sizeof recipe->matched);
    snprintf(self->mismatch, sizeof self->mismatch, "%s", tw_context_error(self->pool.context));
    return !tried;
  }
  if (self->stage == READING || (self->stage == MESHING && (recipe->per_turn || !self->run.curved))) return false;
  recipe->per_turn = recipe->per_turn ? recipe->per_turn * 3 / 2 : FIRST_PER_TURN;
  return recipe->per_turn <= MOST_PER_TURN;
}

tw_status tw_mesh_geo(tw_context *context, const char *path, const bool periodic[3], tw_mesh **mesh) {
  attempt self = {.pool = {.context = context}, .path = path, .periodic = periodic};
  tw_status status;
  do {
    status = tw_keep_if_sound(tw_agree(context, try_recipe(&self, mesh)), mesh);
    if (tw_rank(context) == 0) tw_remove_gmsh_folder(&self.run);
    tw_pool_free(&self.pool);
  } while (status == TW_BAD_INPUT && revise_recipe(&self));
  /* The ties may clash with the file's own, and what Gmsh says then would mislead. */
  if (status == TW_BAD_INPUT && self.stage == MESHING && *self.mismatch)
    return TW_FAIL(context, status, "%s", self.mismatch);
  if (*self.run.warnings) tw_warn(context, "%s: Gmsh warns:%s", path, self.run.warnings);
  if (status == TW_OK && self.recipe.per_turn)
    tw_note(context, "%s: its sizes are too coarse for its curves, which got at least %d elements to a turn", path,
            self.recipe.per_turn);
  return status;
}
