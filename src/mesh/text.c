#include "mesh/text.h"

#include <stdint.h>

/* The bytes in the printable character that starts here, or 0. */
static size_t character_bytes(const unsigned char *text, size_t available) {
  static const uint32_t least[5] = {0, 0, 0xa0, 0x800, 0x10000};
  if (*text < 0x80) return (*text >= ' ' && *text != 0x7f) || *text == '\t';
  const size_t bytes = *text >= 0xf8 ? 0 : *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : *text >= 0xc0 ? 2 : 0;
  if (!bytes || bytes > available) return 0;
  uint32_t code = *text & (0x7fu >> bytes);
  for (size_t i = 1; i < bytes; i++) {
    if (text[i] >> 6 != 2) return 0;
    code = code << 6 | (text[i] & 0x3fu);
  }
  return code >= least[bytes] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? bytes : 0;
}

void tw_make_printable(char *text, size_t length) {
  for (size_t at = 0; at < length;) {
    const size_t bytes = character_bytes((const unsigned char *)text + at, length - at);
    if (!bytes) text[at] = '?';
    at += bytes ? bytes : 1;
  }
}
