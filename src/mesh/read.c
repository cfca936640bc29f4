#include "base/c_locale.h"
#include "base/comm.h"
#include "mesh/assemble.h"
#include "mesh/geo.h"

#include <string.h>

static bool has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && !strcasecmp(dot, extension);
}

static tw_status read_slice(tw_context *context, const char *path, tw_slice *slice) {
  TW_TRY(tw_slice_start(context, path, tw_rank(context), tw_rank_count(context), slice));
  if (has_extension(path, ".msh")) return tw_read_gmsh(path, slice);
  if (has_extension(path, ".neu")) return tw_read_gambit(path, slice);
  return TW_FAIL(context, TW_BAD_INPUT,
                 "%s: the name gives no known mesh format. It must end in .msh or .geo (Gmsh), or in .neu (Gambit)",
                 path);
}

static tw_status read_file(tw_context *context, const char *path, const bool periodic[3], tw_mesh **mesh) {
  tw_slice slice;
  const tw_status status = read_slice(context, path, &slice);
  return tw_assemble_cell(&slice, status, periodic, mesh);
}

tw_status tw_mesh_read_cell(tw_context *context, const char *path, const bool periodic[3], tw_mesh **mesh) {
  *mesh = NULL;
  locale_t callers;
  tw_status status = tw_enter_c_locale(context, &callers);
  if (status != TW_OK) return tw_agree(context, status);
  status = (has_extension(path, ".geo") ? tw_mesh_geo : read_file)(context, path, periodic, mesh);
  tw_leave_c_locale(callers);
  return status;
}

tw_status tw_mesh_read(tw_context *context, const char *path, tw_mesh **mesh) {
  return tw_mesh_read_cell(context, path, (const bool[3]){0}, mesh);
}
