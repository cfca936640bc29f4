#include "base/comm.h"
#include "mesh/assemble.h"
#include "mesh/geo.h"
#include "mesh/jacobian.h"

#include <locale.h>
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
  TW_TRY(tw_assemble(&slice, status, mesh));
  TW_TRY(tw_check_jacobians(*mesh));
  return tw_mesh_join_sides(*mesh, periodic);
}

tw_status tw_mesh_read_cell(tw_context *context, const char *path, const bool periodic[3], tw_mesh **mesh) {
  *mesh = NULL;
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  if (!plain) return tw_agree(context, TW_FAIL(context, TW_NO_MEMORY, "out of memory"));
  locale_t callers = uselocale(plain);
  const tw_status status = (has_extension(path, ".geo") ? tw_mesh_geo : read_file)(context, path, periodic, mesh);
  uselocale(callers);
  freelocale(plain);
  if (status == TW_OK) return TW_OK;
  tw_mesh_free(*mesh);
  *mesh = NULL;
  return status;
}

tw_status tw_mesh_read(tw_context *context, const char *path, tw_mesh **mesh) {
  return tw_mesh_read_cell(context, path, (const bool[3]){0}, mesh);
}
