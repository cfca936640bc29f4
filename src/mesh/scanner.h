/* Reading the words and numbers of a mesh file, text or binary, through a small window. */
#ifndef TW_MESH_SCANNER_H
#define TW_MESH_SCANNER_H

#include "mesh/slice.h"

enum { TW_LINE_BYTES = 512 };

/* The first failure sticks. From then on numbers read as their least allowed value and text as empty, so a parser need
 * check only where it loops or keeps a result. */
typedef struct {
  tw_context *context;
  const char *name; /* for messages */
  tw_status status;
  char section[40]; /* for messages */
  char comment;     /* starts a line that is passed over, unless it is 0 */
  bool generated;   /* the user gave a geometry, so a place in this file tells nothing */
  bool binary;      /* numbers are raw, and places are given in bytes */
  bool swapped;     /* raw numbers are in the other byte order */
  bool in_record;   /* text numbers must be on the current line */
  int file;
  int64_t size, line, failed_at;
  int64_t end_offset; /* of `end` in the file */
  char *window, *at, *end;
  char text[TW_LINE_BYTES]; /* the last word or line */
} tw_scanner;

/* Opens the file, runs `parse` on it, and closes it. */
tw_status tw_scan_file(const char *path, tw_slice *slice, tw_status (*parse)(tw_scanner *scanner, tw_slice *slice));

/* Fails with TW_BAD_INPUT, with the file and the current line before the message. Returns the scanner's status. */
tw_status tw_scan_fail(tw_scanner *scanner, const char *format, ...) TW_PRINTF(2);
/* Names the section that starts here. */
void tw_scan_enter(tw_scanner *scanner, const char *section);

/* Moves to the next word, on any line, and gives its first character, or 0 at the end of the file. */
char tw_scan_peek(tw_scanner *scanner);
/* Whether the current line has another word. */
bool tw_scan_line_has_more(tw_scanner *scanner);
/* The next word, or the rest of the line without the blanks around it. Both are valid UTF-8, are cut short if very
 * long, and last until the next call. tw_scan_line stays on its line. */
const char *tw_scan_word(tw_scanner *scanner);
char *tw_scan_line(tw_scanner *scanner);
/* Moves to the start of the next line. */
void tw_scan_next_line(tw_scanner *scanner);
/* Reads the word that ends the current section. */
tw_status tw_scan_expect_end(tw_scanner *scanner, const char *word);
/* Passes over all up to that word. */
tw_status tw_scan_skip_section(tw_scanner *scanner, const char *word);

/* In a text file, a record is one whole line. */
void tw_scan_begin_record(tw_scanner *scanner);
tw_status tw_scan_end_record(tw_scanner *scanner);
/* Passes over a record that takes `bytes` in a binary file, or over the rest of the current one. */
void tw_scan_skip_record(tw_scanner *scanner, int64_t bytes);

/* `bytes` is the width in a binary file, 4 or 8, or TW_AS_TEXT for a number that is text even there. `what` is a noun.
 */
enum { TW_AS_TEXT = 0 };
int64_t tw_scan_integer(tw_scanner *scanner, int bytes, int64_t least, int64_t greatest, const char *what);
/* A count, which the size of the file bounds. */
int64_t tw_scan_count(tw_scanner *scanner, int bytes, const char *what);
double tw_scan_real(tw_scanner *scanner);
/* Reads a coordinate of the node, which must be finite. */
void tw_scan_coordinate(tw_scanner *scanner, tw_numbered_node *node, int axis);

#endif
