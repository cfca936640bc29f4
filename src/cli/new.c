/* tetwave new */
#include "command.h"
#include "examples.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  const example_file *first, *end;
} example;

static example example_at(const example_file *first) {
  const example_file *end = first;
  while (end->example && strcmp(end->example, first->example) == 0) end++;
  return (example){first, end};
}

/* The last case, or failing that the last file. */
static const example_file *main_file(example chosen) {
  for (const example_file *file = chosen.end; file-- > chosen.first;)
    if (case_extension_length(file->name)) return file;
  return chosen.end - 1;
}

/* A file starts with a comment, whose first sentence says what it shows. */
static void list_examples(void) {
  for (example each = example_at(example_files); each.first->example; each = example_at(each.end)) {
    const char *text = main_file(each)->text;
    text += strspn(text, "#/*\" ");
    int length = (int)strcspn(text, "\"\n");
    const char *stop = memmem(text, (size_t)length, ". ", 2);
    if (stop) length = (int)(stop + 1 - text);
    printf("%-18s %.*s\n", each.first->example, length, text);
  }
  puts("\n\"tetwave new EXAMPLE DIR\" copies one of these.");
}

static tw_status find_example(invocation *call, example *chosen) {
  int count = 0, index;
  for (example each = example_at(example_files); each.first->example; each = example_at(each.end)) count++;
  const char **names = (const char **)calloc((size_t)count + 1, sizeof *names);
  if (!names) return FAIL(call, TW_NO_MEMORY, "out of memory");
  *chosen = example_at(example_files);
  example each = *chosen;
  for (int i = 0; i < count; i++, each = example_at(each.end)) names[i] = each.first->example;
  const tw_status status = tw_choose(call->context, "example", call->path, names, count, &index);
  free((void *)names);
  while (status == TW_OK && index-- > 0) *chosen = example_at(chosen->end);
  return status;
}

/* It has room for a folder that could be made, and any name. */
typedef struct {
  char text[PATH_MAX + NAME_MAX + 2];
} file_path;

static file_path path_of(const char *folder, const char *name) {
  file_path path;
  snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
  return path;
}

static tw_status make_folder(invocation *call, const char *folder) {
  file_path path = path_of(folder, "");
  for (char *slash = path.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    if (mkdir(path.text, 0777) != 0 && errno != EEXIST)
      return FAIL(call, TW_IO, "cannot make the folder %s: %s", folder, strerror(errno));
  }
  struct stat about;
  if (stat(folder, &about) == 0 && S_ISDIR(about.st_mode)) return TW_OK;
  return FAIL(call, TW_BAD_INPUT, "%s is not a folder; choose another name", folder);
}

/* Returns an errno. A file that could not be finished is removed. */
static int write_new_file(const char *path, const example_file *file) {
  FILE *stream = fopen(path, "wx");
  if (!stream) return errno;
  const bool written = fwrite(file->text, 1, file->bytes, stream) == file->bytes;
  if (fclose(stream) == 0 && written) return 0;
  const int error = errno;
  unlink(path);
  return error;
}

/* Copies all of the files, or none. */
static tw_status copy_files(invocation *call, example chosen, const char *folder) {
  for (const example_file *file = chosen.first; file < chosen.end; file++) {
    const int error = write_new_file(path_of(folder, file->name).text, file);
    if (!error) continue;
    for (const example_file *done = chosen.first; done < file; done++) unlink(path_of(folder, done->name).text);
    if (error == EEXIST)
      return FAIL(call, TW_BAD_INPUT, "%s/%s exists, so nothing was copied; choose another folder", folder, file->name);
    return FAIL(call, TW_IO, "cannot write %s/%s: %s", folder, file->name, strerror(error));
  }
  return TW_OK;
}

static tw_status copy_example(invocation *call) {
  if (!call->path) {
    list_examples();
    return TW_OK;
  }
  example chosen;
  TRY(find_example(call, &chosen));
  const char *folder = call->folder ? call->folder : chosen.first->example;
  TRY(make_folder(call, folder));
  TRY(copy_files(call, chosen, folder));
  for (const example_file *file = chosen.first; file < chosen.end; file++) puts(path_of(folder, file->name).text);
  return TW_OK;
}

const command new_command = {
    .name = "new",
    .operand = "[EXAMPLE [DIR]]",
    .purpose = "copy an example to start from, or list them",
    .details = "Copies the example's files into DIR, which is made if need be and defaults to the\n"
               "example's name. No file is overwritten. Each file's first lines say how to run it.\n"
               "Without EXAMPLE, lists the examples.",
    .options = {HELP_OPTION},
    .operand_then_folder = true,
    .execute = copy_example,
};
