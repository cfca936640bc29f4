#include "base/names.h"

#include <string.h>

tw_status tw_choose(tw_context *context, const char *what, const char *word, const char *const *known, int count,
                    int *index) {
  for (*index = 0; *index < count; ++*index)
    if (strcmp(word, known[*index]) == 0) return TW_OK;
  tw_pool pool = {.context = context};
  tw_set_error(context, "unknown %s \"%s\"%s", what, word, tw_suggest(&pool, word, "The choices", known, count));
  tw_pool_free(&pool);
  return TW_BAD_INPUT;
}
