/* The one file that calls HDF5. From its format 1.8 on, HDF5 has checksums of its own over names, shapes and
 * attributes. Its filter for data would pass a stretch of zeros, which is what a crash leaves, so data has a CRC. */
#include "output/archive.h"

#include "base/comm.h"

#include <errno.h>
#include <hdf5.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { PIECE_BYTES = 1 << 20, CAUSE_BYTES = 200 };
static const char checksum_name[] = "crc32";

struct tw_hdf5 {
  hid_t file;
  H5E_auto2_t callers_handler;
  void *callers_data;
  char cause[CAUSE_BYTES]; /* of the first failure, in HDF5's words */
};

static herr_t note_innermost(unsigned depth, const H5E_error2_t *error, void *cause) {
  if (depth == 0) snprintf(cause, CAUSE_BYTES, "%s", error->desc);
  return 0;
}

/* HDF5 calls this in place of printing. The calls that tidy up afterwards would clear its stack of errors. */
static herr_t note_failure(hid_t stack, void *user) {
  tw_archive *archive = user;
  if (archive->hdf5->cause[0]) return 0;
  if (!archive->reading && !archive->file.error) archive->file.error = errno ? errno : EIO;
  return H5Ewalk2(stack, H5E_WALK_UPWARD, note_innermost, archive->hdf5->cause);
}

static tw_status damaged(const tw_archive *archive, const char *cause) {
  return TW_FAIL(archive->pool.context, TW_BAD_INPUT, "it is damaged, or is no checkpoint (%s)", cause);
}

/* A call that is given the result of a failed one fails too, so a run of calls needs one check, at its end. */
static tw_status hdf5_status(const tw_archive *archive) {
  if (!archive->reading) return tw_file_status(&archive->file);
  return archive->hdf5->cause[0] ? damaged(archive, archive->hdf5->cause) : TW_OK;
}

static tw_status open_file(tw_archive *archive, const char *path) {
  struct tw_hdf5 *hdf5;
  TW_NEW(&archive->pool, hdf5, 1);
  archive->hdf5 = hdf5;
  H5dont_atexit(); /* HDF5 1.10 crashes in its exit handler once it has failed to write or read a file */
  H5Eget_auto2(H5E_DEFAULT, &hdf5->callers_handler, &hdf5->callers_data);
  H5Eset_auto2(H5E_DEFAULT, note_failure, archive);
  const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_libver_bounds(options, H5F_LIBVER_V18, H5F_LIBVER_V18);
  H5Pset_fclose_degree(options, H5F_CLOSE_STRONG);
#if H5_VERSION_GE(1, 10, 7)
  H5Pset_file_locking(options, false, true); /* many clusters' file systems have none */
#endif
  errno = 0;
  hdf5->file =
      archive->reading ? H5Fopen(path, H5F_ACC_RDONLY, options) : H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, options);
  H5Pclose(options);
  return hdf5_status(archive);
}

static void close_file(struct tw_hdf5 *hdf5) {
  if (hdf5->file > 0) H5Fclose(hdf5->file);
  hdf5->file = 0;
}

tw_status tw_archive_create(tw_context *context, const char *folder, const char *name, tw_archive *archive) {
  *archive = (tw_archive){.pool = {.context = context}, .group = ""};
  if (tw_rank(context) != 0) return TW_OK;
  TW_TRY(tw_file_open(context, folder, name, &archive->file));
  return open_file(archive, archive->file.partial_path);
}

tw_status tw_archive_open(tw_context *context, const char *path, tw_archive *archive) {
  *archive = (tw_archive){.pool = {.context = context}, .reading = true, .group = ""};
  if (tw_rank(context) != 0) return TW_OK;
  if (access(path, R_OK) != 0) return TW_FAIL(context, TW_BAD_INPUT, "it cannot be read (%s)", strerror(errno));
  return open_file(archive, path);
}

tw_status tw_archive_commit(tw_archive *archive) {
  if (!archive->hdf5) return TW_OK;
  close_file(archive->hdf5);
  return tw_file_commit_to_disk(&archive->file);
}

