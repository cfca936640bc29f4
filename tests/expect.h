/* cmocka, and the assertions that it lacks. */
#ifndef TW_TESTS_EXPECT_H
#define TW_TESTS_EXPECT_H

#include "tetwave.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

enum { SKIPPED = 77 }; /* the exit status that CTest shows as a skip */

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* NaN fails. */
#define assert_at_most(value, bound) expect_at_most(value, bound, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) assert_at_most(fabs((value) - (expected)), tolerance)
#define assert_ok(context, call) expect_status(context, call, TW_OK, "", __FILE__, __LINE__)
/* The call fails with this status, and its message holds these words. */
#define assert_fails(context, call, status, words) expect_status(context, call, status, words, __FILE__, __LINE__)

static inline void expect_at_most(double value, double bound, const char *name, const char *file, int line) {
  if (value <= bound) return;
  print_error("%s is %.6g, above %.6g\n", name, value, bound);
  _fail(file, line);
  __builtin_unreachable();
}

static inline void expect_status(const tw_context *context, tw_status status, tw_status expected, const char *words,
                                 const char *file, int line) {
  if (status == expected && strstr(tw_context_error(context), words)) return;
  print_error("expected status %d and \"%s\", got %d and \"%s\"\n", expected, words, status, tw_context_error(context));
  _fail(file, line);
  __builtin_unreachable();
}

#endif
