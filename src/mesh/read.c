#include "base/comm.h"
#include "mesh/assemble.h"
#include "mesh/geo.h"

#include <locale.h>
#include <string.h>

static const struct {
  const char *extension;
  tw_status (*read)(const char *path, tw_slice *slice);
} formats[] = {{".msh", tw_read_gmsh}, {".neu", tw_read_gambit}, {".geo", tw_read_geo}};

static tw_status read_slice(const char *path, tw_slice *slice) {
  const char *extension = strrchr(path, '.');
  for (size_t i = 0; extension && i < sizeof formats / sizeof *formats; i++)
    if (!strcasecmp(extension, formats[i].extension)) return formats[i].read(path, slice);
  return TW_FAIL(slice->pool.context, TW_BAD_INPUT,
                 "%s: the name gives no known mesh format. It must end in .msh or .geo (Gmsh), or in .neu (Gambit)",
                 path);
}

tw_status tw_mesh_read(tw_context *context, const char *path, tw_mesh **mesh) {
  *mesh = NULL;
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  if (!plain) return tw_agree(context, TW_FAIL(context, TW_NO_MEMORY, "out of memory"));
  locale_t callers = uselocale(plain);
  tw_slice slice;
  tw_status status = tw_slice_start(context, path, tw_rank(context), tw_rank_count(context), &slice);
  if (status == TW_OK) status = read_slice(path, &slice);
  status = tw_assemble(&slice, status, mesh);
  uselocale(callers);
  freelocale(plain);
  return status;
}
