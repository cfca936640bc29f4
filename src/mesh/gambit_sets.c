#include "mesh/gambit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static tw_status add_mark(const tw_scanner *scanner, tw_slice *slice, tw_mark mark) {
  mark.line = scanner->line;
  TW_RESERVE(&slice->pool, slice->mark, slice->mark_capacity, slice->mark_count + 1);
  slice->mark[slice->mark_count++] = mark;
  return TW_OK;
}

static tw_status begin_set(tw_scanner *scanner, tw_slice *slice) {
  slice->marked = true;
  if (tw_slice_dimension(slice)) return TW_OK;
  return tw_scan_fail(scanner, "%s comes before any elements; move it after ELEMENTS/CELLS", scanner->section);
}

/* The number after a key in a group's first line. */
static int64_t read_field(tw_scanner *scanner, const char *key, int64_t greatest) {
  const char *at = strstr(scanner->text, key);
  char *end = NULL;
  const int64_t value = at ? strtoll(at + strlen(key), &end, 10) : -1;
  if (value >= 0 && value <= greatest && end != at + strlen(key)) return value;
  tw_scan_fail(scanner, "expected \"%s\" and a number up to %" PRId64 " in this line; export the mesh again", key,
               greatest);
  return 0;
}

tw_status tw_gambit_group(tw_scanner *scanner, tw_slice *slice) {
  TW_TRY(begin_set(scanner, slice));
  if (!tw_scan_peek(scanner)) return scanner->status;
  tw_scan_line(scanner);
  const int32_t group = (int32_t)read_field(scanner, "GROUP:", INT32_MAX);
  const int64_t count = read_field(scanner, "ELEMENTS:", scanner->size);
  int64_t flags = read_field(scanner, "NFLAGS:", scanner->size);
  tw_scan_next_line(scanner);
  TW_TRY(scanner->status);
  TW_TRY(tw_labels_name(&slice->cells[tw_slice_dimension(slice)].labels, group, tw_scan_line(scanner)));
  tw_scan_next_line(scanner);
  if (!flags && tw_scan_peek(scanner) == '0') flags = 1; /* most writers give a flag even so */
  while (flags-- && scanner->status == TW_OK) tw_scan_integer(scanner, TW_AS_TEXT, INT32_MIN, INT32_MAX, "flag");

  const tw_range own = tw_slice_range(slice, count);
  for (int64_t i = 0; i < count && scanner->status == TW_OK; i++) {
    const tw_mark mark = {
        .element = tw_gambit_number(scanner, "element number"), .group = group, .face = TW_WHOLE_ELEMENT};
    if (tw_in_range(own, i)) TW_TRY(add_mark(scanner, slice, mark));
  }
  return scanner->status;
}

typedef struct {
  char name[TW_LINE_BYTES];
  int64_t of_faces, entries, values;
} set_header;

/* Reads `kind entries values code...`, and returns how many numbers that is, or 0 if the text is something else. */
static int read_numbers(const char *text, set_header *header) {
  int64_t number[8];
  int count = 0;
  for (char *end; *text; text = end) {
    if (count == 8) return 0;
    number[count++] = strtoll(text, &end, 10);
    if (end == text || !strchr(" \t", *end)) return 0;
  }
  if (count < 3 || number[0] < 0 || number[0] > 1 || number[1] < 0 || number[2] < 0) return 0;
  header->of_faces = number[0];
  header->entries = number[1];
  header->values = number[2];
  return count;
}

/* A name can hold blanks and numbers, and overrun its columns. It ends at the widest gap that the numbers can follow.
 * Where all gaps are one blank, it leaves the usual four numbers if it can. */
static bool split_header(const char *line, set_header *header) {
  size_t name_length = 0, best = 0;
  for (size_t at = strcspn(line, " \t"); line[at]; at += strcspn(line + at, " \t")) {
    const size_t gap = strspn(line + at, " \t");
    const int count = read_numbers(line + at, header);
    const size_t score = !count ? 0 : gap > 1 ? gap + 1 : count == 4 ? 2 : 1;
    if (score > best) {
      best = score;
      name_length = at;
    }
    at += gap;
  }
  snprintf(header->name, sizeof header->name, "%.*s", (int)name_length, line);
  return read_numbers(line + name_length, header);
}

/* Gives the corner that the face lies opposite. */
static int32_t read_face(tw_scanner *scanner, int dimension, const char *set) {
  static const int32_t opposite[2][4] = {{2, 0, 1}, {3, 2, 0, 1}};
  tw_gambit_number(scanner, "element type");
  const int64_t face = tw_gambit_number(scanner, "face number");
  if (face >= 1 && face <= dimension + 1) return opposite[dimension == 3][face - 1];
  tw_scan_fail(scanner,
               "boundary set %s names face %" PRId64 " of a %s, whose faces are 1 to %d; export the mesh again", set,
               face, dimension == 3 ? "tetrahedron" : "triangle", dimension + 1);
  return 0;
}

tw_status tw_gambit_boundary_set(tw_scanner *scanner, tw_slice *slice, int32_t number) {
  TW_TRY(begin_set(scanner, slice));
  if (!tw_scan_peek(scanner)) return scanner->status;
  const int dimension = tw_slice_dimension(slice);
  set_header header;
  if (!split_header(tw_scan_line(scanner), &header))
    return tw_scan_fail(scanner, "expected a boundary set's name, its kind (0 or 1) and its counts of entries and "
                                 "values; export the mesh again");
  if (header.of_faces)
    TW_TRY(tw_labels_name(&slice->cells[dimension - 1].labels, number, header.name));
  else
    tw_warn(scanner->context, "%s:%" PRId64 ": boundary set %s lists nodes, and is ignored. Export it as element sides",
            scanner->name, scanner->line, header.name);

  const tw_range own = tw_slice_range(slice, header.entries);
  for (int64_t i = 0; i < header.entries; i++) {
    tw_mark mark = {.element = tw_gambit_number(scanner, "entry"), .group = number};
    if (header.of_faces) mark.face = read_face(scanner, dimension, header.name);
    for (int64_t k = 0; k < header.values && scanner->status == TW_OK; k++) tw_scan_real(scanner);
    TW_TRY(tw_scan_end_record(scanner));
    if (header.of_faces && tw_in_range(own, i)) TW_TRY(add_mark(scanner, slice, mark));
  }
  return TW_OK;
}
