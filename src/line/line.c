/* tw_line and tw_line_file. */
#include "base/comm.h"
#include "base/file.h"
#include "base/json.h"
#include "base/vacuum.h"
#include "line/draw.h"
#include "line/image.h"

#include <errno.h>
#include <math.h>
#include <string.h>

typedef struct {
  tw_pool pool;
  const char *name;
  const tw_dielectric *dielectrics;
  int dielectric_count;
  const tw_options *options;
  tw_section section;
  tw_line_mode modes[2];
  int mode_count;
} line;

static tw_status solve(line *job, const tw_image *image, bool with_potentials) {
  tw_context *context = job->pool.context;
  const tw_options options = job->options ? *job->options : (tw_options){0};
  if (options.backend != TW_BACKEND_AUTO && options.backend != TW_BACKEND_CPU)
    return TW_FAIL(context, TW_BAD_INPUT, "lines are solved on the CPU; use the back end auto or cpu");
  TW_TRY(tw_image_check_size(context, job->name, image->width, image->height));
  tw_section *section = &job->section;
  TW_TRY(tw_section_create(&job->pool, job->name, image, job->dielectrics, job->dielectric_count, section));
  job->mode_count = section->coupler ? 2 : 1;
  job->modes[0] = (tw_line_mode){.name = section->coupler ? "odd" : NULL, .volts = {[TW_LIVE] = 1, [TW_SECOND] = -1}};
  job->modes[1] = (tw_line_mode){.name = "even", .volts = {[TW_LIVE] = 1, [TW_SECOND] = 1}};
  for (int i = 0; with_potentials && i < job->mode_count; i++)
    TW_NEW(&job->pool, job->modes[i].potential, section->rows * section->columns);
  return tw_line_find_modes(context, section, options.threads, job->modes, job->mode_count);
}

/* Of one line, in F/m. A coupler's two lines share its energy. */
static double capacitance(const line *job, double energy) { return TW_VACUUM_PERMITTIVITY * energy / job->mode_count; }

static double impedance(const line *job, const tw_line_mode *mode) {
  return 1 / (TW_LIGHT_SPEED * sqrt(capacitance(job, mode->energy) * capacitance(job, mode->vacuum_energy)));
}

static json_t *describe_mode(const line *job, const tw_line_mode *mode) {
  const double epsilon = mode->energy / mode->vacuum_energy;
  const char *suffix = !mode->name ? "" : mode == job->modes ? "_odd" : "_even";
  return json_pack("{s+f s+f s+f s+f s+f}", "capacitance", suffix, capacitance(job, mode->energy), "inductance", suffix,
                   1 / (TW_LIGHT_SPEED * TW_LIGHT_SPEED * capacitance(job, mode->vacuum_energy)), "epsilon_effective",
                   suffix, epsilon, "velocity", suffix, TW_LIGHT_SPEED / sqrt(epsilon), "velocity_factor", suffix,
                   1 / sqrt(epsilon));
}

static json_t *describe_impedances(const line *job) {
  const double first = impedance(job, &job->modes[0]);
  if (!job->section.coupler) return json_pack("{sf}", "z0", first);
  const double even = impedance(job, &job->modes[1]);
  return json_pack("{sfsfsfsfsf}", "z_odd", first, "z_even", even, "z_differential", 2 * first, "z_common", even / 2,
                   "z_system", sqrt(first * even));
}

static json_t *describe(const line *job) {
  const int most = job->modes[job->modes[1].iterations > job->modes[0].iterations].iterations;
  json_t *report = json_pack("{sIsIsisi}", "width", (json_int_t)job->section.columns - 2, "height",
                             (json_int_t)job->section.rows - 2, "conductors", job->mode_count + 1, "iterations", most);
  report = tw_json_merge(report, describe_impedances(job));
  for (int i = 0; i < job->mode_count; i++) report = tw_json_merge(report, describe_mode(job, &job->modes[i]));
  return report;
}

static tw_status finish(line *job, tw_status status, char **report) {
  tw_context *context = job->pool.context;
  *report = NULL;
  status = tw_agree(context, status);
  if (status == TW_OK) status = tw_report_finish(context, describe(job), report);
  tw_pool_free(&job->pool);
  return status;
}

static void copy_potentials(const line *job, const tw_image *image, double *potentials) {
  for (int i = 0; i < job->mode_count; i++)
    for (int64_t y = 0; y < image->height; y++)
      potentials = mempcpy(potentials, job->modes[i].potential + (y + 1) * job->section.columns + 1,
                           (size_t)image->width * sizeof *potentials);
}

tw_status tw_line(tw_context *context, const tw_image *image, const tw_dielectric *dielectrics, int dielectric_count,
                  const tw_options *options, double *potentials, char **report) {
  line job = {.pool = {.context = context},
              .name = "the image",
              .dielectrics = dielectrics,
              .dielectric_count = dielectric_count,
              .options = options};
  const tw_status status = solve(&job, image, potentials != NULL);
  if (status == TW_OK && potentials) copy_potentials(&job, image, potentials);
  return finish(&job, status, report);
}

static tw_status solve_file(line *job, const char *folder) {
  const bool draws = folder && tw_rank(job->pool.context) == 0;
  tw_image image;
  TW_TRY(tw_image_read(&job->pool, job->name, &image));
  TW_TRY(solve(job, &image, draws));
  if (!draws) return TW_OK;
  if (!tw_make_folder(folder))
    return TW_FAIL(job->pool.context, TW_IO, "cannot make the folder %s for the pictures: %s", folder, strerror(errno));
  for (int i = 0; i < job->mode_count; i++) TW_TRY(tw_line_draw(&job->pool, &job->section, &job->modes[i], folder));
  return TW_OK;
}

tw_status tw_line_file(tw_context *context, const char *path, const tw_dielectric *dielectrics, int dielectric_count,
                       const tw_options *options, const char *folder, char **report) {
  line job = {.pool = {.context = context},
              .name = path,
              .dielectrics = dielectrics,
              .dielectric_count = dielectric_count,
              .options = options};
  return finish(&job, solve_file(&job, folder), report);
}
