/* Gmsh reads only the first statement of a last line that has no line ending, and reads neither UTF-16 nor lone
 * carriage returns. It is given a tidy copy of such a file. It looks for the files that one names in the same folder,
 * so links to the original's neighbours lie beside the copy. */
#include "base/text_file.h"
#include "mesh/gmsh_program.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define COPY_FOLDER "copy"

enum { MAX_GEOMETRY_BYTES = 1 << 30 };

static bool is_misread(tw_text text) {
  for (const char *at = text.bytes; (at = strchr(at, '\r')); at++)
    if (at[1] != '\n') return true;
  return text.length && (strlen(text.bytes) < text.length || text.bytes[text.length - 1] != '\n');
}

/* Gmsh reports any neighbour that it then misses. */
static tw_status link_neighbours(tw_pool *pool, const char *home, const char *folder) {
  DIR *listing = opendir(home);
  tw_status status = TW_OK;
  for (const struct dirent *entry; listing && status == TW_OK && (entry = readdir(listing));) {
    const char *target = tw_pool_printf(pool, "%s%s", home, entry->d_name);
    const char *link = tw_pool_printf(pool, "%s/%s", folder, entry->d_name);
    if (!target || !link)
      status = TW_NO_MEMORY;
    else if (symlink(target, link) != 0 && errno != EEXIST)
      status = TW_FAIL(pool->context, TW_IO, "cannot write %s: %s", link, strerror(errno));
  }
  if (listing) closedir(listing);
  return status;
}

tw_status tw_tidy_geometry(tw_pool *pool, const char *path, const char *scratch_folder, const char **geometry) {
  tw_text saved, tidy;
  TW_TRY(tw_read_file(pool, path, "geometry", MAX_GEOMETRY_BYTES, &saved));
  if (!is_misread(saved)) return TW_OK;
  TW_TRY(tw_tidy_text(pool, path, saved, &tidy));
  if (strstr(tidy.bytes, "\"../"))
    return TW_FAIL(pool->context, TW_BAD_INPUT,
                   "%s: Gmsh would misread this file; save it in UTF-8, with a line ending after its last line", path);
  const char *name = strrchr(*geometry, '/') + 1;
  const char *home = tw_pool_printf(pool, "%.*s", (int)(name - *geometry), *geometry);
  const char *folder = tw_pool_printf(pool, "%s/" COPY_FOLDER, scratch_folder);
  if (!home || !folder) return TW_NO_MEMORY;
  if (mkdir(folder, 0700) != 0) return TW_FAIL(pool->context, TW_IO, "cannot write %s: %s", folder, strerror(errno));
  tw_file file;
  TW_TRY(tw_file_open(pool->context, folder, name, &file));
  tw_file_write(&file, tidy.bytes, tidy.length);
  TW_TRY(tw_file_commit(&file));
  *geometry = tw_pool_printf(pool, COPY_FOLDER "/%s", name);
  if (!*geometry) return TW_NO_MEMORY;
  return link_neighbours(pool, home, folder);
}
