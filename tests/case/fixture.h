/* What the tests of case files share. */
#ifndef TW_TESTS_CASE_FIXTURE_H
#define TW_TESTS_CASE_FIXTURE_H

#include "case/case.h"
#include "expect.h"

/* The two lines that a case needs, so that what follows is on line 3. */
#define MINIMAL "mesh: m.msh\ntime: {end: 2}\n"

/* A case in SI with every kind of value, and the check that it was read right. */
extern const char full_case[];
void assert_is_full_case(const tw_case *problem);
/* Another, with a band and what needs one. */
extern const char driven_case[];

typedef struct {
  tw_context *context;
  tw_pool pool;     /* for a test's own texts */
  tw_case *problem; /* the last one read */
} fixture;

int create_fixture(void **state);
int free_fixture(void **state);

/* Reads the text as "c.yaml", with the setting unless that is NULL. */
tw_status try_case(fixture *test, const char *text, const char *setting);
/* The same, where it must succeed. The case lasts until the next is read. */
const tw_case *read_case(fixture *test, const char *text, const char *setting);

typedef struct {
  const char *text, *words; /* the message holds these words */
} refusal;
void assert_refused(fixture *test, const refusal *rows, int count);

/* The fixture owns these texts. */
const char *repeated(fixture *test, const char *piece, int count);
const char *replaced(fixture *test, const char *text, const char *each, const char *by);

/* A copy of the text with a few random edits. */
enum { DAMAGED_BYTES = 2048 };
void damage(const char *original, unsigned short seed[3], char text[DAMAGED_BYTES]);

#endif
