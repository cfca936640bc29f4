#include "base/file.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

static void check(tw_file *file, bool succeeded) {
  if (!succeeded && !file->error) file->error = errno;
}

tw_status tw_file_status(const tw_file *file) {
  if (!file->error) return TW_OK;
  return TW_FAIL(file->context, TW_IO, "cannot write %s: %s", file->path, strerror(file->error));
}

tw_status tw_file_open(tw_context *context, const char *folder, const char *name, tw_file *file) {
  *file = (tw_file){.context = context};
  if (snprintf(file->path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX ||
      snprintf(file->partial_path, PATH_MAX, "%s/%s" TW_PARTIAL_SUFFIX, folder, name) >= PATH_MAX) {
    file->error = ENAMETOOLONG;
    return tw_file_status(file);
  }
  file->stream = fopen(file->partial_path, "wbe");
  if (file->stream) file->numbers = newlocale(LC_ALL_MASK, "C", NULL);
  check(file, file->numbers != NULL);
  if (file->error) tw_file_discard(file);
  return tw_file_status(file);
}

void tw_file_write(tw_file *file, const void *data, size_t bytes) {
  if (!file->error) check(file, fwrite(data, 1, bytes, file->stream) == bytes);
}

void tw_file_printf(tw_file *file, const char *format, ...) {
  if (file->error) return;
  locale_t callers = uselocale(file->numbers);
  va_list arguments;
  va_start(arguments, format);
  check(file, vfprintf(file->stream, format, arguments) >= 0);
  va_end(arguments);
  uselocale(callers);
}

int64_t tw_file_position(tw_file *file) {
  const int64_t position = ftello(file->stream);
  check(file, position >= 0);
  return position;
}

void tw_file_seek(tw_file *file, int64_t position) { check(file, fseeko(file->stream, position, SEEK_SET) == 0); }

static void close_stream(tw_file *file) {
  check(file, fclose(file->stream) == 0);
  file->stream = NULL;
  if (file->numbers) freelocale(file->numbers);
}

tw_status tw_file_commit(tw_file *file) {
  close_stream(file);
  if (!file->error) check(file, rename(file->partial_path, file->path) == 0);
  if (file->error) unlink(file->partial_path);
  return tw_file_status(file);
}

void tw_file_discard(tw_file *file) {
  if (!file->stream) return;
  close_stream(file);
  unlink(file->partial_path);
}
