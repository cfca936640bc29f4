/* The fields at given points, over time. */
#include "output/kind.h"
#include "output/sampler.h"

#include <float.h>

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
  output->rows_per_record = request->point_count;
  return tw_sampler_create(output->pool, output->scene, (const double(*)[3])request->at, request->point_place,
                           request->point_count, &probe->sampler);
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  const probe_state *probe = output->state;
  const int digits = output->scene->problem->precision == TW_SINGLE ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
  TW_TRY(tw_sampler_read(&probe->sampler, instant->delay, probe->fields));
  for (int64_t point = 0; point < probe->sampler.count; point++) {
    tw_file_printf(&output->file, "%.*g,%lld", instant->time_digits, instant->time, (long long)point);
    for (int field = 0; field < TW_FIELD_COUNT; field++)
      tw_file_printf(&output->file, ",%.*g", digits, probe->fields[point * TW_FIELD_COUNT + field]);
    tw_file_write(&output->file, "\n", 1);
  }
  return TW_OK;
}

const tw_output_kind tw_probe_output = {
    .extension = "csv",
    .header = "time,point,ex,ey,ez,hx,hy,hz\n",
    .least_stride = 1,
    .most_stride = 8, /* the shortest period that a mesh resolves lasts some thirty steps */
    .prepare = prepare,
    .record = record,
    .keep = tw_keep_nothing,
};
