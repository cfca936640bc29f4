#include "case/measured/table.h"

#include "base/text_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

tw_status tw_table_add(tw_table *table, tw_curve_kind kind, double frequency, double value) {
  tw_curve *curve = &table->curve[kind];
  TW_RESERVE(table->pool, curve->point, curve->capacity, curve->count + 1);
  curve->point[curve->count++] = (tw_curve_point){frequency, value};
  return TW_OK;
}

static int compare_points(const void *one, const void *other) {
  const tw_curve_point *a = one, *b = other;
  if (a->frequency != b->frequency) return a->frequency < b->frequency ? -1 : 1;
  return (a->value > b->value) - (a->value < b->value);
}

/* Rounded wavelengths repeat in many published tables. Their values are averaged. */
static void sort_curve(tw_curve *curve) {
  if (!curve->count) return;
  tw_curve_point *point = curve->point;
  qsort(point, (size_t)curve->count, sizeof *point, compare_points);
  int64_t last = 0, repeats = 1;
  for (int64_t i = 1; i < curve->count; i++) {
    repeats = point[i].frequency == point[last].frequency ? repeats + 1 : 1;
    if (repeats == 1) point[++last] = point[i];
    point[last].value += (point[i].value - point[last].value) / (double)repeats;
  }
  curve->count = last + 1;
}

tw_status tw_read_table(tw_table *table) {
  tw_text saved, text;
  TW_TRY(tw_read_file(table->pool, table->path, "table", TW_TABLE_MAX_BYTES, &saved));
  TW_TRY(tw_tidy_text(table->pool, table->path, saved, &text));
  const char *extension = strrchr(table->path, '.');
  const bool is_yaml = extension && (strcasecmp(extension, ".yml") == 0 || strcasecmp(extension, ".yaml") == 0);
  TW_TRY(is_yaml ? tw_read_database_page(table, text.bytes) : tw_read_rows(table, text.bytes, 1));
  for (int kind = 0; kind < TW_CURVES; kind++) sort_curve(&table->curve[kind]);
  if (table->curve[TW_N].count > 1) return TW_OK;
  return TW_FAIL(table->pool->context, TW_BAD_INPUT,
                 "%s: the table has fewer than two values of n; give rows of wavelength, n and k", table->path);
}

static double secant(const tw_curve_point *from) {
  return (from[1].value - from->value) / (from[1].frequency - from->frequency);
}

/* The harmonic mean of the secants on either side keeps the cubics monotone. */
static double slope(const tw_curve *curve, int64_t at) {
  const double before = secant(&curve->point[at - (at > 0)]);
  const double after = secant(&curve->point[at - (at == curve->count - 1)]);
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

double tw_curve_at(const tw_curve *curve, double frequency) {
  if (curve->count < 2) return 0;
  int64_t low = 0, high = curve->count - 1;
  while (high - low > 1) {
    const int64_t middle = (low + high) / 2;
    *(curve->point[middle].frequency <= frequency ? &low : &high) = middle;
  }
  const tw_curve_point *from = &curve->point[low];
  const double width = from[1].frequency - from->frequency, mean = secant(from);
  const double t = fmin(fmax((frequency - from->frequency) / width, 0), 1);
  const double bend = (1 - t) * (slope(curve, low) - mean) - t * (slope(curve, high) - mean);
  return from->value + width * t * (mean + (1 - t) * bend);
}