void tw_archive_close(tw_archive *archive) {
  if (archive->hdf5) {
    close_file(archive->hdf5);
    H5Eset_auto2(H5E_DEFAULT, archive->hdf5->callers_handler, archive->hdf5->callers_data);
  }
  tw_file_discard(&archive->file);
  tw_pool_free(&archive->pool);
  archive->hdf5 = NULL;
}

static hid_t hdf5_type(tw_item_type type) {
  const hid_t types[] = {[TW_BYTES] = H5T_NATIVE_UINT8,
                         [TW_INTEGERS] = H5T_NATIVE_INT64,
                         [TW_SINGLES] = H5T_NATIVE_FLOAT,
                         [TW_DOUBLES] = H5T_NATIVE_DOUBLE};
  return types[type];
}

size_t tw_array_row_bytes(const tw_array *array) {
  size_t bytes = array->type == TW_BYTES ? 1 : array->type == TW_SINGLES ? sizeof(float) : sizeof(double);
  for (int axis = 1; axis < array->axes; axis++) bytes *= (size_t)array->shape[axis];
  return bytes;
}

static void shape_of_rows(const tw_array *array, int64_t rows, hsize_t shape[3]) {
  for (int axis = 0; axis < 3; axis++) shape[axis] = (hsize_t)(axis ? array->shape[axis] : rows);
}

static tw_status create_dataset(tw_array *array) {
  hsize_t shape[3];
  shape_of_rows(array, array->shape[0], shape);
  const hid_t space = H5Screate_simple(array->axes, shape, NULL), link = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(link, true);
  H5Pset_char_encoding(link, H5T_CSET_UTF8);
  array->dataset = H5Dcreate2(array->archive->hdf5->file, array->name, hdf5_type(array->type), space, link, H5P_DEFAULT,
                              H5P_DEFAULT);
  H5Pclose(link);
  H5Sclose(space);
  return hdf5_status(array->archive);
}

static tw_status refuse_array(const tw_array *array, const char *fault) {
  const char *cause = tw_pool_printf(&array->archive->pool, "/%s %s", array->name, fault);
  return cause ? damaged(array->archive, cause) : TW_NO_MEMORY;
}

static tw_status open_dataset(tw_array *array) {
  array->dataset = H5Dopen2(array->archive->hdf5->file, array->name, H5P_DEFAULT);
  const hid_t space = H5Dget_space(array->dataset), type = H5Dget_type(array->dataset);
  hsize_t shape[H5S_MAX_RANK] = {0};
  bool fits =
      H5Sget_simple_extent_dims(space, shape, NULL) == array->axes && H5Tequal(type, hdf5_type(array->type)) > 0;
  H5Tclose(type);
  H5Sclose(space);
  TW_TRY(hdf5_status(array->archive));
  if (array->shape[0] == TW_ANY_LENGTH && shape[0] < INT64_MAX) array->shape[0] = (int64_t)shape[0];
  for (int axis = 0; axis < array->axes; axis++) fits = fits && shape[axis] == (hsize_t)array->shape[axis];
  return fits && array->shape[0] >= 0 ? TW_OK : refuse_array(array, "has the wrong shape or type");
}

tw_status tw_array_begin(tw_archive *archive, tw_array *array) {
  array->archive = archive;
  array->name = tw_pool_printf(&archive->pool, "%s%s", archive->group, array->name);
  if (!array->name) return TW_NO_MEMORY;
  if (archive->hdf5) TW_TRY(archive->reading ? open_dataset(array) : create_dataset(array));
  return archive->reading ? tw_broadcast(archive->pool.context, array->shape, sizeof array->shape, 0) : TW_OK;
}

static tw_status transfer(tw_array *array, int64_t rows, void *data) {
  if (!array->archive->hdf5 || rows == 0) return TW_OK;
  hsize_t shape[3];
  shape_of_rows(array, rows, shape);
  const hid_t in_memory = H5Screate_simple(array->axes, shape, NULL), in_file = H5Dget_space(array->dataset);
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, (hsize_t[3]){(hsize_t)array->rows_done}, NULL, shape, NULL);
  if (array->archive->reading)
    H5Dread(array->dataset, hdf5_type(array->type), in_memory, in_file, H5P_DEFAULT, data);
  else
    H5Dwrite(array->dataset, hdf5_type(array->type), in_memory, in_file, H5P_DEFAULT, data);
  H5Sclose(in_file);
  H5Sclose(in_memory);
  array->checksum = (uint32_t)crc32_z(array->checksum, data, (size_t)rows * tw_array_row_bytes(array));
  array->rows_done += rows;
  return hdf5_status(array->archive);
}

