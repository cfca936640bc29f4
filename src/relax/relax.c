/* tw_relax and tw_relax_file. */
#include "base/json.h"
#include "relax/limit.h"
#include "relax/npy.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

/* About what the cores of a workstation do while a GPU starts. A cycle costs as much as a hundred sweeps. */
static const double updates_worth_a_gpu = 2e10, sweeps_like_limit = 1000;

typedef struct {
  tw_context *context;
  tw_relaxation goal;
  tw_view view;
  tw_backend *backend;
  tw_sweeper sweeper;
  tw_limit limit;
  double seconds;
} relaxation;

static tw_status check_request(const relaxation *job) {
  const tw_view *view = &job->view;
  const tw_relaxation goal = job->goal;
  if (goal.sweeps < 0)
    return TW_FAIL(job->context, TW_BAD_INPUT, "the number of sweeps cannot be %lld", (long long)goal.sweeps);
  if (!(goal.tolerance >= 0 && goal.tolerance < 1))
    return TW_FAIL(job->context, TW_BAD_INPUT,
                   "the tolerance cannot be %g; give a number between 0 and 1, such as 1e-10", goal.tolerance);
  if (goal.sweeps > 0 && goal.tolerance > 0)
    return TW_FAIL(job->context, TW_BAD_INPUT, "give a number of sweeps or a tolerance, not both");
  if (view->rows < 3 || view->columns < 3)
    return TW_FAIL(job->context, TW_BAD_INPUT, "%s is %lld x %lld, so it has no inner cell; a grid is at least 3 x 3",
                   view->name, (long long)view->rows, (long long)view->columns);
  return TW_OK;
}

static tw_status find_limit(relaxation *job) {
  tw_limit *limit = &job->limit;
  limit->tolerance = job->goal.tolerance;
  limit->float32 = job->view.real_bytes == 4;
  TW_TRY(tw_find_limit(&job->sweeper, limit));
  if (limit->reduction <= limit->tolerance) return TW_OK;
  if (!isfinite(limit->reduction)) return tw_view_overflow(job->context, &job->view);
  const char *remedy = limit->reduction > 0.1 ? "the grid is already at its limit, to that precision"
                       : limit->float32       ? "give a larger tolerance, or convert the grid to float64"
                                              : "give a larger tolerance";
  return TW_FAIL(job->context, TW_BAD_INPUT,
                 "%s: the precision of %s cannot reach the tolerance %g: after %d cycles, rounding holds the residual "
                 "at %.2g of its start; %s",
                 job->view.name, tw_real_name(job->view.real_bytes), limit->tolerance, limit->cycles, limit->reduction,
                 remedy);
}

/* Leaves the result in the sweeper. */
static tw_status solve(relaxation *job, const tw_options *options) {
  TW_TRY(check_request(job));
  const tw_view *view = &job->view;
  const bool to_limit = job->goal.tolerance > 0;
  const double updates =
      (double)view->rows * (double)view->columns * (to_limit ? sweeps_like_limit : (double)job->goal.sweeps);
  TW_TRY(tw_backend_open(job->context, options, updates > updates_worth_a_gpu, &job->backend));
  TW_TRY(tw_sweeper_open(job->backend, view->rows, view->columns, to_limit ? (int)sizeof(double) : view->real_bytes,
                         to_limit ? TW_SWEEPS_PER_SMOOTHING : job->goal.sweeps, to_limit ? TW_ARRAYS_FOR_LIMIT : 2,
                         &job->sweeper));
  TW_TRY(tw_view_load(view, &job->sweeper.slab, job->sweeper.cells, &job->limit.largest));
  const double began = tw_seconds();
  TW_TRY(to_limit ? find_limit(job) : tw_sweep_grid_and_wait(&job->sweeper, job->goal.sweeps));
  job->seconds = tw_seconds() - began;
  return tw_max_reals(job->context, &job->seconds, 1);
}

static tw_status unload(relaxation *job, tw_rows_callback *take, void *user) {
  return tw_view_unload(&job->view, &job->sweeper.slab, job->sweeper.cells, take, user);
}

static json_t *describe(const relaxation *job, double total_seconds) {
  const tw_view *view = &job->view;
  const tw_backend *backend = job->backend;
  const double updates = (double)(view->rows - 2) * (double)(view->columns - 2) * (double)job->goal.sweeps;
  json_t *outcome = job->goal.tolerance > 0
                        ? json_pack("{sfsisf}", "tolerance", job->goal.tolerance, "cycles", job->limit.cycles,
                                    "reduction", job->limit.reduction)
                        : json_pack("{sIsf}", "sweeps", (json_int_t)job->goal.sweeps, "updates_per_second",
                                    job->seconds > 0 ? updates / job->seconds : 0);
  const char *device = backend->kind == TW_BACKEND_REFERENCE ? "one sweep a pass" : backend->device;
  return tw_json_merge(json_pack("{sIsIsssssssisisfsf}", "rows", (json_int_t)view->rows, "columns",
                                 (json_int_t)view->columns, "precision", tw_real_name(view->real_bytes), "backend",
                                 backend->name, "device", device, "threads", backend->threads, "ranks",
                                 tw_rank_count(job->context), "seconds", job->seconds, "total_seconds", total_seconds),
                       outcome);
}

