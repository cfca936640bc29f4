/* An argument gives the number of rounds for each sample. */
#include "mesh/damage.h"

#include <stdlib.h>

static long rounds = 400;

static void a_damaged_file_is_sound_or_refused_by_name(void **state) {
  tw_context *context = context_of(state);
  unsigned short seed[3] = {2};
  for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
    long accepted = 0;
    for (long round = 0; round < rounds; round++) {
      tw_pool pool = {.context = context};
      size_t bytes;
      tw_mesh *mesh;
      const char *data = load_damaged(&pool, samples[sample], seed, &bytes);
      const tw_status status = read_bytes(context, strrchr(samples[sample], '.'), data, bytes, &mesh);
      if (status == TW_OK)
        assert_sound(mesh);
      else
        assert_fails(context, status, TW_BAD_INPUT, "scratch-");
      accepted += status == TW_OK;
      tw_mesh_free(mesh);
      tw_pool_free(&pool);
    }
    assert_in_range(accepted, 1, rounds - 1);
  }
}

int main(int count, char **arguments) {
  if (count > 1) rounds = strtol(arguments[1], NULL, 10);
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_damaged_file_is_sound_or_refused_by_name)};
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
