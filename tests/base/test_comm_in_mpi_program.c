#include "base/comm.h"
#include "expect.h"

#include <mpi.h>

static void a_program_keeps_the_mpi_that_it_initialized(void **state) {
  (void)state;
  int rank, ranks, finalized;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  tw_context *early = tw_context_create(), *late = tw_context_create(), *too_late = tw_context_create();
  assert_int_equal(tw_rank_count(early), 1);
  assert_ok(early, tw_context_join_ranks(early));
  assert_ok(late, tw_context_join_ranks(late));
  assert_true(tw_rank(early) == rank && tw_rank_count(early) == ranks);
  tw_context_free(early);
  MPI_Finalized(&finalized);
  assert_false(finalized);

  MPI_Finalize();
  tw_context_free(late);
  assert_fails(too_late, tw_context_join_ranks(too_late), TW_BAD_INPUT, "MPI has been finalized");
  tw_context_free(too_late);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_program_keeps_the_mpi_that_it_initialized)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
