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
  tw_pool *pool;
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

const char *tw_turn_name(tw_pool *pool, int port) { return tw_pool_printf(pool, "port%d/", port + 1); }

static bool is_folder_name(const char *name) { return name[strlen(name) - 1] == '/'; }

const char *tw_path_within(tw_pool *pool, const char *path, const char *name) {
  return name ? tw_pool_printf(pool, "%s/%.*s", path, (int)strcspn(name, "/"), name) : NULL;
}

bool tw_folder_holds(const char *path, const char *name) {
  char whole[PATH_MAX];
  return snprintf(whole, sizeof whole, "%s/%s", path, name) < PATH_MAX &&
         faccessat(AT_FDCWD, whole, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

static tw_status cannot_use(results_folder *folder) {
  return TW_FAIL(folder->pool->context, TW_IO, "cannot use \"%s\" as the output folder: %s", folder->path,
                 strerror(errno));
}

static tw_status reserve(results_folder *folder) {
  folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder->descriptor < 0) return cannot_use(folder);
  if (flock(folder->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return TW_FAIL(folder->pool->context, TW_IO, "another run is writing into %s; choose another output folder",
                   folder->path);
  return TW_OK;
}

static tw_status read_earlier_names(results_folder *folder) {
  const char *path = tw_path_within(folder->pool, folder->path, list_name);
  if (!path) return TW_NO_MEMORY;
  FILE *list = fopen(path, "re");
  if (!list) return errno == ENOENT ? TW_OK : cannot_use(folder);
  tw_status status = TW_OK;
  char line[PATH_MAX];
  while (status == TW_OK && fgets(line, sizeof line, list)) {
    line[strcspn(line, "\n")] = '\0';
    const size_t length = strcspn(line, "/");
    if (!length || line[0] == '.' || (line[length] && line[length + 1]))
      continue; /* a damaged list must not reach outside the folder */
    status = tw_file_names_add(folder->pool, &folder->earlier, tw_pool_printf(folder->pool, "%s", line));
  }
  fclose(list);
  if (status == TW_OK) sort_names(&folder->earlier);
  return status;
}

static const char *partial_name(results_folder *folder, const char *name) {
  return tw_pool_printf(folder->pool, "%s" TW_PARTIAL_SUFFIX, name);
}

static tw_status check_is_absent(results_folder *folder, const char *name) {
  if (!name) return TW_NO_MEMORY;
  if (!tw_folder_holds(folder->path, name)) return TW_OK;
  return TW_FAIL(folder->pool->context, TW_BAD_INPUT,
                 "this run would replace %s/%s, which is not from an earlier run into that folder; move the file, or "
                 "choose another output folder",
                 folder->path, name);
}

static tw_status check_name_is_free(results_folder *folder, const char *name) {
  if (is_folder_name(name) || is_among(&folder->earlier, name) || is_among(&folder->kept, name)) return TW_OK;
  TW_TRY(check_is_absent(folder, name));
  return check_is_absent(folder, partial_name(folder, name));
}

static tw_status remove_file(results_folder *folder, const char *name) {
  if (!name) return TW_NO_MEMORY;
  if (unlinkat(folder->descriptor, name, 0) == 0 || errno == ENOENT) return TW_OK;
  return TW_FAIL(folder->pool->context, TW_IO, "cannot remove the earlier result %s/%s: %s", folder->path, name,
                 strerror(errno));
}

static tw_status move_file(results_folder *folder, const char *name, const char *to) {
  const char *path = tw_path_within(folder->pool, folder->path, name), *moved = tw_path_within(folder->pool, to, name);
  if (!path || !moved) return TW_NO_MEMORY;
  return rename(path, moved) == 0 || errno == ENOENT ? TW_OK : cannot_use(folder);
}

static tw_status move_results(results_folder *folder, const char *to);

static tw_status move_inner_results(results_folder *folder, const char *name, const char *to) {
  results_folder inner = {.pool = folder->pool, .path = tw_path_within(folder->pool, folder->path, name)};
  const char *moved = tw_path_within(folder->pool, to, name);
  if (!inner.path || !moved) return TW_NO_MEMORY;
  if (!tw_folder_holds(inner.path, list_name)) return TW_OK;
  TW_TRY(read_earlier_names(&inner));
  if (mkdir(moved, 0777) != 0) return cannot_use(folder);
  TW_TRY(move_results(&inner, moved));
  rmdir(inner.path);
  return TW_OK;
}

/* Checkpoints go after the results, so that the next run does not remove those that a kill leaves here. */
static tw_status move_results(results_folder *folder, const char *to) {
  for (int64_t i = 0; i < folder->earlier.count; i++) {
    const char *name = folder->earlier.name[i];
    if (is_folder_name(name) || strcmp(name, TW_CHECKPOINT_NAME) == 0) continue;
    TW_TRY(move_file(folder, name, to));
    TW_TRY(move_file(folder, partial_name(folder, name), to));
  }
  for (int64_t i = 0; i < folder->earlier.count; i++)
    if (is_folder_name(folder->earlier.name[i])) TW_TRY(move_inner_results(folder, folder->earlier.name[i], to));
  TW_TRY(move_file(folder, TW_CHECKPOINT_NAME, to));
  return move_file(folder, list_name, to);
}

static tw_status set_aside(results_folder *folder) {
  const char *to;
  for (int number = 1;; number++) {
    to = tw_pool_printf(folder->pool, "%s/earlier.%d", folder->path, number);
    if (!to) return TW_NO_MEMORY;
    if (mkdir(to, 0777) == 0) break;
    if (errno != EEXIST) return cannot_use(folder);
  }
  TW_TRY(move_results(folder, to));
  tw_warn(folder->pool->context,
          "this run starts from time 0, and the folder held a run with a checkpoint. That one is now in %s: delete it, "
          "or continue it with --resume and that --output",
          to);
  return TW_OK;
}

static tw_status set_aside_if_resumable(results_folder *folder) {
  bool is_resumable = tw_folder_holds(folder->path, TW_CHECKPOINT_NAME);
  for (int64_t i = 0; i < folder->earlier.count; i++) {
    if (!is_folder_name(folder->earlier.name[i])) continue;
    const char *inner = tw_path_within(folder->pool, folder->path, folder->earlier.name[i]);
    if (!inner) return TW_NO_MEMORY;
    is_resumable |= tw_folder_holds(inner, TW_CHECKPOINT_NAME);
  }
  return is_resumable ? set_aside(folder) : TW_OK;
}

/* Takes the results away as a new run would, and then the folder if that leaves it empty. */
static tw_status clear_inner_folder(results_folder *folder, const char *name) {
  const char *path = tw_path_within(folder->pool, folder->path, name);
  if (!path) return TW_NO_MEMORY;
  if (!tw_folder_holds(path, list_name)) return TW_OK;
  int lock;
  TW_TRY(tw_folder_claim(folder->pool->context, path, &(tw_file_names){0}, 0, &lock));
  unlinkat(lock, list_name, 0);
  close(lock);
  rmdir(path);
  return TW_OK;
}

/* The summary goes first, as it vouches for the rest. A run that was killed leaves partial files too. */
static tw_status remove_earlier_results(results_folder *folder) {
  TW_TRY(remove_file(folder, TW_SUMMARY_NAME));
  for (int64_t i = 0; i < folder->earlier.count; i++) {
    const char *name = folder->earlier.name[i];
    if (!is_among(&folder->kept, name)) TW_TRY((is_folder_name(name) ? clear_inner_folder : remove_file)(folder, name));
    if (!is_folder_name(name)) TW_TRY(remove_file(folder, partial_name(folder, name)));
  }
  return TW_OK;
}

static tw_status claim(results_folder *folder, const tw_file_names *names, int64_t kept) {
  if (!tw_make_folder(folder->path)) return cannot_use(folder);
  TW_TRY(reserve(folder));
  TW_TRY(read_earlier_names(folder));
  TW_TRY(copy_names(folder->pool, names, kept, &folder->kept));
  if (kept && !folder->earlier.count) /* the run was copied here without the hidden list */
    TW_TRY(copy_names(folder->pool, names, names->count, &folder->earlier));
  for (int64_t i = 0; i < names->count; i++) TW_TRY(check_name_is_free(folder, names->name[i]));
  if (faccessat(folder->descriptor, ".", W_OK, AT_EACCESS) != 0) return cannot_use(folder);
  if (!kept) TW_TRY(set_aside_if_resumable(folder));
  TW_TRY(remove_earlier_results(folder));
  TW_TRY(tw_file_open(folder->pool->context, folder->path, list_name, &folder->list));
  for (int64_t i = 0; i < names->count; i++) tw_file_printf(&folder->list, "%s\n", names->name[i]);
  return tw_file_commit(&folder->list);
}

tw_status tw_folder_claim(tw_context *context, const char *path, const tw_file_names *names, int64_t kept, int *lock) {
  tw_pool pool = {.context = context};
  results_folder folder = {.pool = &pool, .path = path, .descriptor = -1};
  const tw_status status = claim(&folder, names, kept);
  tw_pool_free(&pool);
  if (status != TW_OK && folder.descriptor >= 0) close(folder.descriptor);
  *lock = status == TW_OK ? folder.descriptor : -1;
  return status;
}
