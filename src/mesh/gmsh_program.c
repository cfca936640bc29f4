#include "mesh/gmsh_program.h"

#include "mesh/scanner.h"
#include "mesh/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULTS_FILE "defaults.geo"
#define CLOSING_FILE "closing.geo"
#define LOG_FILE "gmsh.log"

enum { SHOWN_LINES = 5 };

/* Gmsh may be built with MPI, and would then take itself for one of the launcher's ranks. */
static tw_status hide_launcher(tw_pool *pool, char ***environment) {
  static const char *const prefixes[] = {"OMPI_", "ORTE_", "PMIX_", "PMI_", "SLURM_"};
  int64_t count = 0, kept = 0;
  while (environ && environ[count]) count++;
  TW_NEW(pool, *environment, count + 1);
  for (int64_t i = 0; i < count; i++) {
    bool hidden = false;
    for (size_t k = 0; k < sizeof prefixes / sizeof *prefixes; k++)
      hidden |= !strncmp(environ[i], prefixes[k], strlen(prefixes[k]));
    if (!hidden) (*environment)[kept++] = environ[i];
  }
  return TW_OK;
}

/* Returns an errno. The mesh and all that Gmsh prints go to files in the folder. */
static int run_gmsh(const char *geometry, const char *folder, char **environment, int *outcome) {
  const char *const arguments[] = {"gmsh", geometry,  CLOSING_FILE,      "-option", DEFAULTS_FILE,
                                   "-3",   "-format", "msh41",           "-bin",    "-v",
                                   "2",    "-o",      TW_GMSH_MESH_FILE, NULL};
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error) return error;
  pid_t child = 0;
  error = posix_spawn_file_actions_addchdir_np(&actions, folder);
  if (!error) error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!error) error = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, LOG_FILE, O_WRONLY | O_CREAT, 0600);
  if (!error) error = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  if (!error) error = posix_spawnp(&child, "gmsh", &actions, NULL, (char *const *)arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  while (!error && waitpid(child, outcome, 0) < 0) error = errno == EINTR ? 0 : errno;
  return error;
}

/* Distorted elements are eased and checked later. A Gmsh that lacks the library ANN says so at every periodic curve. */
static bool is_harmless(const char *line) { return strstr(line, "worst distortion") || strstr(line, "ANN support"); }

/* The first few lines of the log that start with `prefix`, outside Gmsh's summaries. NULL if memory is exhausted. */
static const char *quote_log(tw_pool *pool, const char *folder, const char *prefix) {
  const char *path = tw_pool_printf(pool, "%s/" LOG_FILE, folder), *quote = path ? "" : NULL;
  FILE *log = path ? fopen(path, "re") : NULL;
  if (!log) return quote;
  char line[TW_LINE_BYTES];
  bool in_summary = false;
  for (int shown = 0; quote && shown < SHOWN_LINES && fgets(line, sizeof line, log);) {
    const bool rule = strstr(line, ": -----");
    in_summary ^= rule;
    if (rule || in_summary) continue;
    if (strncmp(line, prefix, strlen(prefix)) || is_harmless(line)) continue;
    line[strcspn(line, "\n")] = '\0';
    tw_make_printable(line, strlen(line));
    quote = tw_pool_printf(pool, "%s\n  %s", quote, line);
    shown++;
  }
  fclose(log);
  return quote;
}

/* Gmsh can report an error and still write a mesh of what it understood, so the log counts as well as the exit status.
 */
static tw_status judge(tw_pool *pool, const char *path, int outcome, tw_gmsh_run *run) {
  const char *folder = run->folder;
  tw_context *context = pool->context;
  const char *errors = quote_log(pool, folder, "Error");
  if (!errors) return TW_NO_MEMORY;
  if (*errors) return TW_FAIL(context, TW_BAD_INPUT, "%s: Gmsh could not mesh it. Correct this:%s", path, errors);
  const char *rest = quote_log(pool, folder, outcome ? "" : "Warning");
  if (!rest) return TW_NO_MEMORY;
  if (outcome)
    return TW_FAIL(context, TW_IO, "%s: Gmsh ended with %s %d; run gmsh -3 on the file to see more%s", path,
                   WIFSIGNALED(outcome) ? "signal" : "status",
                   WIFSIGNALED(outcome) ? WTERMSIG(outcome) : WEXITSTATUS(outcome), rest);
  snprintf(run->warnings, sizeof run->warnings, "%s", rest);
  return TW_OK;
}

static tw_status write_scripts(tw_context *context, const char *folder, const tw_gmsh_recipe *recipe) {
  tw_file file;
  TW_TRY(tw_file_open(context, folder, DEFAULTS_FILE, &file));
  tw_write_gmsh_defaults(&file);
  TW_TRY(tw_file_commit(&file));
  TW_TRY(tw_file_open(context, folder, CLOSING_FILE, &file));
  tw_write_gmsh_closing(&file, recipe);
  return tw_file_commit(&file);
}

tw_status tw_run_gmsh(tw_pool *pool, const char *path, const tw_gmsh_recipe *recipe, tw_gmsh_run *run) {
  tw_context *context = pool->context;
  char geometry[PATH_MAX], *folder = run->folder;
  if (!realpath(path, geometry) || access(geometry, R_OK))
    return TW_FAIL(context, TW_BAD_INPUT, "%s: cannot open the geometry: %s", path, strerror(errno));
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent) parent = P_tmpdir;
  snprintf(folder, PATH_MAX, "%s/tetwave-XXXXXX", parent);
  if (!mkdtemp(folder)) {
    *folder = '\0';
    return TW_FAIL(context, TW_IO, "%s: cannot make a folder for Gmsh in %s: %s. Set TMPDIR to one that can be written",
                   path, parent, strerror(errno));
  }
  TW_TRY(write_scripts(context, folder, recipe));
  const char *input = geometry;
  TW_TRY(tw_tidy_geometry(pool, path, folder, &input));
  char **environment;
  TW_TRY(hide_launcher(pool, &environment));
  int outcome = 0;
  const int error = run_gmsh(input, folder, environment, &outcome);
  if (error)
    return TW_FAIL(context, TW_IO, "%s: cannot run the gmsh program: %s. Install Gmsh, or give a .msh file", path,
                   strerror(error));
  const char *marker = tw_pool_printf(pool, "%s/" TW_GMSH_CURVED_FILE, folder);
  if (!marker) return TW_NO_MEMORY;
  run->curved = !access(marker, F_OK);
  return judge(pool, path, outcome, run);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
  (void)about, (void)kind, (void)walk;
  return remove(path);
}

void tw_remove_gmsh_folder(const tw_gmsh_run *run) {
  if (*run->folder) nftw(run->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
