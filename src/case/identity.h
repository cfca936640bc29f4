/* What must stay the same when a run is resumed: every value of the key table that is not marked `may_change`. */
#ifndef TW_CASE_IDENTITY_H
#define TW_CASE_IDENTITY_H

#include "case/case.h"

/* Sets problem->identity. The thread's locale must be "C". */
tw_status tw_write_identity(tw_pool *scratch, tw_case *problem);

/* Fails with TW_BAD_INPUT, naming the first value that differs, unless the case has this identity. */
tw_status tw_check_identity(tw_context *context, const tw_case *problem, const char *identity);

#endif