tw_status tw_array_write(tw_array *array, int64_t rows, const void *data) {
  return transfer(array, rows, (void *)data);
}

tw_status tw_array_read(tw_array *array, int64_t rows, void *data) {
  TW_TRY(transfer(array, rows, data));
  return tw_broadcast(array->archive->pool.context, data, (size_t)rows * tw_array_row_bytes(array), 0);
}

static void write_checksum(const tw_array *array) {
  const hid_t space = H5Screate(H5S_SCALAR);
  const hid_t attribute = H5Acreate2(array->dataset, checksum_name, H5T_NATIVE_UINT32, space, H5P_DEFAULT, H5P_DEFAULT);
  H5Awrite(attribute, H5T_NATIVE_UINT32, &array->checksum);
  H5Aclose(attribute);
  H5Sclose(space);
}

static bool has_its_checksum(const tw_array *array) {
  uint32_t stored = 0;
  const hid_t attribute = H5Aopen(array->dataset, checksum_name, H5P_DEFAULT), space = H5Aget_space(attribute);
  const bool found = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, H5T_NATIVE_UINT32, &stored) >= 0;
  H5Sclose(space);
  H5Aclose(attribute);
  return found && stored == array->checksum;
}

tw_status tw_array_end(tw_array *array) {
  const tw_archive *archive = array->archive;
  if (archive->hdf5) {
    if (!archive->reading) write_checksum(array);
    const bool intact = !archive->reading || has_its_checksum(array);
    H5Dclose(array->dataset);
    TW_TRY(hdf5_status(archive));
    if (!intact) return refuse_array(array, "fails its checksum");
  }
  return archive->reading ? tw_agree(archive->pool.context, TW_OK) : TW_OK;
}

static tw_status transfer_whole(tw_array *array, void *data) {
  TW_TRY(array->archive->reading ? tw_array_read(array, array->shape[0], data)
                                 : tw_array_write(array, array->shape[0], data));
  return tw_array_end(array);
}

tw_status tw_archive_numbers(tw_archive *archive, const char *name, tw_item_type type, int64_t count, void *values) {
  tw_array array = {name, type, 1, .shape = {count}};
  TW_TRY(tw_array_begin(archive, &array));
  return transfer_whole(&array, values);
}

tw_status tw_archive_text(tw_archive *archive, const char *name, const char **text) {
  tw_array array = {name, TW_BYTES, 1, .shape = {archive->reading ? TW_ANY_LENGTH : (int64_t)strlen(*text)}};
  TW_TRY(tw_array_begin(archive, &array));
  if (archive->reading) TW_NEW(&archive->pool, *text, array.shape[0] + 1);
  return transfer_whole(&array, (char *)*text);
}

tw_status tw_archive_file(tw_archive *archive, const char *name, tw_file *file) {
  tw_array array = {name, TW_BYTES, 1, .shape = {archive->reading ? TW_ANY_LENGTH : tw_file_position(file)}};
  TW_TRY(tw_file_status(file));
  TW_TRY(tw_array_begin(archive, &array));
  char *piece;
  TW_NEW(&archive->pool, piece, PIECE_BYTES);
  while (archive->hdf5 && array.rows_done < array.shape[0]) {
    const int64_t left = array.shape[0] - array.rows_done, bytes = left < PIECE_BYTES ? left : PIECE_BYTES;
    if (!archive->reading) tw_file_read_back(file, array.rows_done, piece, (size_t)bytes);
    TW_TRY(transfer(&array, bytes, piece));
    if (archive->reading) tw_file_write(file, piece, (size_t)bytes);
    TW_TRY(tw_file_status(file));
  }
  tw_pool_release(&archive->pool, piece);
  return tw_array_end(&array);
}
