/* The kernels for plain elements, of one instruction set, dimension, order and precision. */
#include "backend/cpu_target.h"

#include "backend/kernels.h"
#include "kernel/passes.h"
#include "kernel/word_passes.h"

enum {
  LINE = 64,
  SLOT_BYTES = SLOT_WORDS * TW_REAL_BYTES,
  /* A slot that does not start on a line may reach into one more. */
  SLOT_LINES = ROUNDS(SLOT_BYTES, LINE) + (SLOT_BYTES % LINE != 0 && LINE % SLOT_BYTES != 0),
  BLOCK_LINES = 2 * ROUNDS(STATE_ROWS * ROW_BYTES, LINE) + ROUNDS(GEOMETRY_ROWS * ROW_BYTES, LINE) +
                2 * FACES * LANES * (SLOT_LINES + 1),
  AHEAD_LINES = LARGER(BLOCK_LINES, (20 * COEFFICIENTS + 64) * LINES_PER_FETCH) /* more than any pass fetches */
};

INLINE const char **list_lines(const char **line, const void *start, int bytes) {
  for (int at = 0; at < bytes; at += LINE) *line++ = (const char *)start + at;
  return line;
}

INLINE const char **list_slots(const char **line, const block *next, const uint32_t *slots) {
  line = list_lines(line, slots + (ptrdiff_t)FACES * LANES, FACES * LANES * sizeof *slots); /* for the next list */
  for (int i = 0; i < SLOT_LINES; i++)
    for (int face = 0; face < FACES * LANES; face++)
      *line++ = (const char *)next->mailboxes + (size_t)slots[face] * SLOT_BYTES +
                (i + 1 < SLOT_LINES ? i * LINE : SLOT_BYTES - 1);
  return line;
}

/* Lists what a pass needs of a block, in about the order of use. */
static void list_block(tw_pass_kind kind, const tw_launch *launch, int64_t index, const char **line) {
  block next;
  find_block(&next, launch, index, 0, true);
  line = list_lines(line, next.geometry, GEOMETRY_ROWS * ROW_BYTES);
  line = list_slots(line, &next, next.slots);
  line = list_lines(line, next.state, STATE_ROWS * ROW_BYTES);
  if (next.split) list_slots(line, &next, next.early_slots);
  if (kind == TW_STAGE_PASS) list_lines(line, next.residual, STATE_ROWS * ROW_BYTES);
}

static void run_blocks(tw_pass_kind kind, const tw_launch *launch, int64_t begin, int64_t end) {
  vec scratch[SCRATCH_ROWS], copy[COEFFICIENTS][FIELDS];
  const char *ahead[AHEAD_LINES];
#pragma omp simd
  for (int line = 0; line < AHEAD_LINES; line++) ahead[line] = (const char *)scratch;
  block at = {.scratch = scratch};
  for (int64_t item = begin; item < end; item++) {
    if (item + 1 < end) list_block(kind, launch, tw_block_of_item(launch, item + 1), ahead);
    find_block(&at, launch, tw_block_of_item(launch, item), 0, true);
    at.ahead = ahead;
    at.held = kind <= TW_STAGE_PASS ? (void *)at.state : memcpy(copy, at.state, sizeof copy);
    run_pass(kind, &at, launch, item, 0);
  }
}

static void run(tw_pass_kind kind, const tw_launch *launch, int64_t begin, int64_t end) {
  real scratch[2 * SLOT_WORDS];
  if (kind < TW_FACE_PASS)
    run_blocks(kind, launch, begin, end);
  else
    for (int64_t item = begin; item < end; item++) run_word_pass(kind, launch, item, SLOT_WORDS, scratch);
}

const tw_kernels TW_KERNELS = {TW_KERNELS_HEAD, .run = run};
