#include "case/measured/materials.h"

#include "case/measured/fit.h"
#include "case/measured/table.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum { MAX_TABLES = 100 };

static tw_status check_keys(tw_pool *scratch, const tw_node *map, const tw_case *problem, tw_case_table *given) {
  const tw_node *unit = tw_value_named(map, "unit"), *path = tw_value_named(map, "table");
  const int own_keys = !!path + !!unit + (given->tolerance > 0);
  if (!path && own_keys)
    return TW_REFUSE(scratch, map->origin,
                     "\"unit\" and \"tolerance\" belong to a \"table\"; give one, or remove them");
  if (!path) return TW_OK;
  if (map->count > own_keys)
    return TW_REFUSE(scratch, map->origin,
                     "a table gives the whole material; remove its epsilon, mu, conductivity and poles");
  if (!problem->units.si)
    return TW_REFUSE(scratch, path->origin, "a table needs real lengths; give the mesh's unit, as in \"unit: nm\"");
  if (!problem->band.place)
    return TW_REFUSE(scratch, path->origin,
                     "a table is fitted over the band; add one, as in \"band: {from: 400 nm, to: 700 nm}\"");
  if (given->tolerance >= 1)
    return TW_REFUSE(scratch, map->origin, "tolerance is %g, but it is a share of epsilon; write 0.01 for 1%%",
                     given->tolerance);
  if (!unit) return TW_OK;
  given->unit = tw_spectral_unit(unit->text);
  if (given->unit) return TW_OK;
  return TW_REFUSE(scratch, unit->origin,
                   "\"%s\" is not a unit of wavelength or frequency; give one such as nm, um or eV",
                   tw_excerpt_of(unit->text).text);
}

/* The conversion is its own inverse. */
static double micrometres(double frequency) { return tw_spectral_frequency(frequency, "um"); }

static tw_status check_range(const tw_table *table, const tw_case_band *band) {
  const double rounding = 1e-9;
  for (int kind = 0; kind < TW_CURVES; kind++) {
    const tw_curve *curve = &table->curve[kind];
    if (!curve->count) continue;
    const double least = curve->point[0].frequency, most = curve->point[curve->count - 1].frequency;
    if (band->least < least * (1 - rounding) || band->most > most * (1 + rounding))
      return TW_FAIL(table->pool->context, TW_BAD_INPUT,
                     "%s: the band, from %.6g to %.6g um, goes beyond %s, which has %c from %.6g to %.6g um; narrow "
                     "the band, or check the table's unit",
                     band->place, micrometres(band->most), micrometres(band->least), table->path, "nk"[kind],
                     micrometres(most), micrometres(least));
  }
  return TW_OK;
}

/* Noise makes a measured k slightly negative where it should be 0. */
static tw_status epsilon_at(const tw_table *table, double frequency, double complex *epsilon) {
  const double n = tw_curve_at(&table->curve[TW_N], frequency), k = tw_curve_at(&table->curve[TW_K], frequency);
  const double noise = 1e-3, largest = 1e6;
  *epsilon = CMPLX(n, fmax(k, 0)) * CMPLX(n, fmax(k, 0));
  if (n >= 0 && k >= -noise && n + k < largest) return TW_OK;
  return TW_FAIL(table->pool->context, TW_BAD_INPUT,
                 "%s: at %.6g um, n is %.4g and k is %.4g; give both from 0 to %g, with loss as a positive k",
                 table->path, micrometres(frequency), n, k, largest);
}

/* Of the values alone, so that the file may be moved or saved in another way. */
static uint32_t checksum(const tw_table *table) {
  uLong sum = 0;
  for (const tw_curve *curve = table->curve; curve < table->curve + TW_CURVES; curve++)
    if (curve->count) sum = crc32_z(sum, (const Bytef *)curve->point, (size_t)curve->count * sizeof *curve->point);
  return (uint32_t)sum;
}

