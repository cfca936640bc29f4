#include "mesh/damage.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_EDITS = 3, LONGEST_PIECE = 80 };

const char *const samples[SAMPLE_COUNT] = {"slab_41_text.msh",   "slab_41_binary.msh", "slab_22_text.msh",
                                           "slab_22_binary.msh", "slab.neu",           "slab_order_2.msh",
                                           "square_order_1.msh"};

static const char *const words[] = {"",           "0",
                                    "-1",         "3",
                                    "15",         "nan",
                                    "1e300",      "1e-300",
                                    "\n",         "\r",
                                    "\"",         "\xff",
                                    "2147483648", "4294967297",
                                    "$End",       "ENDOFSECTION",
                                    "/",          " ",
                                    "0.5",        "11",
                                    "\n$Nodes\n", "9223372036854775807"};

/* Puts `length` bytes in place of `removed` ones, and returns the new size. */
static size_t splice(char *data, size_t bytes, size_t at, size_t removed, const char *piece, size_t length) {
  char copy[LONGEST_PIECE];
  memcpy(copy, piece, length);
  if (removed > bytes - at) removed = bytes - at;
  memmove(data + at + length, data + at + removed, bytes - at - removed);
  memcpy(data + at, copy, length);
  return bytes - removed + length;
}

/* Changing a digit often leaves the syntax whole, and so reaches the checks of the mesh itself. */
static size_t edit(char *data, size_t bytes, unsigned short seed[3]) {
  size_t at = nrand48(seed) % bytes;
  const size_t from = nrand48(seed) % bytes, length = nrand48(seed) % LONGEST_PIECE;
  const char *word = words[nrand48(seed) % COUNT_OF(words)];
  const long kind = nrand48(seed) % 16;
  if (kind == 0) return at;
  if (kind == 1) return splice(data, bytes, at, length, "", 0);
  if (kind == 2) return splice(data, bytes, at, 0, data + from, length < bytes - from ? length : bytes - from);
  if (kind < 6) return splice(data, bytes, at, length % 3, word, strlen(word));
  if (kind < 9) return splice(data, bytes, at, 1, &(char){(char)(data[at] ^ 1 << length % 8)}, 1);
  while (at + 1 < bytes && !isdigit((unsigned char)data[at])) at++;
  return splice(data, bytes, at, 1, &"0123456789"[length % 10], 1);
}

char *load_damaged(tw_pool *pool, const char *path, unsigned short seed[3], size_t *bytes) {
  const char *original = load_file(pool, path, bytes);
  char *data = memcpy(allocate(pool, (int64_t)*bytes + MOST_EDITS * LONGEST_PIECE, 1), original, *bytes);
  for (long edits = 1 + nrand48(seed) % MOST_EDITS; edits && *bytes; edits--) *bytes = edit(data, *bytes, seed);
  return data;
}
