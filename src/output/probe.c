/* The fields at given points, over time. */
#include "output/kind.h"
#include "output/sampler.h"

#include <float.h>

typedef struct {
  tw_sampler sampler;
  double *fields; /* [point][field] */
  double loudest; /* since the last call of `loudness` */
} probe_state;

static tw_status prepare(tw_output *output) {
  const tw_case_output *request = output->request;
  probe_state *probe;
  TW_NEW(output->pool, probe, 1);
  TW_NEW(output->pool, probe->fields, request->point_count * TW_FIELD_COUNT);
  output->state = probe;
  output->rows_per_record = request->point_count;
  return tw_sampler_create(output->pool, output->scene, (const double(*)[3])request->at, request->point_place,
                           request->point_count, &probe->sampler);
}

/* A hundred rows, or more if the signal needs them. Sources excite little above the band. Initial fields may excite
 * anything, and the shortest period that a mesh resolves lasts some thirty of its least steps. */
static double stride(const tw_output *output) {
  const tw_scene *scene = output->scene;
  const tw_plan *plan = scene->plan;
  const double for_signal = tw_has_initial_fields(scene->problem) || !scene->problem->band.place
                                ? 8 / (double)tw_least_steps(plan)
                                : 1 / (20 * scene->problem->band.most * plan->dt);
  const double least_steps = (double)tw_least_steps(plan);
  const double for_rows = round(scene->times.likely_end / plan->dt * least_steps / 100) / least_steps;
  return tw_stride_within(plan, fmin(for_rows, for_signal));
}

static tw_status read_points(tw_output *output, double delay) {
  probe_state *probe = output->state;
  TW_TRY(tw_sampler_read(&probe->sampler, delay, probe->fields));
  double sum = 0;
  for (int64_t point = 0; point < probe->sampler.count; point++)
    sum += tw_squared_field(output->scene, probe->fields + point * TW_FIELD_COUNT);
  probe->loudest = fmax(probe->loudest, sum);
  return TW_OK;
}

static tw_status loudness(tw_output *output, double *loudest) {
  probe_state *probe = output->state;
  TW_TRY(read_points(output, 0));
  *loudest = probe->loudest;
  probe->loudest = 0;
  return TW_OK;
}

static tw_status approach(tw_output *output, const tw_instant *instant) {
  const tw_sampler *sampler = &((const probe_state *)output->state)->sampler;
  return tw_solver_expect(output->scene->solver, sampler->own_element, sampler->own_count, instant->delay);
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  const probe_state *probe = output->state;
  const int digits = output->scene->problem->precision == TW_SINGLE ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
  TW_TRY(read_points(output, instant->delay));
  for (int64_t point = 0; point < probe->sampler.count; point++) {
    tw_file_printf(&output->file, "%.*g,%lld", instant->time_digits, instant->time, (long long)point);
    for (int field = 0; field < TW_FIELD_COUNT; field++)
      tw_file_printf(&output->file, ",%.*g", digits, probe->fields[point * TW_FIELD_COUNT + field]);
    tw_file_write(&output->file, "\n", 1);
  }
  return TW_OK;
}

static tw_status keep(tw_output *output, tw_archive *archive) {
  return tw_archive_numbers(archive, "loudest", TW_DOUBLES, 1, &((probe_state *)output->state)->loudest);
}

const tw_output_kind tw_probe_output = {
    .extension = "csv",
    .header = "time,point,ex,ey,ez,hx,hy,hz\n",
    .stride = stride,
    .prepare = prepare,
    .loudness = loudness,
    .approach = approach,
    .record = record,
    .keep = keep,
};
