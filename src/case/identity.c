#include "case/identity.h"

#include "case/keys.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char separator[] = " = ";

typedef struct {
  tw_pool *scratch;
  FILE *lines;
} identity_writer;

static tw_status write_key(const identity_writer *writer, const char *path, const tw_key *key, void *record);

static void write_list(FILE *lines, const double *numbers, int count) {
  for (int i = 0; i < count; i++) fprintf(lines, "%s%.15g", i ? ", " : "[", numbers[i]);
  fputc(']', lines);
}

static void write_tensor(FILE *lines, const double *tensor) {
  bool isotropic = true;
  for (int i = 1; i < 9; i++) isotropic &= tensor[i] == (i % 4 ? 0 : tensor[0]);
  if (isotropic)
    fprintf(lines, "%.15g", tensor[0]);
  else
    write_list(lines, tensor, 9);
}

static void write_without_spaces(FILE *lines, const char *text) {
  for (; *text; text++)
    if (!isspace((unsigned char)*text)) fputc(*text, lines);
}

static void write_scalar(FILE *lines, const tw_key *key, const void *value) {
  const int64_t *counts = value;
  const tw_case_numbers *numbers = value;
  const bool *flags = value;
  switch (key->type) {
  case TW_KEY_INTEGER:
    fprintf(lines, "%d", *(const int *)value);
    break;
  case TW_KEY_COUNTS:
    fprintf(lines, "[%lld, %lld, %lld]", (long long)counts[0], (long long)counts[1], (long long)counts[2]);
    break;
  case TW_KEY_POSITIVE:
  case TW_KEY_AMOUNT:
  case TW_KEY_NUMBER:
    fprintf(lines, "%.15g", *(const double *)value);
    break;
  case TW_KEY_NUMBERS:
    write_list(lines, numbers->value, numbers->count);
    break;
  case TW_KEY_TENSOR:
    write_tensor(lines, value);
    break;
  case TW_KEY_FLAG:
    fputs(*flags ? "true" : "false", lines);
    break;
  case TW_KEY_AXES:
    fprintf(lines, "%.*s%.*s%.*s", flags[0], "x", flags[1], "y", flags[2], "z");
    break;
  case TW_KEY_POINT:
  case TW_KEY_DIRECTION:
    write_list(lines, value, 3);
    break;
  case TW_KEY_WORD:
  case TW_KEY_VARIANT:
    fputs(key->words[*(const int *)value], lines);
    break;
  case TW_KEY_UNIT:
    fputs(((const tw_units *)value)->length_name, lines);
    break;
  case TW_KEY_NAME:
  case TW_KEY_GROUP:
  case TW_KEY_PATH:
    fputs(*(const char *const *)value, lines);
    break;
  case TW_KEY_FORMULA:
    write_without_spaces(lines, *(const char *const *)value);
    break;
  case TW_KEY_POINTS:
  case TW_KEY_MAP:
  case TW_KEY_LIST:
  case TW_KEY_GROUPS:
    break;
  }
}

static int word_count(const tw_key *key) {
  int count = 0;
  while (key->words[count]) count++;
  return count;
}

/* A key that is left out has no line, so that a new key of a later version does not change any case's identity. A word
 * that was written as a map comes after the last. */
static bool is_given(const tw_key *key, const void *value) {
  const double *reals = value;
  const bool *flags = value;
  switch (key->type) {
  case TW_KEY_INTEGER:
    return *(const int *)value != 0;
  case TW_KEY_POSITIVE:
  case TW_KEY_AMOUNT:
  case TW_KEY_NUMBER:
    return *reals != 0;
  case TW_KEY_NUMBERS:
    return ((const tw_case_numbers *)value)->count > 0;
  case TW_KEY_AXES:
    return flags[0] || flags[1] || flags[2];
  case TW_KEY_DIRECTION:
    return reals[0] != 0 || reals[1] != 0 || reals[2] != 0;
  case TW_KEY_UNIT:
    return ((const tw_units *)value)->si;
  case TW_KEY_WORD:
    return *(const int *)value < word_count(key);
  case TW_KEY_NAME:
  case TW_KEY_GROUP:
  case TW_KEY_PATH:
  case TW_KEY_FORMULA:
    return *(const char *const *)value != NULL;
  default:
    return key->type != TW_KEY_MAP;
  }
}

static void write_points(FILE *lines, const char *path, const tw_key *key, void *record) {
  double(*points)[3] = *(double(**)[3])tw_member_of(record, key->value);
  for (int64_t i = 0; i < *(int64_t *)tw_member_of(record, key->count); i++) {
    fprintf(lines, "%s.%lld%s", path, (long long)i, separator);
    write_list(lines, points[i], 3);
    fputc('\n', lines);
  }
}

