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
  tw_file_names earlier, kept; /* sorted */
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

static void sort_names(tw_file_names *names) {
  if (names->count) qsort(names->name, (size_t)names->count, sizeof *names->name, compare_names);
}

static bool is_among(const tw_file_names *sorted, const char *name) {
  return sorted->count && bsearch(&name, sorted->name, (size_t)sorted->count, sizeof name, compare_names);
}

static tw_status copy_names(tw_pool *pool, const tw_file_names *names, int64_t count, tw_file_names *sorted) {
  for (int64_t i = 0; i < count; i++) TW_TRY(tw_file_names_add(pool, sorted, names->name[i]));
  sort_names(sorted);
  return TW_OK;
}

bool tw_folder_holds(const char *path, const char *name) {
  char whole[PATH_MAX];
  return snprintf(whole, sizeof whole, "%s/%s", path, name) < PATH_MAX &&
         faccessat(AT_FDCWD, whole, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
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
  if (status == TW_OK) sort_names(&folder->earlier);
  return status;
}

static const char *partial_name(results_folder *folder, const char *name) {
  return tw_pool_printf(&folder->pool, "%s" TW_PARTIAL_SUFFIX, name);
}

static tw_status check_is_absent(results_folder *folder, const char *name) {
  if (!name) return TW_NO_MEMORY;
  if (!tw_folder_holds(folder->path, name)) return TW_OK;
  return TW_FAIL(folder->pool.context, TW_BAD_INPUT,
                 "this run would replace %s/%s, which is not from an earlier run into that folder; move the file, or "
                 "choose another output folder",
                 folder->path, name);
}

static tw_status check_name_is_free(results_folder *folder, const char *name) {
  if (is_among(&folder->earlier, name) || is_among(&folder->kept, name)) return TW_OK;
  TW_TRY(check_is_absent(folder, name));
  return check_is_absent(folder, partial_name(folder, name));
}

static tw_status remove_file(results_folder *folder, const char *name) {
  if (!name) return TW_NO_MEMORY;
  if (unlinkat(folder->descriptor, name, 0) == 0 || errno == ENOENT) return TW_OK;
  return TW_FAIL(folder->pool.context, TW_IO, "cannot remove the earlier result %s/%s: %s", folder->path, name,
                 strerror(errno));
}

static tw_status move_file(results_folder *folder, const char *name, const char *inner) {
  const char *moved = name ? tw_pool_printf(&folder->pool, "%s/%s", inner, name) : NULL;
  if (!moved) return TW_NO_MEMORY;
  return renameat(folder->descriptor, name, folder->descriptor, moved) == 0 || errno == ENOENT ? TW_OK
                                                                                               : cannot_use(folder);
}

/* The checkpoint goes after the results, so that the next run does not remove those that a kill leaves here. */
static tw_status set_aside(results_folder *folder) {
  char inner[32];
  for (int number = 1;; number++) {
    snprintf(inner, sizeof inner, "earlier.%d", number);
    if (mkdirat(folder->descriptor, inner, 0777) == 0) break;
    if (errno != EEXIST) return cannot_use(folder);
  }
  for (int64_t i = 0; i < folder->earlier.count; i++) {
    const char *name = folder->earlier.name[i];
    if (strcmp(name, TW_CHECKPOINT_NAME) == 0) continue;
    TW_TRY(move_file(folder, name, inner));
    TW_TRY(move_file(folder, partial_name(folder, name), inner));
  }
  TW_TRY(move_file(folder, TW_CHECKPOINT_NAME, inner));
  TW_TRY(move_file(folder, list_name, inner));
  tw_warn(folder->pool.context,
          "this run starts from time 0, and the folder held a run with a checkpoint. That one is now in %s/%s: delete "
          "it, or continue it with --resume and that --output",
          folder->path, inner);
  return TW_OK;
}

/* The summary goes first, as it vouches for the rest. A run that was killed leaves partial files too. */
static tw_status remove_earlier_results(results_folder *folder) {
  TW_TRY(remove_file(folder, TW_SUMMARY_NAME));
  for (int64_t i = 0; i < folder->earlier.count; i++) {
    const char *name = folder->earlier.name[i];
    if (!is_among(&folder->kept, name)) TW_TRY(remove_file(folder, name));
    TW_TRY(remove_file(folder, partial_name(folder, name)));
  }
  return TW_OK;
}

static tw_status claim(results_folder *folder, const tw_file_names *names, int64_t kept) {
  TW_TRY(make_with_parents(folder));
  TW_TRY(reserve(folder));
  TW_TRY(read_earlier_names(folder));
  TW_TRY(copy_names(&folder->pool, names, kept, &folder->kept));
  if (kept && !folder->earlier.count) /* the run was copied here without the hidden list */
    TW_TRY(copy_names(&folder->pool, names, names->count, &folder->earlier));
  for (int64_t i = 0; i < names->count; i++) TW_TRY(check_name_is_free(folder, names->name[i]));
  if (faccessat(folder->descriptor, ".", W_OK, AT_EACCESS) != 0) return cannot_use(folder);
  if (!kept && tw_folder_holds(folder->path, TW_CHECKPOINT_NAME)) TW_TRY(set_aside(folder));
  TW_TRY(remove_earlier_results(folder));
  TW_TRY(tw_file_open(folder->pool.context, folder->path, list_name, &folder->list));
  for (int64_t i = 0; i < names->count; i++) tw_file_printf(&folder->list, "%s\n", names->name[i]);
  return tw_file_commit(&folder->list);
}

tw_status tw_folder_claim(tw_context *context, const char *path, const tw_file_names *names, int64_t kept, int *lock) {
  results_folder folder = {.pool = {.context = context}, .path = path, .descriptor = -1};
  const tw_status status = claim(&folder, names, kept);
  tw_pool_free(&folder.pool);
  if (status != TW_OK && folder.descriptor >= 0) close(folder.descriptor);
  *lock = status == TW_OK ? folder.descriptor : -1;
  return status;
}

tw_status tw_folder_clear(tw_context *context, const char *path) {
  if (!tw_folder_holds(path, list_name)) return TW_OK;
  int lock;
  TW_TRY(tw_folder_claim(context, path, &(tw_file_names){0}, 0, &lock));
  unlinkat(lock, list_name, 0);
  close(lock);
  rmdir(path);
  return TW_OK;
}
