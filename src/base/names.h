/* Matching the names that users type. */
#ifndef TW_BASE_NAMES_H
#define TW_BASE_NAMES_H

#include "base/pool.h"

/* The end of a message about an unknown name, such as
 *     ; did you mean "teflon"? Its regions: air, teflon, pml.
 * for the heading "Its regions". Without a near name it starts ". Its regions". Long lists are cut short. The pool owns
 * the text, which is empty if memory is exhausted. */
const char *tw_suggest(tw_pool *pool, const char *unknown, const char *heading, const char *const *known, int count);

#endif
