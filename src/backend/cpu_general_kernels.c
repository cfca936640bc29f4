/* The kernels for general elements, of one instruction set, dimension, order and precision. */
#include "backend/cpu_target.h"

#include "backend/kernels.h"
#include "kernel/general_passes.h"

static void fetch_slots(const tw_launch *launch, int64_t index) {
  block next;
  find_block(&next, launch, index, 0, true);
  for (int face = 0; face < FACES * LANES; face++)
    for (int word = 0; word < SLOT_WORDS; word += 4 * CHUNK)
      __builtin_prefetch(next.mailboxes + (size_t)next.slots[face] * SLOT_WORDS + word, 0, 2);
}

static void run(tw_pass_kind kind, const tw_launch *launch, int64_t begin, int64_t end) {
  vec scratch[SCRATCH_ROWS];
  /* All of a thread's blocks work in the same rows, which so stay in its cache. */
  block at = {.scratch = scratch, .work = ROWS_FROM((vec *)launch->residual, begin * launch->rows.residual)};
  for (int64_t item = begin; item < end; item++) {
    if (item + 1 < end) fetch_slots(launch, tw_block_of_item(launch, item + 1));
    find_block(&at, launch, tw_block_of_item(launch, item), 0, true);
    run_pass(kind, &at, launch, item, 0);
  }
}

const tw_kernels TW_KERNELS = {TW_KERNELS_HEAD, .run = run};
