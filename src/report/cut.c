#include "report/cut.h"

#include "base/comm.h"
#include "basis/bernstein.h"
#include "mesh/geometry.h"
#include "output/sweep.h"
#include "report/plane.h"

enum { LEAST_STEPS = 25 };

static int64_t pixel_count(const tw_cut *cut) { return (int64_t)cut->size[0] * cut->size[1]; }

static tw_status locate_pixels(tw_cut *cut) {
  const tw_scene *scene = cut->scene;
  const tw_medium *media = tw_solver_physics(scene->solver)->media;
  const int64_t count = pixel_count(cut);
  double(*points)[3];
  TW_NEW(cut->pool, points, count);
  TW_NEW(cut->pool, cut->location, count);
  TW_NEW(cut->pool, cut->own, count);
  TW_NEW(cut->pool, cut->pixel, count);
  for (int64_t i = 0; i < count; i++) {
    const int64_t row = i / cut->size[0], column = i % cut->size[0];
    points[i][cut->axis[0]] = cut->low[0] + ((double)column + 0.5) / cut->size[0] * (cut->high[0] - cut->low[0]);
    points[i][cut->axis[1]] = cut->high[1] - ((double)row + 0.5) / cut->size[1] * (cut->high[1] - cut->low[1]);
    points[i][cut->axis[2]] = cut->level;
  }
  TW_TRY(tw_mesh_locate_on_ranks(scene->context, scene->mesh, (const double(*)[3])points, count, cut->location));
  tw_pool_release(cut->pool, points);
  for (int64_t i = 0; i < count; i++) {
    const int64_t element = cut->location[i].element;
    cut->pixel[i] = NAN;
    if (element >= 0 && !media[scene->mesh->region_label[element]].conductor)
      cut->own[cut->own_count++] = (tw_keyed){(uint64_t)element, i};
  }
  return tw_sort(scene->context, cut->own, cut->own_count);
}

static int held_values(const tw_scene *scene) {
  return (scene->mesh->dimension == 2 ? 1 : 3) * scene->plan->coefficients;
}

static tw_status list_elements(tw_cut *cut) {
  TW_NEW(cut->pool, cut->element, cut->own_count);
  for (int64_t i = 0; i < cut->own_count; i++)
    if (i == 0 || cut->own[i].key != cut->own[i - 1].key) cut->element[cut->element_count++] = (int64_t)cut->own[i].key;
  TW_NEW(cut->pool, cut->held, cut->element_count * held_values(cut->scene));
  return TW_OK;
}

tw_status tw_cut_prepare(tw_cut *cut) {
  if (cut->pixel) return TW_OK;
  TW_TRY(tw_choose_plane(cut));
  TW_TRY(locate_pixels(cut));
  return list_elements(cut);
}

/* Moments follow the pulse, or a wave across the mesh, and later grow apart. */
int64_t tw_cut_due_step(const tw_cut *cut, int64_t step) {
  const tw_scene *scene = cut->scene;
  const double span = scene->times.sources_end > 0 ? scene->times.sources_end / 24 : scene->times.round_trip / 8;
  const double least = ceil(fmax(span / scene->plan->dt, (double)LEAST_STEPS / (double)tw_least_steps(scene->plan)));
  double due = 0;
  while (due <= (double)step)
    due += due * scene->plan->dt < scene->times.sources_end ? least : fmax(least, floor(due / 2));
  return (int64_t)fmin(due, 9e18);
}

static tw_status hold_fields(tw_pool *pool, tw_cut *cut) {
  const tw_scene *scene = cut->scene;
  const int64_t values = (int64_t)TW_FIELD_COUNT * scene->plan->coefficients, held = held_values(scene);
  const int first_field = scene->mesh->dimension == 3 ? 0 : scene->problem->polarization == TW_HZ ? 5 : 2;
  double *batch;
  TW_NEW(pool, batch, tw_batch_size(scene, cut->element_count) * values);
  for (int64_t first = 0; first < cut->element_count;) {
    const int count = tw_batch_size(scene, cut->element_count - first);
    TW_TRY(tw_solver_read(scene->solver, cut->element + first, count, 0, batch));
    for (int slot = 0; slot < count; slot++, first++)
      for (int i = 0; i < held; i++)
        cut->held[first * held + i] = (float)batch[slot * values + first_field * scene->plan->coefficients + i];
  }
  cut->is_stale = true;
  return TW_OK;
}

tw_status tw_cut_look(tw_cut *cut) {
  double energy;
  TW_TRY(tw_scene_energy(cut->scene, &energy));
  cut->moment.peak_energy = fmax(cut->moment.peak_energy, energy);
  if (energy < cut->moment.peak_energy / 2) return TW_OK;
  cut->moment.time = tw_scene_now(cut->scene);
  tw_pool pool = {.context = cut->scene->context};
  const tw_status status = hold_fields(&pool, cut);
  tw_pool_free(&pool);
  return tw_agree(pool.context, status);
}

static void paint(tw_cut *cut) {
  const tw_scene *scene = cut->scene;
  const int count = scene->plan->coefficients, held = held_values(scene);
  for (int64_t i = 0, slot = 0; i < cut->own_count; i++) {
    const int64_t pixel = cut->own[i].value;
    double basis[TW_MAX_COEFFICIENTS], field[3] = {0};
    slot += cut->location[pixel].element != cut->element[slot];
    tw_bernstein_values(scene->mesh->dimension, scene->problem->order, cut->location[pixel].barycentric, basis);
    for (int c = 0; c * count < held; c++)
      for (int p = 0; p < count; p++) field[c] += basis[p] * cut->held[slot * held + c * count + p];
    cut->pixel[pixel] = (float)(scene->mesh->dimension == 2 ? field[0] : sqrt(tw_dot(field, field)));
  }
  cut->is_stale = false;
}

tw_status tw_cut_assemble(tw_cut *cut) {
  if (cut->is_stale) paint(cut);
  if (tw_rank_count(cut->scene->context) == 1) return TW_OK;
  const int64_t count = pixel_count(cut);
  double *all;
  TW_NEW(cut->pool, all, count);
  for (int64_t i = 0; i < count; i++) all[i] = -INFINITY;
  for (int64_t i = 0; i < cut->own_count; i++) all[cut->own[i].value] = cut->pixel[cut->own[i].value];
  TW_TRY(tw_max_reals(cut->scene->context, all, count));
  for (int64_t i = 0; i < count; i++) cut->pixel[i] = isfinite(all[i]) ? (float)all[i] : NAN;
  tw_pool_release(cut->pool, all);
  return TW_OK;
}

tw_status tw_cut_keep(tw_cut *cut, tw_archive *archive) {
  TW_TRY(tw_cut_prepare(cut));
  if (!archive->reading) TW_TRY(tw_cut_assemble(cut));
  TW_TRY(tw_archive_numbers(archive, "picture/moment", TW_DOUBLES, 2, &cut->moment));
  return tw_archive_numbers(archive, "picture/pixels", TW_SINGLES, pixel_count(cut), cut->pixel);
}
