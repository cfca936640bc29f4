/* The file of a checkpoint: named arrays in HDF5, each with a checksum.
 *
 * The same calls write an archive and read it, so one function describes both directions. Only rank 0 touches the file.
 * In writing, it stores its own data, and the calls do nothing on other ranks. In reading they are collective, and give
 * the data to every rank. A failure to read is TW_BAD_INPUT, and its message is a clause about "it", the file. */
#ifndef TW_OUTPUT_ARCHIVE_H
#define TW_OUTPUT_ARCHIVE_H

#include "base/file.h"
#include "base/pool.h"

typedef struct {
  tw_pool pool;
  bool reading;
  const char *group; /* the start of the next arrays' names: "" or "outputs/probe/" */
  tw_file file;      /* in writing */
  struct tw_hdf5 *hdf5;
} tw_archive;

/* End either with tw_archive_close, whether it succeeds or not. */
tw_status tw_archive_create(tw_context *context, const char *folder, const char *name, tw_archive *archive);
tw_status tw_archive_open(tw_context *context, const char *path, tw_archive *archive);
/* Puts the written file on the disk, and then under its name. */
tw_status tw_archive_commit(tw_archive *archive);
/* Removes a written file that was not committed. Does nothing to an archive of all zeros. */
void tw_archive_close(tw_archive *archive);

typedef enum { TW_BYTES, TW_INTEGERS, TW_SINGLES, TW_DOUBLES } tw_item_type; /* integers have 64 bits */

tw_status tw_archive_numbers(tw_archive *archive, const char *name, tw_item_type type, int64_t count, void *values);
/* The archive owns a text that it has read. */
tw_status tw_archive_text(tw_archive *archive, const char *name, const char **text);
/* Stores all that the file holds so far, or appends that to it. For a closed file, reading only checks the data. */
tw_status tw_archive_file(tw_archive *archive, const char *name, tw_file *file);

/* An array that passes through in pieces, from its first row to its last. Set the first four members. */
enum { TW_ANY_LENGTH = -1 };
typedef struct {
  const char *name;
  tw_item_type type;
  int axes;
  int64_t shape[3]; /* reading checks it, and sets shape[0] if that is TW_ANY_LENGTH */
  tw_archive *archive;
  int64_t dataset, rows_done;
  uint32_t checksum;
} tw_array;

tw_status tw_array_begin(tw_archive *archive, tw_array *array);
tw_status tw_array_write(tw_array *array, int64_t rows, const void *data);
tw_status tw_array_read(tw_array *array, int64_t rows, void *data);
/* What was read can be trusted only once this has succeeded. */
tw_status tw_array_end(tw_array *array);
size_t tw_array_row_bytes(const tw_array *array);

#endif
