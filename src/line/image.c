#include "line/image.h"

#include <errno.h>
#include <stb/stb_image.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PIXELS = 1 << 28, RGBA = 4, OPAQUE = 255 };

tw_status tw_image_check_size(tw_context *context, const char *name, int64_t width, int64_t height) {
  if (width >= 1 && height >= 1 && width <= MOST_PIXELS / height) return TW_OK;
  return TW_FAIL(context, TW_BAD_INPUT, "%s is %lld x %lld pixels; an image has from 1 to %d in all", name,
                 (long long)width, (long long)height, MOST_PIXELS);
}

/* stb_image takes zeros for what a BMP lacks, so a read that gets nothing is noted. */
typedef struct {
  FILE *stream;
  bool truncated;
} source;

static int read_bytes(void *user, char *bytes, int count) {
  source *from = user;
  const int got = (int)fread(bytes, 1, (size_t)count, from->stream);
  if (got == 0 && count > 0) from->truncated = true;
  return got;
}

static void skip_bytes(void *user, int count) { fseek(((source *)user)->stream, count, SEEK_CUR); }

static int is_at_end(void *user) { return feof(((source *)user)->stream); }

static const stbi_io_callbacks reading = {read_bytes, skip_bytes, is_at_end};

static tw_status check_format(tw_context *context, const char *path, FILE *stream) {
  char start[4] = {0};
  if ((fread(start, 1, sizeof start, stream) < sizeof start && ferror(stream)) || fseek(stream, 0, SEEK_SET) != 0)
    return TW_FAIL(context, TW_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
  if (memcmp(start, "BM", 2) == 0 || memcmp(start, "\x89PNG", 4) == 0) return TW_OK;
  return TW_FAIL(context, TW_BAD_INPUT, "%s is neither BMP nor PNG; save it as one of those, which keep exact colours",
                 path);
}

static tw_status refuse_content(tw_context *context, const char *path, const source *from) {
  return TW_FAIL(context, TW_BAD_INPUT, "%s cannot be decoded: %s; save it again, as PNG or as uncompressed BMP", path,
                 from->truncated || feof(from->stream) ? "it is truncated or damaged" : stbi_failure_reason());
}

static tw_status take_pixels(tw_pool *pool, const char *path, const uint8_t *decoded, tw_image *image) {
  uint32_t *pixels;
  TW_NEW(pool, pixels, image->width * image->height);
  for (int64_t i = 0; i < image->width * image->height; i++, decoded += RGBA) {
    if (decoded[3] != OPAQUE)
      return TW_FAIL(pool->context, TW_BAD_INPUT,
                     "%s: the pixel (%lld, %lld) is transparent; flatten the image, on white for vacuum", path,
                     (long long)(i % image->width), (long long)(i / image->width));
    pixels[i] = (uint32_t)(decoded[0] << 16 | decoded[1] << 8 | decoded[2]);
  }
  image->pixels = pixels;
  return TW_OK;
}

static tw_status decode(tw_pool *pool, const char *path, FILE *stream, tw_image *image) {
  tw_context *context = pool->context;
  TW_TRY(check_format(context, path, stream));
  source from = {.stream = stream};
  int width, height, channels;
  /* The height of a BMP that is stored from the top is negative here. */
  if (stbi_info_from_callbacks(&reading, &from, &width, &height, &channels))
    TW_TRY(tw_image_check_size(context, path, width, height < 0 ? -(int64_t)height : height));
  if (fseek(stream, 0, SEEK_SET) != 0) return refuse_content(context, path, &from);
  uint8_t *decoded = stbi_load_from_callbacks(&reading, &from, &width, &height, &channels, RGBA);
  tw_status status;
  if (decoded && !from.truncated) {
    *image = (tw_image){.width = width, .height = height};
    status = take_pixels(pool, path, decoded, image);
  } else {
    status = refuse_content(context, path, &from);
  }
  stbi_image_free(decoded);
  return status;
}

tw_status tw_image_read(tw_pool *pool, const char *path, tw_image *image) {
  FILE *stream = fopen(path, "rbe");
  if (!stream) return TW_FAIL(pool->context, TW_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
  const tw_status status = decode(pool, path, stream, image);
  fclose(stream);
  return status;
}
