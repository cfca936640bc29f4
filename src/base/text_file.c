#include "base/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

/* Stops once the limit is passed. The file may be a pipe, so its size is not known beforehand. */
static tw_status read_bytes(tw_pool *pool, FILE *file, size_t most_bytes, tw_text *text) {
  enum { CHUNK_BYTES = 1 << 16 };
  int64_t capacity = 0;
  do {
    TW_RESERVE(pool, text->bytes, capacity, (int64_t)text->length + CHUNK_BYTES + 1);
    text->length += fread(text->bytes + text->length, 1, CHUNK_BYTES, file);
  } while (!feof(file) && !ferror(file) && text->length <= most_bytes);
  text->bytes[text->length] = '\0';
  return TW_OK;
}

tw_status tw_read_file(tw_pool *pool, const char *path, const char *noun, size_t most_bytes, tw_text *text) {
  *text = (tw_text){0};
  FILE *file = fopen(path, "rbe");
  tw_status status = file ? read_bytes(pool, file, most_bytes, text) : TW_OK;
  if (!file || ferror(file))
    status = TW_FAIL(pool->context, TW_BAD_INPUT, "%s: cannot read the %s (%s); check the path", path, noun,
                     strerror(errno));
  if (file) fclose(file);
  if (status != TW_OK || text->length <= most_bytes) return status;
  return TW_FAIL(pool->context, TW_BAD_INPUT, "%s: the %s is larger than %zu MiB; check that this is the %s file", path,
                 noun, most_bytes >> 20, noun);
}

static bool starts_with(tw_text text, const char *mark) { return strncmp(text.bytes, mark, strlen(mark)) == 0; }

/* `utf8` comes with its room as its length. */
static bool convert_utf16(tw_text text, tw_text *utf8) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if ((intptr_t)converter == -1) return false;
  char *end = utf8->bytes;
  const bool converted = iconv(converter, &text.bytes, &text.length, &end, &utf8->length) != (size_t)-1;
  iconv_close(converter);
  utf8->length = (size_t)(end - utf8->bytes);
  return converted;
}

tw_status tw_tidy_text(tw_pool *pool, const char *path, tw_text text, tw_text *tidy) {
  *tidy = (tw_text){.length = 2 * text.length};
  TW_NEW(pool, tidy->bytes, (int64_t)tidy->length + 2);
  if ((starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff")) && convert_utf16(text, tidy)) text = *tidy;
  if (memchr(text.bytes, '\0', text.length))
    return TW_FAIL(pool->context, TW_BAD_INPUT, "%s: this is not plain text; save it as text in UTF-8", path);
  char *end = tidy->bytes;
  for (size_t i = starts_with(text, "\ufeff") ? strlen("\ufeff") : 0; i < text.length; i++) {
    if (text.bytes[i] != '\r')
      *end++ = text.bytes[i];
    else if (text.bytes[i + 1] != '\n')
      *end++ = '\n';
  }
  if (end > tidy->bytes && end[-1] != '\n') *end++ = '\n';
  *end = '\0';
  tidy->length = (size_t)(end - tidy->bytes);
  return TW_OK;
}
