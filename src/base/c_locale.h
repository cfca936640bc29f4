/* Reading numbers and letters as C does. The caller's locale may have a decimal comma, or its own idea of letters. */
#ifndef TW_BASE_C_LOCALE_H
#define TW_BASE_C_LOCALE_H

#include "base/context.h"

#include <locale.h>

/* Changes only this thread's locale. After a success, give *callers to tw_leave_c_locale. */
static inline tw_status tw_enter_c_locale(tw_context *context, locale_t *callers) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  if (!plain) return TW_FAIL(context, TW_NO_MEMORY, "out of memory");
  *callers = uselocale(plain);
  return TW_OK;
}

static inline void tw_leave_c_locale(locale_t callers) { freelocale(uselocale(callers)); }

#endif