static tw_status write_member(const identity_writer *writer, const char *path, const char *name, const tw_key *key,
                              void *record) {
  char *longer = tw_pool_printf(writer->scratch, "%s%s%s", path, path[0] ? "." : "", name);
  if (!longer) return TW_NO_MEMORY;
  TW_TRY(write_key(writer, longer, key, record));
  tw_pool_release(writer->scratch, longer);
  return TW_OK;
}

static tw_status write_items(const identity_writer *writer, const char *path, const tw_key *key, void *record) {
  char *item = *(char **)tw_member_of(record, key->value);
  for (int i = 0; i < *(int *)tw_member_of(record, key->count); i++, item += key->item_size) {
    char index[16];
    snprintf(index, sizeof index, "%d", i);
    const char *name = key->item->group ? *(const char **)tw_member_of(item, key->item->group) : index;
    TW_TRY(write_member(writer, path, name, key->item, item));
  }
  return TW_OK;
}

static tw_status write_key(const identity_writer *writer, const char *path, const tw_key *key, void *record) {
  if (key->may_change) return TW_OK;
  if (key->item) return write_items(writer, path, key, record);
  void *value = key->value ? tw_member_of(record, key->value) : record;
  if (key->type == TW_KEY_POINTS) {
    write_points(writer->lines, path, key, record);
  } else if (is_given(key, value)) {
    fprintf(writer->lines, "%s%s", path, separator);
    write_scalar(writer->lines, key, value);
    fputc('\n', writer->lines);
  }
  for (const tw_key *row = key->keys; key->type != TW_KEY_NUMBERS && row && row->name; row++)
    TW_TRY(write_member(writer, path, row->name, row, tw_record_of_keys(key, record)));
  return TW_OK;
}

/* These lines sort before those of the fitted poles, so a refusal names the cause. */
static void write_tables(FILE *lines, const tw_case *problem) {
  for (int i = 0; i < problem->material_count; i++) {
    const tw_case_material *material = &problem->materials[i];
    if (material->table.path)
      fprintf(lines, "materials.%s%sa table with the checksum %08x\n", material->group, separator,
              material->table.checksum);
  }
}

tw_status tw_write_identity(tw_pool *scratch, tw_case *problem) {
  char *text = NULL;
  size_t length;
  const identity_writer writer = {scratch, open_memstream(&text, &length)};
  if (writer.lines) write_tables(writer.lines, problem);
  bool written = writer.lines && write_key(&writer, "", &tw_case_key, problem) == TW_OK && !ferror(writer.lines);
  if (writer.lines && fclose(writer.lines) != 0) written = false;
  if (written) problem->identity = tw_pool_printf(&problem->pool, "%s", text);
  free(text);
  return problem->identity ? TW_OK : TW_FAIL(scratch->context, TW_NO_MEMORY, "out of memory");
}

static int compare_lines(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

/* The order of a map's entries means nothing. NULL ends the list. */
static tw_status sort_lines(tw_pool *pool, const char *text, char ***lines) {
  size_t count = 0;
  for (const char *at = text; *at; at++) count += *at == '\n';
  TW_NEW(pool, *lines, (int64_t)count + 1);
  char *rest = tw_pool_printf(pool, "%s", text);
  if (!rest) return TW_NO_MEMORY;
  for (size_t i = 0; i < count; i++) (*lines)[i] = strsep(&rest, "\n");
  qsort(*lines, count, sizeof **lines, compare_lines);
  return TW_OK;
}

static bool have_one_key(const char *a, const char *b) {
  const char *end = a && b ? strstr(a, separator) : NULL;
  return end && strncmp(a, b, (size_t)(end - a) + strlen(separator)) == 0;
}

static tw_status compare(tw_pool *pool, const tw_case *problem, const char *identity) {
  char **then, **now;
  TW_TRY(sort_lines(pool, identity, &then));
  TW_TRY(sort_lines(pool, problem->identity, &now));
  while (*then && *now && strcmp(*then, *now) == 0) then++, now++;
  if (!*then && !*now) return TW_OK;
  if (have_one_key(*then, *now))
    return TW_FAIL(pool->context, TW_BAD_INPUT, "it has %.200s, where %s has %.200s", *then, problem->path, *now);
  if (!*now || (*then && strcmp(*then, *now) < 0))
    return TW_FAIL(pool->context, TW_BAD_INPUT, "it has %.200s, which %s lacks", *then, problem->path);
  return TW_FAIL(pool->context, TW_BAD_INPUT, "it lacks %.200s, which %s has", *now, problem->path);
}

tw_status tw_check_identity(tw_context *context, const tw_case *problem, const char *identity) {
  tw_pool pool = {.context = context};
  const tw_status status = compare(&pool, problem, identity);
  tw_pool_free(&pool);
  return status;
}
