#include "base/joined.h"

#include <stdlib.h>

static void only_a_launcher_of_several_ranks_is_refused(void **state) {
  tw_context *context = context_of(state);
  static const char *const variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
  for (int i = 0; i < 3; i++) {
    setenv(variables[i], "1", true);
    assert_ok(context, tw_context_join_ranks(context));
    setenv(variables[i], "4", true);
    assert_fails(context, tw_context_join_ranks(context), TW_BAD_INPUT,
                 "4 ranks were started, but this tetwave was built without MPI");
    unsetenv(variables[i]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_launcher_of_several_ranks_is_refused)};
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
