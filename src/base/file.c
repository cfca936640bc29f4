#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void check(tw_file *file, bool succeeded) {
  if (!succeeded && !file->error) file->error = errno;
}

static bool is_sound(const tw_file *file) { return file->stream && !file->error; }

tw_status tw_file_status(const tw_file *file) {
  if (!file->error) return TW_OK;
  return TW_FAIL(file->context, TW_IO, "cannot write %s: %s", file->path, strerror(file->error));
}

static tw_status name_file(tw_context *context, const char *folder, const char *name, tw_file *file) {
  *file = (tw_file){.context = context};
  if (snprintf(file->path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX ||
      snprintf(file->partial_path, PATH_MAX, "%s/%s" TW_PARTIAL_SUFFIX, folder, name) >= PATH_MAX)
    file->error = ENAMETOOLONG;
  return tw_file_status(file);
}

tw_status tw_file_open(tw_context *context, const char *folder, const char *name, tw_file *file) {
  TW_TRY(name_file(context, folder, name, file));
  file->stream = fopen(file->partial_path, "w+be");
  if (file->stream) file->numbers = newlocale(LC_ALL_MASK, "C", NULL);
  check(file, file->numbers != NULL);
  if (file->error) tw_file_discard(file);
  return tw_file_status(file);
}

void tw_file_write(tw_file *file, const void *data, size_t bytes) {
  if (is_sound(file)) check(file, fwrite(data, 1, bytes, file->stream) == bytes);
}

void tw_file_printf(tw_file *file, const char *format, ...) {
  if (!is_sound(file)) return;
  locale_t callers = uselocale(file->numbers);
  va_list arguments;
  va_start(arguments, format);
  check(file, vfprintf(file->stream, format, arguments) >= 0);
  va_end(arguments);
  uselocale(callers);
}

void tw_file_write_escaped(tw_file *file, const char *text) {
  while (*text) {
    const size_t plain = strcspn(text, "<>&\"'");
    tw_file_write(file, text, plain);
    text += plain;
    if (*text) tw_file_printf(file, "&#%d;", *text++);
  }
}

int64_t tw_file_position(tw_file *file) {
  if (!is_sound(file)) return 0;
  const int64_t position = ftello(file->stream);
  check(file, position >= 0);
  return position;
}

void tw_file_seek(tw_file *file, int64_t position) {
  if (is_sound(file)) check(file, fseeko(file->stream, position, SEEK_SET) == 0);
}

void tw_file_read_back(tw_file *file, int64_t position, void *data, size_t bytes) {
  const int64_t end = tw_file_position(file);
  tw_file_seek(file, position);
  errno = EIO; /* if another program has cut the file short */
  if (is_sound(file)) check(file, fread(data, 1, bytes, file->stream) == bytes);
  tw_file_seek(file, end);
}

static void close_stream(tw_file *file) {
  check(file, fclose(file->stream) == 0);
  file->stream = NULL;
  if (file->numbers) freelocale(file->numbers);
}

tw_status tw_file_commit(tw_file *file) {
  if (!file->stream) return TW_OK;
  close_stream(file);
  if (!file->error) check(file, rename(file->partial_path, file->path) == 0);
  if (file->error) unlink(file->partial_path);
  return tw_file_status(file);
}

bool tw_make_folder(const char *path) {
  char ancestor[PATH_MAX + 1]; /* mkdir refuses one that was cut to this length */
  for (size_t length = 1; length <= strlen(path); length++) {
    if (path[length] != '/' && path[length] != '\0') continue;
    snprintf(ancestor, sizeof ancestor, "%.*s", (int)length, path);
    if (mkdir(ancestor, 0777) != 0 && errno != EEXIST) return false;
  }
  return true;
}

/* Some file systems cannot sync, and say EINVAL. */
static void sync_path(tw_file *file, const char *path) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  check(file, descriptor >= 0 ? fsync(descriptor) == 0 || errno == EINVAL : errno == ENOENT);
  if (descriptor >= 0) close(descriptor);
}

tw_status tw_file_commit_to_disk(tw_file *file) {
  if (!file->stream) return TW_OK;
  check(file, fflush(file->stream) == 0);
  if (!file->error) sync_path(file, file->partial_path);
  TW_TRY(tw_file_commit(file));
  sync_path(file, dirname(file->partial_path));
  return tw_file_status(file);
}

tw_status tw_file_sync(tw_context *context, const char *folder, const char *name) {
  tw_file file;
  TW_TRY(name_file(context, folder, name, &file));
  sync_path(&file, file.path);
  return tw_file_status(&file);
}

void tw_file_discard(tw_file *file) {
  if (!file->stream) return;
  close_stream(file);
  unlink(file->partial_path);
}