static tw_status compare_with_rows(const tw_table *table, const tw_case *problem, tw_case_material *material) {
  const tw_case_band *band = &problem->band;
  for (const tw_curve *curve = table->curve; curve < table->curve + TW_CURVES; curve++)
    for (int64_t i = 0; i < curve->count; i++) {
      const double frequency = curve->point[i].frequency;
      if (frequency < band->least || frequency > band->most) continue;
      double complex epsilon;
      TW_TRY(epsilon_at(table, frequency, &epsilon));
      tw_note_fit_error(&problem->units, material, frequency, epsilon);
    }
  return TW_OK;
}

/* A sample moves to a row that is near, unless it is an end of the band. */
static void place_samples(const tw_curve *curve, const tw_case_band *band, tw_epsilon_samples *samples) {
  const int last = TW_EPSILON_SAMPLES - 1;
  const double spacing = log(band->most / band->least) / last;
  for (int s = 0; s <= last; s++) {
    samples->frequency[s] = band->least * exp(s * spacing);
    samples->is_guess[s] = s > 0 && s < last;
  }
  for (int64_t i = 0; i < curve->count; i++) {
    const double s = round(log(curve->point[i].frequency / band->least) / spacing);
    if (!(s > 0 && s < last) || !samples->is_guess[(int)s]) continue;
    samples->frequency[(int)s] = curve->point[i].frequency;
    samples->is_guess[(int)s] = false;
  }
}

static tw_status read_and_fit(tw_pool *scratch, tw_case *problem, tw_case_material *material) {
  const tw_case_band *band = &problem->band;
  tw_table table = {.pool = scratch, .path = material->table.path, .unit = material->table.unit};
  TW_TRY(tw_read_table(&table));
  TW_TRY(check_range(&table, band));
  material->table.checksum = checksum(&table);
  tw_epsilon_samples samples = {.tolerance = material->table.tolerance};
  place_samples(&table.curve[TW_N], band, &samples);
  for (int s = 0; s < TW_EPSILON_SAMPLES; s++) TW_TRY(epsilon_at(&table, samples.frequency[s], &samples.epsilon[s]));
  TW_TRY(tw_fit_epsilon(&problem->pool, &problem->units, &samples, material));
  for (int s = 0; s < TW_EPSILON_SAMPLES; s++)
    if (!samples.is_guess[s]) tw_note_fit_error(&problem->units, material, samples.frequency[s], samples.epsilon[s]);
  return compare_with_rows(&table, problem, material);
}

static tw_status fit_material(tw_case *problem, tw_case_material *material) {
  tw_pool scratch = {.context = problem->pool.context};
  const tw_status status = read_and_fit(&scratch, problem, material);
  tw_pool_free(&scratch);
  return status;
}

static bool ask_the_same(const tw_case_table *a, const tw_case_table *b) {
  return strcmp(a->path, b->path) == 0 && a->unit == b->unit && a->tolerance == b->tolerance;
}

tw_status tw_fit_tables(tw_pool *scratch, const tw_node *node, tw_case *problem, void *record) {
  (void)record;
  const tw_case_material *fitted[MAX_TABLES];
  int count = 0;
  for (int i = 0; i < problem->material_count; i++) {
    tw_case_material *material = &problem->materials[i];
    TW_TRY(check_keys(scratch, node->entries[i].value, problem, &material->table));
    if (!material->table.path) continue;
    int at = 0;
    while (at < count && !ask_the_same(&fitted[at]->table, &material->table)) at++;
    if (at == MAX_TABLES)
      return TW_REFUSE(scratch, node->entries[i].key->origin, "there are over %d tables; give fewer", MAX_TABLES);
    if (at == count) {
      TW_TRY(fit_material(problem, material));
      fitted[count++] = material;
    }
    tw_case_material copy = *fitted[at];
    copy.place = material->place, copy.group = material->group;
    *material = copy;
  }
  return TW_OK;
}

void tw_warn_of_poor_fits(tw_context *context, const tw_case *problem) {
  for (int i = 0; i < problem->material_count; i++) {
    const tw_case_material *material = &problem->materials[i];
    const tw_case_table *table = &material->table;
    if (table->error > (table->tolerance > 0 ? table->tolerance : TW_POOR_FIT))
      tw_warn(context, "%s: the fit to %s is off by up to %.3g%% in epsilon; narrow the band, or take a smoother table",
              material->place, table->path, 100 * table->error);
  }
}