/* What both calls do about their work. The caller's floating-point mode may flush denormals, so it is set aside. */
typedef struct {
  fenv_t mode;
  double began;
} frame;

static frame enter(char **report) {
  frame callers = {.began = tw_seconds()};
  fegetenv(&callers.mode);
  fesetenv(FE_DFL_ENV);
  if (report) *report = NULL;
  return callers;
}

static tw_status leave(relaxation *job, const frame *callers, tw_status status, char **report) {
  if (status == TW_OK && report)
    status = tw_report_finish(job->context, describe(job, tw_seconds() - callers->began), report);
  status = tw_agree(job->context, status);
  if (status != TW_OK && report) {
    tw_report_free(*report);
    *report = NULL;
  }
  tw_slab_close(&job->sweeper.slab);
  tw_backend_close(job->backend);
  fesetenv(&callers->mode);
  return status;
}

static tw_status copy_rows(void *user, const void *cells, size_t bytes) {
  char **next = user;
  *next = mempcpy(*next, cells, bytes);
  return TW_OK;
}

static tw_status skip_rows(void *user, const void *cells, size_t bytes) {
  (void)user, (void)cells, (void)bytes;
  return TW_OK;
}

/* Unloading finds an overflow, so where one may have happened that is tried before any cell is replaced. */
static tw_status relax_array(relaxation *job, const tw_grid *grid, const tw_options *options) {
  if (grid->real_bytes != 4 && grid->real_bytes != 8)
    return TW_FAIL(job->context, TW_BAD_INPUT, "a cell cannot have %d bytes; give 4 for float32 or 8 for float64",
                   grid->real_bytes);
  job->view = (tw_view){.name = "the grid",
                        .cells = grid->cells,
                        .rows = grid->rows,
                        .columns = grid->columns,
                        .row_stride = grid->columns * grid->real_bytes,
                        .column_stride = grid->real_bytes,
                        .real_bytes = grid->real_bytes};
  TW_TRY(solve(job, options));
  if (job->limit.largest > (grid->real_bytes == 4 ? FLT_MAX : DBL_MAX) / 8) TW_TRY(unload(job, skip_rows, NULL));
  char *next = grid->cells;
  return unload(job, copy_rows, &next);
}

tw_status tw_relax(tw_context *context, const tw_grid *grid, const tw_relaxation *goal, const tw_options *options,
                   char **report) {
  const frame callers = enter(report);
  relaxation job = {.context = context, .goal = *goal};
  return leave(&job, &callers, relax_array(&job, grid, options), report);
}

/* Only rank 0 opens it. Committing replaces whatever has the name, so that must not be a folder or a device. */
static tw_status open_output(tw_context *context, const char *path, tw_file *file) {
  if (tw_rank(context) != 0) return TW_OK;
  struct stat about;
  if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
    return TW_FAIL(context, TW_BAD_INPUT, "the output %s is not a regular file; name a .npy file", path);
  const char *slash = strrchr(path, '/');
  char folder[PATH_MAX + 1] = ".";
  if (slash) snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
  return tw_file_open(context, folder, slash ? slash + 1 : path, file);
}

static tw_status write_rows(void *user, const void *cells, size_t bytes) {
  tw_file *file = user;
  tw_file_write(file, cells, bytes);
  return tw_file_status(file);
}

/* The output is tried before the work, so that a wrong name costs no time. */
static tw_status relax_file(relaxation *job, const char *output, const tw_options *options, tw_file *file) {
  TW_TRY(open_output(job->context, output, file));
  tw_file_discard(file);
  TW_TRY(solve(job, options));
  TW_TRY(open_output(job->context, output, file));
  tw_npy_write_header(file, &job->view);
  TW_TRY(unload(job, write_rows, file));
  return tw_file_commit(file);
}

tw_status tw_relax_file(tw_context *context, const char *input, const char *output, const tw_relaxation *goal,
                        const tw_options *options, char **report) {
  const frame callers = enter(report);
  tw_npy npy;
  tw_file file = {0};
  tw_status status = tw_npy_open(context, input, &npy);
  relaxation job = {.context = context, .goal = *goal, .view = npy.view};
  if (status == TW_OK) status = relax_file(&job, output, options, &file);
  tw_file_discard(&file);
  tw_npy_close(&npy);
  return leave(&job, &callers, status, report);
}
