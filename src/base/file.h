/* Writing a file so that it appears whole or not at all. */
#ifndef TW_BASE_FILE_H
#define TW_BASE_FILE_H

#include "base/context.h"

#include <limits.h>
#include <locale.h>
#include <stdio.h>

/* Follows a file's name until it is committed. */
#define TW_PARTIAL_SUFFIX ".partial"

/* All zeros is a closed file, on which every call does nothing and succeeds. The first failure sticks, so a run of
 * writes needs one check, at its end. */
typedef struct {
  tw_context *context;
  FILE *stream;
  locale_t numbers;
  int error; /* an errno */
  char path[PATH_MAX], partial_path[PATH_MAX];
} tw_file;

/* An open file must be committed or discarded. */
tw_status tw_file_open(tw_context *context, const char *folder, const char *name, tw_file *file);
void tw_file_write(tw_file *file, const void *data, size_t bytes);
/* Formats in the C locale, whatever the caller's is. */
void tw_file_printf(tw_file *file, const char *format, ...) TW_PRINTF(2);
/* Writes any text so that it stays text in XML or HTML, in an element or a quoted attribute. */
void tw_file_write_escaped(tw_file *file, const char *text);
int64_t tw_file_position(tw_file *file);
void tw_file_seek(tw_file *file, int64_t position);
/* Reads bytes that were written earlier, and keeps the position. */
void tw_file_read_back(tw_file *file, int64_t position, void *data, size_t bytes);
/* TW_IO, with the file's name and the cause, if anything has failed so far. */
tw_status tw_file_status(const tw_file *file);

/* Closes the file and gives it its name, or removes it if anything failed. */
tw_status tw_file_commit(tw_file *file);
/* The same, so that the file also survives a power cut. That covers what others have written to `partial_path`. */
tw_status tw_file_commit_to_disk(tw_file *file);
/* Closes and removes the file. */
void tw_file_discard(tw_file *file);

/* Makes a folder and its parents, unless their names exist. A failure gives false, and sets errno. */
bool tw_make_folder(const char *path);

/* Waits until a file that was committed earlier is on the disk, unless it has been removed since. */
tw_status tw_file_sync(tw_context *context, const char *folder, const char *name);

#endif
