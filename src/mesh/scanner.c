#include "mesh/scanner.h"

#include "mesh/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The window always ends in a 0, which stops every loop over characters. */
enum { WINDOW_BYTES = 1 << 16, QUOTED_BYTES = 40 };

static int64_t offset(const tw_scanner *scanner) { return scanner->end_offset - (scanner->end - scanner->at); }

tw_status tw_scan_fail(tw_scanner *scanner, const char *format, ...) {
  if (scanner->status != TW_OK) return scanner->status;
  char cause[2 * TW_LINE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  tw_make_printable(cause, strlen(cause));
  if (scanner->generated)
    tw_set_error(scanner->context, "%s: in the mesh that Gmsh made of it, %s", scanner->name, cause);
  else if (scanner->binary)
    tw_set_error(scanner->context, "%s: at byte %" PRId64 ": %s", scanner->name, offset(scanner), cause);
  else
    tw_set_error(scanner->context, "%s:%" PRId64 ": %s", scanner->name, scanner->line, cause);
  scanner->failed_at = offset(scanner);
  scanner->at = scanner->end;
  return scanner->status = TW_BAD_INPUT;
}

static tw_status fail_at_end(tw_scanner *scanner) {
  return tw_scan_fail(scanner, "the file ends inside %s. It was cut short; copy or export it again", scanner->section);
}

void tw_scan_enter(tw_scanner *scanner, const char *section) {
  snprintf(scanner->section, sizeof scanner->section, "%.*s", (int)sizeof scanner->section - 1, section);
}

static void refill(tw_scanner *scanner) {
  if (scanner->status != TW_OK || scanner->end_offset >= scanner->size) return;
  const size_t kept = (size_t)(scanner->end - scanner->at);
  scanner->at = memmove(scanner->window, scanner->at, kept);
  scanner->end = scanner->at + kept;
  const ssize_t got = pread(scanner->file, scanner->end, WINDOW_BYTES - kept, scanner->end_offset);
  if (got < 0) tw_scan_fail(scanner, "cannot read the file: %s", strerror(errno));
  scanner->end += got > 0 ? got : 0;
  scanner->end_offset += got > 0 ? got : 0;
  *scanner->end = '\0';
}

/* Brings a whole word into the window, and says whether the file has anything left. */
static inline bool look_ahead(tw_scanner *scanner) {
  if (scanner->end - scanner->at < TW_LINE_BYTES) refill(scanner);
  return scanner->at < scanner->end;
}

static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
static inline bool is_break(char c) { return c == '\n' || c == '\r'; }
static inline bool ends_word(const tw_scanner *scanner, const char *at) {
  return is_blank(*at) || is_break(*at) || at == scanner->end;
}

bool tw_scan_line_has_more(tw_scanner *scanner) {
  while (look_ahead(scanner) && is_blank(*scanner->at)) {
    char *at = scanner->at;
    while (is_blank(*at)) at++;
    scanner->at = at;
  }
  return !ends_word(scanner, scanner->at);
}

static void pass_to_break(tw_scanner *scanner) {
  while (look_ahead(scanner) && !is_break(*scanner->at)) scanner->at += 1 + strcspn(scanner->at + 1, "\r\n");
}

void tw_scan_next_line(tw_scanner *scanner) {
  do {
    pass_to_break(scanner);
    if (scanner->at == scanner->end) return;
    scanner->at += 1 + (scanner->at[0] == '\r' && scanner->at[1] == '\n');
    scanner->line++;
  } while (scanner->comment && look_ahead(scanner) && *scanner->at == scanner->comment);
}

char tw_scan_peek(tw_scanner *scanner) {
  while (!tw_scan_line_has_more(scanner)) {
    if (scanner->at == scanner->end) return '\0';
    tw_scan_next_line(scanner);
  }
  return *scanner->at ? *scanner->at : '?';
}

/* Copies the next word as it is, and returns its length. */
static size_t copy_word(tw_scanner *scanner) {
  size_t length = 0;
  while (length < TW_LINE_BYTES - 1 && !ends_word(scanner, scanner->at)) scanner->text[length++] = *scanner->at++;
  scanner->text[length] = '\0';
  return length;
}

const char *tw_scan_word(tw_scanner *scanner) {
  tw_scan_peek(scanner);
  tw_make_printable(scanner->text, copy_word(scanner));
  return scanner->text;
}

char *tw_scan_line(tw_scanner *scanner) {
  size_t length = 0;
  tw_scan_line_has_more(scanner);
  while (length < TW_LINE_BYTES - 1 && scanner->at < scanner->end && !is_break(*scanner->at))
    scanner->text[length++] = *scanner->at++;
  while (length && is_blank(scanner->text[length - 1])) length--;
  scanner->text[length] = '\0';
  tw_make_printable(scanner->text, length);
  return scanner->text;
}

tw_status tw_scan_expect_end(tw_scanner *scanner, const char *word) {
  if (!strcmp(tw_scan_word(scanner), word)) return scanner->status;
  if (!look_ahead(scanner)) return fail_at_end(scanner);
  return tw_scan_fail(scanner,
                      "expected %s, found \"%.*s\", so %s holds more than its count says. Correct the count, or export "
                      "the mesh again",
                      word, QUOTED_BYTES, scanner->text, scanner->section);
}

tw_status tw_scan_skip_section(tw_scanner *scanner, const char *word) {
  for (; tw_scan_peek(scanner); tw_scan_next_line(scanner))
    if (*scanner->at == *word && !strcmp(tw_scan_word(scanner), word)) return TW_OK;
  return fail_at_end(scanner);
}

void tw_scan_begin_record(tw_scanner *scanner) {
  if (scanner->binary) return;
  tw_scan_peek(scanner);
  scanner->in_record = true;
}

tw_status tw_scan_end_record(tw_scanner *scanner) {
  scanner->in_record = false;
  if (scanner->binary || !tw_scan_line_has_more(scanner)) return scanner->status;
  return tw_scan_fail(scanner,
                      "this line of %s has \"%.*s\" after its last number; correct it, or export the mesh again",
                      scanner->section, QUOTED_BYTES, tw_scan_line(scanner));
}

void tw_scan_skip_record(tw_scanner *scanner, int64_t bytes) {
  if (!scanner->binary) {
    if (!scanner->in_record && !tw_scan_peek(scanner)) fail_at_end(scanner);
    scanner->in_record = false;
    pass_to_break(scanner);
  } else if (bytes <= scanner->end - scanner->at) {
    scanner->at += bytes;
  } else {
    scanner->end_offset = offset(scanner) + bytes;
    scanner->at = scanner->end;
    if (scanner->end_offset > scanner->size) fail_at_end(scanner);
  }
}

static inline uint64_t read_raw(tw_scanner *scanner, int bytes) {
  look_ahead(scanner);
  if (scanner->end - scanner->at < bytes) {
    fail_at_end(scanner);
    return 0;
  }
  const char *at = scanner->at;
  scanner->at += bytes;
  if (bytes == 4) {
    uint32_t narrow;
    memcpy(&narrow, at, sizeof narrow);
    return scanner->swapped ? __builtin_bswap32(narrow) : narrow;
  }
  uint64_t wide;
  memcpy(&wide, at, sizeof wide);
  return scanner->swapped ? __builtin_bswap64(wide) : wide;
}

/* Moves to a number in text, and says whether there is a word there. */
static inline bool find_number(tw_scanner *scanner, const char *what) {
  if (scanner->in_record ? tw_scan_line_has_more(scanner) : tw_scan_peek(scanner)) return true;
  if (!look_ahead(scanner)) fail_at_end(scanner);
  tw_scan_fail(scanner, "this line of %s ends before its %s; correct it, or export the mesh again", scanner->section,
               what);
  return false;
}

static void refuse_word(tw_scanner *scanner, const char *what) {
  const bool marker = *scanner->text == '$' || !strncmp(scanner->text, "END", 3);
  if (!marker && !look_ahead(scanner)) fail_at_end(scanner);
  tw_scan_fail(scanner, "expected the next %s of %s, found \"%.*s\"%s, or export the mesh again", what,
               scanner->section, QUOTED_BYTES, scanner->text,
               marker ? ", so it holds less than its count says. Correct the count" : "; correct it");
}

static inline int64_t read_text_integer(tw_scanner *scanner, const char *what) {
  if (!find_number(scanner, what)) return 0;
  char *digits = scanner->at + (*scanner->at == '-' || *scanner->at == '+'), *at = digits;
  int64_t value = 0;
  for (; *at >= '0' && *at <= '9' && value < INT64_MAX / 10; at++) value = 10 * value + (*at - '0');
  if (at == digits || !ends_word(scanner, at)) {
    tw_scan_word(scanner);
    refuse_word(scanner, what);
    return 0;
  }
  const bool negative = *scanner->at == '-';
  scanner->at = at;
  return negative ? -value : value;
}

int64_t tw_scan_integer(tw_scanner *scanner, int bytes, int64_t least, int64_t greatest, const char *what) {
  int64_t value;
  if (scanner->binary && bytes) {
    value = (int64_t)read_raw(scanner, bytes);
    if (bytes == 4 && least < 0) value = (int32_t)value;
  } else {
    value = read_text_integer(scanner, what);
  }
  if (value < least || value > greatest)
    tw_scan_fail(scanner, "%s %" PRId64 " in %s is not between %" PRId64 " and %" PRId64 "; export the mesh again",
                 what, value, scanner->section, least, greatest);
  return scanner->status == TW_OK ? value : least;
}

int64_t tw_scan_count(tw_scanner *scanner, int bytes, const char *what) {
  const int64_t count = tw_scan_integer(scanner, bytes, 0, INT64_MAX, what);
  if (count <= scanner->size) return count;
  tw_scan_fail(scanner,
               "the %s %" PRId64 " exceeds what the file can hold. It is damaged or cut short; copy or export it again",
               what, count);
  return 0;
}

double tw_scan_real(tw_scanner *scanner) {
  double value = 0;
  if (scanner->binary) {
    const uint64_t raw = read_raw(scanner, sizeof value);
    memcpy(&value, &raw, sizeof value);
  } else if (find_number(scanner, "coordinate")) {
    const size_t length = copy_word(scanner);
    char *end;
    value = strtod(scanner->text, &end);
    if (end != scanner->text && (*end == 'D' || *end == 'd')) { /* Fortran's exponent */
      *end = 'e';
      value = strtod(scanner->text, &end);
    }
    if (end != scanner->text + length) refuse_word(scanner, "coordinate");
  }
  return value;
}

void tw_scan_coordinate(tw_scanner *scanner, tw_numbered_node *node, int axis) {
  const double value = node->position[axis] = tw_scan_real(scanner);
  if (!(fabs(value) <= TW_MAX_COORDINATE))
    tw_scan_fail(scanner, "node %" PRId64 " has a coordinate that is %s, %c = %g; mend the geometry, and mesh again",
                 node->number, isfinite(value) ? "too large" : "not finite", 'x' + axis, value);
}

static tw_status start(tw_scanner *scanner, tw_pool *pool) {
  struct stat about;
  if (scanner->file < 0 || fstat(scanner->file, &about))
    return TW_FAIL(scanner->context, TW_BAD_INPUT, "%s: cannot open the mesh: %s", scanner->name, strerror(errno));
  if (!S_ISREG(about.st_mode))
    return TW_FAIL(scanner->context, TW_BAD_INPUT, "%s: this is not a regular file; name a mesh file", scanner->name);
  scanner->size = about.st_size;
  TW_NEW(pool, scanner->window, WINDOW_BYTES + 1);
  scanner->at = scanner->end = scanner->window;
  look_ahead(scanner);
  if (!memcmp(scanner->at, "\xff\xfe", 2) || !memcmp(scanner->at, "\xfe\xff", 2))
    return tw_scan_fail(scanner, "the file is in UTF-16; save it as UTF-8");
  if (!memcmp(scanner->at, "\xef\xbb\xbf", 3)) scanner->at += 3;
  return tw_scan_peek(scanner) ? TW_OK : tw_scan_fail(scanner, "the file is empty; export the mesh again");
}

tw_status tw_scan_file(const char *path, tw_slice *slice, tw_status (*parse)(tw_scanner *scanner, tw_slice *slice)) {
  tw_scanner scanner = {
      .context = slice->pool.context, .name = slice->name, .generated = strcmp(path, slice->name) != 0, .line = 1};
  scanner.file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe must not block before it is refused */
  tw_status status = start(&scanner, &slice->pool);
  if (status == TW_OK) status = parse(&scanner, slice);
  if (status != TW_OK) slice->failed_at = scanner.status != TW_OK ? scanner.failed_at : offset(&scanner);
  if (scanner.file >= 0) close(scanner.file);
  return status;
}
