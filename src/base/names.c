#include "base/names.h"

#include <ctype.h>
#include <string.h>

enum { COMPARED_BYTES = 64, LISTED_NAMES = 24 };

static int least(int a, int b) { return a < b ? a : b; }

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Insertions, deletions, changes and swaps of neighbours between the names, ignoring case. */
static int edit_distance(const char *a, const char *b) {
  const int rows = (int)strnlen(a, COMPARED_BYTES), columns = (int)strnlen(b, COMPARED_BYTES);
  int distance[COMPARED_BYTES + 1][COMPARED_BYTES + 1] = {{0}};
  for (int i = 0; i <= rows; i++) distance[i][0] = i;
  for (int j = 0; j <= columns; j++) distance[0][j] = j;
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j <= columns; j++) {
      int best = least(distance[i - 1][j], distance[i][j - 1]) + 1;
      best = least(best, distance[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        best = least(best, distance[i - 2][j - 2] + 1);
      distance[i][j] = best;
    }
  return distance[rows][columns];
}

static const char *nearest_name(const char *unknown, const char *const *known, int count) {
  const char *nearest = NULL;
  int bound = 2 + (int)strnlen(unknown, COMPARED_BYTES) / 3;
  for (int i = 0; i < count; i++) {
    const int distance = edit_distance(unknown, known[i]);
    if (distance < bound) {
      bound = distance;
      nearest = known[i];
    }
  }
  return nearest;
}

const char *tw_suggest(tw_pool *pool, const char *unknown, const char *heading, const char *const *known, int count) {
  const char *nearest = nearest_name(unknown, known, count);
  const char *text = nearest ? tw_pool_printf(pool, "; did you mean \"%s\"? %s:", nearest, heading)
                             : tw_pool_printf(pool, ". %s:", heading);
  for (int i = 0; text && i < least(count, LISTED_NAMES); i++)
    text = tw_pool_printf(pool, "%s%s %s", text, i ? "," : "", known[i]);
  if (text) text = tw_pool_printf(pool, "%s%s.", text, count > LISTED_NAMES ? ", and more" : count ? "" : " none");
  return text ? text : "";
}

tw_status tw_choose(tw_context *context, const char *what, const char *word, const char *const *known, int count,
                    int *index) {
  for (*index = 0; *index < count; ++*index)
    if (strcmp(word, known[*index]) == 0) return TW_OK;
  tw_pool pool = {.context = context};
  tw_set_error(context, "unknown %s \"%s\"%s", what, word, tw_suggest(&pool, word, "The choices", known, count));
  tw_pool_free(&pool);
  return TW_BAD_INPUT;
}
