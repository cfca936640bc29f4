/* The fields at given points, over time. */
#include "output/kind.h"
#include "output/sampler.h"

#include <float.h>

/* The shortest period that a mesh resolves lasts some thirty steps, so rows this far apart miss nothing. */
enum { MOST_STRIDE = 8 };

typedef struct {
  tw_sampler sampler;
  double *fields; /* [point][field] */
} probe_state;

static tw_status prepare(tw_output *output) {
  const tw_case_output *request = output->request;
  probe_state *probe;
  TW_NEW(output->pool, probe, 1);
  TW_NEW(output->pool, probe->fields, request->point_count * TW_FIELD_COUNT);
  output->state = probe;
  TW_TRY(tw_sampler_create(output->pool, output->scene, (const double(*)[3])request->at, request->point_place,
                           request->point_count, &probe->sampler));
  const double every = tw_default_interval(output->scene->plan, 1, MOST_STRIDE);
  return tw_output_schedule(output, every, request->point_count, TW_MOST_ROWS, "rows");
}

static tw_status record(tw_output *output, const tw_moment *moment) {
  const probe_state *probe = output->state;
  const int digits = output->scene->problem->precision == TW_SINGLE ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
  TW_TRY(tw_sampler_read(&probe->sampler, moment->delay, probe->fields));
  for (int64_t point = 0; point < probe->sampler.count; point++) {
    tw_file_printf(&output->file, "%.*g,%lld", moment->time_digits, moment->time, (long long)point);
    for (int field = 0; field < TW_FIELD_COUNT; field++)
      tw_file_printf(&output->file, ",%.*g", digits, probe->fields[point * TW_FIELD_COUNT + field]);
    tw_file_write(&output->file, "\n", 1);
  }
  return TW_OK;
}

const tw_output_kind tw_probe_output = {
    .extension = "csv", .header = "time,point,ex,ey,ez,hx,hy,hz\n", .prepare = prepare, .record = record};
