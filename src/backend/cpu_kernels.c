/* The kernels of one instruction set, dimension, order, precision and kind of element. */
#include "backend/cpu_target.h"

#include "backend/kernels.h"
#if TW_GENERAL
#include "kernel/general_passes.h"
#else
#include "kernel/passes.h"
#include "kernel/word_passes.h"
#endif

enum {
  LINE = 64,
  SLOT_BYTES = SLOT_WORDS * TW_REAL_BYTES,
  /* A slot that does not start on a line may reach into one more. */
  SLOT_LINES = ROUNDS(SLOT_BYTES, LINE) + (SLOT_BYTES % LINE != 0 && LINE % SLOT_BYTES != 0),
  /* Three arrays' worth, and the slots. The processor's own prefetching is left with what is more. */
  ARRAY_LINES = ROUNDS((TW_GENERAL ? 4 : 1) * STATE_ROWS * ROW_BYTES, LINE) + TW_GENERAL * 256,
  AHEAD_LINES = 3 * ARRAY_LINES + GEOMETRY_ROWS + 2 * FACES * LANES * (SLOT_LINES + 1) + MOST_UNITS * LINES_PER_FETCH
};

INLINE const char **list_lines(const char **line, const void *start, int bytes) {
#pragma omp simd
  for (ptrdiff_t i = 0; i < ROUNDS(bytes, LINE); i++) line[i] = (const char *)start + i * LINE;
  return line + ROUNDS(bytes, LINE);
}

INLINE const char **list_slots(const char **line, const block *next, const uint32_t *slots) {
  line = list_lines(line, slots + (ptrdiff_t)FACES * LANES, FACES * LANES * sizeof *slots); /* for the next list */
  for (int i = 0; i < SLOT_LINES; i++)
    for (int face = 0; face < FACES * LANES; face++)
      *line++ = (const char *)next->mailboxes + (size_t)slots[face] * SLOT_BYTES +
                (i + 1 < SLOT_LINES ? i * LINE : SLOT_BYTES - 1);
  return line;
}

INLINE const char **list_rows(const char **line, const vec *rows, int count) {
  const int most = LARGER(ARRAY_LINES * LINE, GEOMETRY_ROWS * ROW_BYTES);
  return list_lines(line, rows, count * ROW_BYTES < most ? count * ROW_BYTES : most);
}

/* Lists what a pass needs of a block, in about the order of use, and returns the list's end. */
static const char **list_block(tw_pass_kind kind, const tw_launch *launch, int64_t index, const char **line) {

  block next;
  find_block(&next, launch, index, 0, true);
  if (!TW_GENERAL) line = list_rows(line, next.geometry, GEOMETRY_ROWS);
  line = list_slots(line, &next, next.slots);
  line = list_rows(line, next.state, state_rows(launch));
  if (TW_GENERAL) line = list_rows(line, next.geometry, launch->rows.geometry);
  if (next.split) line = list_slots(line, &next, next.early_slots);
  return kind == TW_STAGE_PASS ? list_rows(line, next.residual, residual_rows(launch)) : line;
}

static void run_blocks(tw_pass_kind kind, const tw_launch *launch, int64_t begin, int64_t end) {
  vec scratch[CURVED_SCRATCH_ROWS], copy[COEFFICIENTS][FIELDS];
  const char *ahead[AHEAD_LINES];
  /* All of a thread's blocks work in the same rows, which so stay in its cache. */
  block at = {.scratch = scratch,
              .work = TW_GENERAL ? ROWS_FROM((vec *)launch->residual, begin * launch->rows.residual) : NULL};
  for (int64_t item = begin; item < end; item++) {
    const char **last = item + 1 < end ? list_block(kind, launch, tw_block_of_item(launch, item + 1), ahead) : ahead;
    for (int line = 0; line < MOST_UNITS * LINES_PER_FETCH; line++) last[line] = (const char *)scratch;
    find_block(&at, launch, tw_block_of_item(launch, item), 0, true);
    at.ahead = ahead;
    at.fetched = last;
    at.held = TW_GENERAL || kind <= TW_STAGE_PASS ? (void *)at.state : memcpy(copy, at.state, sizeof copy);
    run_pass(kind, &at, launch, item, 0);
  }
}

static void run(tw_pass_kind kind, const tw_launch *launch, int64_t begin, int64_t end) {
  if (kind < TW_FACE_PASS) run_blocks(kind, launch, begin, end);
#if !TW_GENERAL
  real scratch[2 * SLOT_WORDS];
  for (int64_t item = begin; kind >= TW_FACE_PASS && item < end; item++)
    run_word_pass(kind, launch, item, SLOT_WORDS, scratch);
#endif
}

const tw_kernels TW_KERNELS = {TW_KERNELS_HEAD, .run = run};
