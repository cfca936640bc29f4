/* The fields at given points, over frequency. */
#include "base/comm.h"
#include "basis/bernstein.h"
#include "output/sampler.h"
#include "output/spectral/monitor.h"

#include <string.h>

/* A row's values: the point's number, then each field's real and imaginary part. */
enum { COLUMNS = 1 + 2 * TW_FIELD_COUNT };

typedef struct {
  tw_sampler sampler;
  tw_monitor *monitor; /* of the element of each of this rank's points */
  double (*rows)[COLUMNS];
} probe_state;

static tw_status prepare(tw_output *output) {
  const tw_case_output *request = output->request;
  probe_state *self;
  TW_NEW(output->pool, self, 1);
  TW_NEW(output->pool, self->rows, request->point_count);
  output->state = self;
  output->rows_per_record = request->point_count * request->frequencies.count;
  TW_TRY(tw_sampler_create(output->pool, output->scene, (const double(*)[3])request->at, request->point_place,
                           request->point_count, &self->sampler));
  return tw_monitor_create(output, false, self->sampler.own_element, self->sampler.own_count, &self->monitor);
}

static tw_status read_point(const probe_state *self, int frequency, int64_t own) {
  const tw_scene *scene = self->sampler.scene;
  const int64_t point = self->sampler.own_point[own];
  const int count = scene->plan->coefficients;
  double basis[TW_MAX_COEFFICIENTS], *row = self->rows[point];
  double complex coefficients[TW_FIELD_COUNT * TW_MAX_COEFFICIENTS];
  tw_bernstein_values(scene->mesh->dimension, scene->problem->order, self->sampler.locations[point].barycentric, basis);
  TW_TRY(tw_monitor_read(self->monitor, frequency, own, 1, coefficients));
  *row++ = (double)point;
  for (int field = 0; field < TW_FIELD_COUNT; field++) {
    double complex value = 0;
    for (int i = 0; i < count; i++) value += basis[i] * coefficients[field * count + i];
    if (field >= TW_FIELD_COUNT / 2) value /= scene->problem->units.impedance;
    *row++ = creal(value);
    *row++ = cimag(value);
  }
  return TW_OK;
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  (void)instant;
  const probe_state *self = output->state;
  const tw_case_numbers *frequencies = &output->request->frequencies;
  const int64_t points = self->sampler.count;
  for (int f = 0; f < frequencies->count; f++) {
    memset(self->rows, 0, (size_t)points * sizeof *self->rows);
    for (int64_t own = 0; own < self->sampler.own_count; own++) TW_TRY(read_point(self, f, own));
    TW_TRY(tw_sum_reals(output->scene->context, *self->rows, points * COLUMNS));
    for (int64_t point = 0; point < points; point++)
      tw_write_row(output, frequencies->value[f], self->rows[point], COLUMNS);
  }
  return TW_OK;
}

const tw_output_kind tw_point_phasors_output = {
    .extension = "csv",
    .header = "frequency,point,ex_re,ex_im,ey_re,ey_im,ez_re,ez_im,hx_re,hx_im,hy_re,hy_im,hz_re,hz_im\n",
    .spectral = true,
    .prepare = prepare,
    .loudness = tw_monitors_loudness,
    .record = record,
    .keep = tw_monitors_keep,
};
