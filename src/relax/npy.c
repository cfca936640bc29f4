#include "relax/npy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_BYTES = sizeof MAGIC - 1, LENGTH_AT = MAGIC_BYTES + 2, LONGEST_HEADER = 10000 /* as NumPy's reader */ };

static const char host_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

static tw_status map_descriptor(tw_context *context, int descriptor, tw_npy *npy) {
  const char *path = npy->view.name;
  struct stat about;
  if (descriptor < 0 || fstat(descriptor, &about) != 0)
    return TW_FAIL(context, TW_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
  if (!S_ISREG(about.st_mode)) return TW_FAIL(context, TW_BAD_INPUT, "%s is not a regular file", path);
  if (about.st_size == 0) return TW_FAIL(context, TW_BAD_INPUT, "%s is empty; save the grid with numpy.save", path);
  void *mapping = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (mapping == MAP_FAILED)
    return TW_FAIL(context, errno == ENOMEM ? TW_NO_MEMORY : TW_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
  npy->mapping = mapping;
  npy->bytes = (size_t)about.st_size;
  return TW_OK;
}

static tw_status refuse_truncated(tw_context *context, const tw_npy *npy, double needed) {
  return TW_FAIL(context, TW_BAD_INPUT, "%s is truncated: it has %zu bytes and needs %.0f; save or copy it again",
                 npy->view.name, npy->bytes, needed);
}

static tw_status refuse_header(tw_context *context, const tw_view *view, const char *key) {
  return TW_FAIL(context, TW_BAD_INPUT, "%s: its header has no valid '%s'; save the grid with numpy.save", view->name,
                 key);
}

/* Copies the header's text, and points the view at what follows it. */
static tw_status find_header(tw_context *context, tw_npy *npy, char header[LONGEST_HEADER + 1]) {
  const unsigned char *bytes = npy->mapping;
  const char *path = npy->view.name;
  if (npy->bytes >= 2 && memcmp(bytes, "PK", 2) == 0)
    return TW_FAIL(context, TW_BAD_INPUT, "%s is a .npz archive; save the one array with numpy.save", path);
  if (memcmp(bytes, MAGIC, (size_t)tw_least((int64_t)npy->bytes, MAGIC_BYTES)) != 0)
    return TW_FAIL(context, TW_BAD_INPUT, "%s is not a .npy file; save the grid with numpy.save", path);
  if (npy->bytes < LENGTH_AT + 4) return refuse_truncated(context, npy, LENGTH_AT + 4);
  const int version = bytes[MAGIC_BYTES];
  if (version < 1 || version > 3)
    return TW_FAIL(context, TW_BAD_INPUT, "%s is of .npy version %d; versions 1 to 3 are read", path, version);
  const size_t start = LENGTH_AT + (version == 1 ? 2 : 4);
  size_t length = 0;
  for (size_t at = start; at > LENGTH_AT; at--) length = length << 8 | bytes[at - 1];
  if (npy->bytes < start + length) return refuse_truncated(context, npy, (double)(start + length));
  if (length > LONGEST_HEADER)
    return TW_FAIL(context, TW_BAD_INPUT, "%s: a header of %zu bytes is too long for a grid", path, length);
  memcpy(header, bytes + start, length);
  header[length] = '\0';
  npy->view.cells = (const char *)bytes + start + length;
  return TW_OK;
}

static const char *after_blanks(const char *text) { return text + strspn(text, " \t\r\n"); }

static bool is_quote(char letter) { return letter == '\'' || letter == '"'; }

/* The header is a Python dictionary. Gives the text from a key's value on, or none. */
static const char *value_of(const char *header, const char *key) {
  const char *found = strstr(header, key);
  if (!found || !is_quote(found[strlen(key)])) return "";
  const char *colon = after_blanks(found + strlen(key) + 1);
  return *colon == ':' ? after_blanks(colon + 1) : "";
}

static tw_status read_type(tw_context *context, const char *header, tw_view *view) {
  const char *value = value_of(header, "descr");
  if (*value != '[' && !is_quote(*value)) return refuse_header(context, view, "descr");
  const char *code = value + 1 + (value[1] && strchr("<>=|", value[1]));
  if (is_quote(*value) && code[0] == 'f' && (code[1] == '4' || code[1] == '8') && code[2] == *value) {
    view->real_bytes = code[1] - '0';
    view->swapped = (value[1] == '<' || value[1] == '>') && value[1] != host_order;
    return TW_OK;
  }
  static const char *const kinds[128] = {
      ['b'] = "bool", ['i'] = "int", ['u'] = "uint", ['f'] = "float", ['c'] = "complex"};
  const char *kind = is_quote(*value) ? kinds[code[0] & 127] : NULL;
  char type[32];
  const long bytes = kind ? tw_least(tw_greatest(strtol(code + 1, NULL, 10), 0), 64) : 0;
  snprintf(type, sizeof type, "%s%.0ld", kind ? kind : "values that are not numbers", code[0] == 'b' ? 0 : 8 * bytes);
  return TW_FAIL(context, TW_BAD_INPUT, "%s holds %s, not float32 or float64; convert the grid with astype", view->name,
                 type);
}

static tw_status read_shape(tw_context *context, const char *header, tw_view *view) {
  const char *at = value_of(header, "shape");
  if (*at != '(') return refuse_header(context, view, "shape");
  int dimensions = 0;
  for (at = after_blanks(at + 1); *at != ')'; dimensions++) {
    if (*at < '0' || *at > '9') return refuse_header(context, view, "shape");
    char *end;
    *(dimensions ? &view->columns : &view->rows) = strtoll(at, &end, 10);
    at = after_blanks(end + (*end == 'L')); /* Python 2's mark of a long integer */
    if (*at == ',') at = after_blanks(at + 1);
  }
  if (dimensions == 2) return TW_OK;
  return TW_FAIL(context, TW_BAD_INPUT, "%s has %d dimension%s; a grid has 2", view->name, dimensions,
                 dimensions == 1 ? "" : "s");
}

tw_status tw_npy_open(tw_context *context, const char *path, tw_npy *npy) {
  *npy = (tw_npy){.view.name = path};
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  const tw_status mapped = map_descriptor(context, descriptor, npy);
  if (descriptor >= 0) close(descriptor);
  TW_TRY(mapped);

  tw_view *view = &npy->view;
  char header[LONGEST_HEADER + 1];
  TW_TRY(find_header(context, npy, header));
  TW_TRY(read_type(context, header, view));
  TW_TRY(read_shape(context, header, view));
  const char *order = value_of(header, "fortran_order");
  const bool by_columns = strncmp(order, "True", strlen("True")) == 0;
  if (!by_columns && strncmp(order, "False", strlen("False")) != 0)
    return refuse_header(context, view, "fortran_order");

  const double needed = (double)(view->cells - (const char *)npy->mapping) +
                        (double)view->rows * (double)view->columns * view->real_bytes;
  if ((double)npy->bytes < needed) return refuse_truncated(context, npy, needed);
  if ((double)npy->bytes > needed)
    tw_warn(context, "%s goes on for %.0f bytes after its array, and they are ignored", path,
            (double)npy->bytes - needed);
  if (view->rows == 0 || view->columns == 0) return TW_OK;
  view->row_stride = (by_columns ? 1 : view->columns) * view->real_bytes;
  view->column_stride = (by_columns ? view->rows : 1) * view->real_bytes;
  return TW_OK;
}

void tw_npy_close(tw_npy *npy) {
  if (npy->mapping) munmap(npy->mapping, npy->bytes);
  npy->mapping = NULL;
}

void tw_npy_write_header(tw_file *file, const tw_view *view) {
  enum { DATA_AT = 128, LENGTH = DATA_AT - LENGTH_AT - 2 };
  char header[LENGTH];
  snprintf(header, sizeof header, "{'descr': '%cf%d', 'fortran_order': False, 'shape': (%lld, %lld), }", host_order,
           view->real_bytes == 4 ? 4 : 8, (long long)view->rows, (long long)view->columns);
  tw_file_printf(file, MAGIC "%c%c%c%c%-*s\n", 1, 0, LENGTH, 0, LENGTH - 1, header);
}
