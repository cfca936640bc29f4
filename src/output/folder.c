#include "output/folder.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char list_name[] = ".tetwave-files";

typedef struct {
  tw_pool pool;
  const char *path;
  int descriptor;
  tw_file_names earlier; /* sorted */
  tw_file list;
} results_folder;

tw_status tw_file_names_add(tw_pool *pool, tw_file_names *names, const char *name) {
  if (!name) return TW_NO_MEMORY;
  TW_RESERVE(pool, names->name, names->capacity, names->count + 1);
  names->name[names->count++] = name;
  return TW_OK;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static tw_status cannot_use(results_folder *folder) {
  return TW_FAIL(folder->pool.context, TW_IO, "cannot use \"%s\" as the output folder: %s", folder->path,
                 strerror(errno));
}

static tw_status make_with_parents(results_folder *folder) {
  for (size_t length = 1; length <= strlen(folder->path); length++) {
    if (folder->path[length] != '/' && folder->path[length] != '\0') continue;
    const char *ancestor = tw_pool_printf(&folder->pool, "%.*s", (int)length, folder->path);
    if (!ancestor) return TW_NO_MEMORY;
    if (mkdir(ancestor, 0777) != 0 && errno != EEXIST) return cannot_use(folder);
  }
  return TW_OK;
}

static tw_status reserve(results_folder *folder) {
  folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder->descriptor < 0) return cannot_use(folder);
  if (flock(folder->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return TW_FAIL(folder->pool.context, TW_IO, "another run is writing into %s; choose another output folder",
                   folder->path);
  return TW_OK;
}

static tw_status read_earlier_names(results_folder *folder) {
  const char *path = tw_pool_printf(&folder->pool, "%s/%s", folder->path, list_name);
  if (!path) return TW_NO_MEMORY;
  FILE *list = fopen(path, "re");
  if (!list) return errno == ENOENT ? TW_OK : cannot_use(folder);
  tw_status status = TW_OK;
  char line[PATH_MAX];
  while (status == TW_OK && fgets(line, sizeof line, list)) {
    line[strcspn(line, "\n")] = '\0';
    if (strchr(line, '/') || line[0] == '.' || !line[0])
      continue; /* a damaged list must not reach outside the folder */
    status = tw_file_names_add(&folder->pool, &folder->earlier, tw_pool_printf(&folder->pool, "%s", line));
  }
  fclose(list);
  if (status == TW_OK && folder->earlier.count)
    qsort(folder->earlier.name, (size_t)folder->earlier.count, sizeof(char *), compare_names);
  return status;
}

static const char *partial_name(results_folder *folder, const char *name) {
  return tw_pool_printf(&folder->pool, "%s" TW_PARTIAL_SUFFIX, name);
}

static tw_status check_is_absent(results_folder *folder, const char *name) {
  if (!name) return TW_NO_MEMORY;
  if (faccessat(folder->descriptor, name, F_OK, AT_SYMLINK_NOFOLLOW) != 0) return TW_OK;
  return TW_FAIL(folder->pool.context, TW_BAD_INPUT,
                 "this run would replace %s/%s, which is not from an earlier run into that folder; move the file, or "
                 "choose another output folder",
                 folder->path, name);
}

static tw_status check_name_is_free(results_folder *folder, const char *name) {
  const tw_file_names *earlier = &folder->earlier;
  if (earlier->count && bsearch(&name, earlier->name, (size_t)earlier->count, sizeof name, compare_names)) return TW_OK;
  TW_TRY(check_is_absent(folder, name));
  return check_is_absent(folder, partial_name(folder, name));
}

static tw_status remove_file(results_folder *folder, const char *name) {
  if (!name) return TW_NO_MEMORY;
  if (unlinkat(folder->descriptor, name, 0) == 0 || errno == ENOENT) return TW_OK;
  return TW_FAIL(folder->pool.context, TW_IO, "cannot remove the earlier result %s/%s: %s", folder->path, name,
                 strerror(errno));
}

/* A run that was killed leaves partial files too. */
static tw_status remove_earlier_results(results_folder *folder) {
  for (int64_t i = 0; i < folder->earlier.count; i++) {
    const char *name = folder->earlier.name[i];
    TW_TRY(remove_file(folder, name));
    TW_TRY(remove_file(folder, partial_name(folder, name)));
  }
  return TW_OK;
}

static tw_status claim(results_folder *folder, const tw_file_names *names) {
  TW_TRY(make_with_parents(folder));
  TW_TRY(reserve(folder));
  TW_TRY(read_earlier_names(folder));
  for (int64_t i = 0; i < names->count; i++) TW_TRY(check_name_is_free(folder, names->name[i]));
  if (faccessat(folder->descriptor, ".", W_OK, AT_EACCESS) != 0) return cannot_use(folder);
  TW_TRY(remove_earlier_results(folder));
  TW_TRY(tw_file_open(folder->pool.context, folder->path, list_name, &folder->list));
  for (int64_t i = 0; i < names->count; i++) tw_file_printf(&folder->list, "%s\n", names->name[i]);
  return tw_file_commit(&folder->list);
}

tw_status tw_folder_claim(tw_context *context, const char *path, const tw_file_names *names, int *lock) {
  results_folder folder = {.pool = {.context = context}, .path = path, .descriptor = -1};
  const tw_status status = claim(&folder, names);
  tw_pool_free(&folder.pool);
  if (status != TW_OK && folder.descriptor >= 0) close(folder.descriptor);
  *lock = status == TW_OK ? folder.descriptor : -1;
  return status;
}
